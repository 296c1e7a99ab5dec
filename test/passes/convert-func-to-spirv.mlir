// RUN: pyopt %s --convert-func-to-spirv --convert-cf-to-spirv --convert-index-to-spirv --convert-ub-to-spirv \
// RUN:   --reconcile-unrealized-casts --check-semantics | FileCheck %s

// CHECK-LABEL: spirv.func @choose(%{{.+}}: i1, %{{.+}}: f32) -> f32
//       CHECK:   %[[UNDEFINED:.+]] = spirv.Undef : f32
//       CHECK:   spirv.BranchConditional %{{.+}}, ^bb1(%{{.+}} : f32), ^bb2
//       CHECK:   spirv.ReturnValue
//       CHECK:   spirv.Branch ^bb1(%[[UNDEFINED]] : f32)
func.func @choose(%c: i1, %x: f32) -> f32 {
  %poison = ub.poison : f32
  cf.cond_br %c, ^done(%x : f32), ^otherwise
^done(%result: f32):
  return %result : f32
^otherwise:
  cf.br ^done(%poison : f32)
}

// CHECK-LABEL: spirv.func @caller
//       CHECK:   spirv.FunctionCall @choose
func.func @caller(%c: i1, %x: f32) -> f32 {
  %y = call @choose(%c, %x) : (i1, f32) -> f32
  return %y : f32
}

// CHECK-LABEL: spirv.func @flat(%{{.+}}: !spirv.array<6 x f32>) -> !spirv.array<6 x f32>
func.func @flat(%t: tensor<2x3xf32>) -> tensor<2x3xf32> {
  return %t : tensor<2x3xf32>
}

// SPIR-V has no function with several results.
// CHECK-LABEL: func.func @divisions
//   CHECK-NOT:   index.
//       CHECK:   return
func.func @divisions(%a: i16, %b: i16) -> (i32, i32) {
  %i = index.casts %a : i16 to index
  %j = index.casts %b : i16 to index
  %floor = index.floordivs %i, %j
  %ceiling = index.ceildivs %i, %j
  %low = index.casts %floor : index to i32
  %high = index.casts %ceiling : index to i32
  return %low, %high : i32, i32
}
