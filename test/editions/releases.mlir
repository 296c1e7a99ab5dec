// Each line is how that release spells the op. What is printed for a release must read back without a warning.
// RUN: pyopt %s --edition 14 | pyopt 2>&1 | FileCheck %s --check-prefix=V14
// RUN: pyopt %s --edition 14 --mlir-print-op-generic | pyopt --mlir-print-op-generic 2>&1 \
// RUN:   | FileCheck %s --check-prefix=GENERIC14
// RUN: pyopt %s --edition 15 | pyopt 2>&1 | FileCheck %s --check-prefix=V15
// RUN: pyopt %s --edition 19 | pyopt 2>&1 | FileCheck %s --check-prefix=V19

// V14-NOT: warning
// GENERIC14-NOT: warning
// V15-NOT: warning
// V19-NOT: warning
// V14: #[[MAP:.+]] = affine_map<(d0)[s0] -> (d0 + s0)>
// V14: memref<4xf32, #[[MAP]]>
// V14: {local_size = dense<[32, 1, 1]> : vector<3xi32>}
// V15: #spv.entry_point_abi<local_size = dense<[32, 1, 1]> : vector<3xi32>>
// V19: #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>
func.func @kernel(%x: f32, %row: memref<4xf32, strided<[1], offset: ?>>, %counter: !spirv.ptr<i32, Workgroup>)
    attributes {abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
  // GENERIC14: "gpu.thread_id"() {dimension = #gpu<"dim x">}
  %id = gpu.thread_id x
  // V19: gpu.printf "%f" %{{.+}} : f32
  gpu.printf "%f", %x : f32
  // V19: spirv.GroupNonUniformFAdd "Subgroup" "Reduce" %{{.+}} : f32
  %sum = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %x : f32 -> f32
  // V15: spv.AtomicIIncrement "Workgroup" "None"
  // V19: spirv.AtomicIIncrement <Workgroup> <None>
  %old = spirv.AtomicIIncrement <Workgroup> <None> %counter : !spirv.ptr<i32, Workgroup>
  // V15: "llvm.intr.sqrt"(
  // V19: llvm.intr.sqrt(
  %root = llvm.intr.sqrt(%x) : (f32) -> f32
  // GENERIC14: "llvm.call"(%{{.+}}) {callee = @outside} :
  llvm.call @outside(%root) : (f32) -> ()
  // GENERIC14: "linalg.init_tensor"(%{{.+}}) {static_sizes = [-1, 2]}
  %empty = tensor.empty(%id) : tensor<?x2xf32>
  // GENERIC14: {lower_bound = #{{.+}}, step = 1 : index, upper_bound = #{{[a-z0-9]+}}} :
  affine.for %i = 0 to 4 {
  }
  return
}
llvm.func @outside(f32)
