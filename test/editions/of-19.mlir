// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --upgrade | FileCheck %s --check-prefix=NEW
// RUN: pyopt %s --edition 19 --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: pyopt %s --edition 19 --mlir-print-op-generic | pyopt --upgrade | FileCheck %s --check-prefix=NEW

// MLIR 19 would drop these attributes from the properties.
// GENERIC: "func.call"() <{callee = @later_attributes}> {no_inline}
// GENERIC: "memref.load"(%{{.+}}) {{(<.+> )?}}{alignment = 16 : i64} :
// GENERIC: }) {no_inline} :
func.func @later_attributes() attributes {no_inline} {
  func.call @later_attributes() {no_inline} : () -> ()
  %m = memref.alloca() : memref<f32>
  %x = memref.load %m[] {alignment = 16 : i64} : memref<f32>
  return
}

//   CHECK: spirv.ImageDrefGather %{{.+}} : !spirv.sampled_image<{{.+}}>, %{{.+}} : vector<4xf32>, %{{.+}} : f32 ["None"] ->
//   CHECK: spirv.CL.printf %{{.+}}, %{{.+}}, %{{.+}} : (!spirv.ptr<i8, UniformConstant>, (f32, f32)) -> i32
//     NEW: spirv.ImageDrefGather %{{[a-z0-9]+}}, %{{[a-z0-9]+}}, %{{[a-z0-9]+}} ["None"] :
//     NEW: spirv.CL.printf %{{[a-z0-9]+}} %{{.+}} : !spirv.ptr<i8, UniformConstant>, f32, f32 -> i32
// GENERIC: {imageoperands = #spirv.image_operands<None>}
!image = !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>
func.func @spirv(%image: !image, %at: vector<4xf32>, %x: f32, %format: !spirv.ptr<i8, UniformConstant>) {
  %0 = spirv.ImageDrefGather %image : !image, %at : vector<4xf32>, %x : f32 ["None"] -> vector<4xf32>
  %1 = spirv.CL.printf %format, %x, %x : (!spirv.ptr<i8, UniformConstant>, (f32, f32)) -> i32
  return
}
