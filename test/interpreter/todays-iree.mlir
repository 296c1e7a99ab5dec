// RUN: sed 's/offsets = \[2\]/offsets = [1]/' %s > %t
// RUN: pyopt %s --equivalent-to %s | FileCheck %s --check-prefix=SAME
// RUN: not pyopt %s --equivalent-to %t | FileCheck %s --check-prefix=OTHER
// RUN: pyopt %S/../../examples/iree-kernel.mlir --iree-codegen-canonicalize-scf-for --check-semantics=strict \
// RUN:   | FileCheck %s --check-prefix=PACKED

// The checker sees what a kernel does to its bindings.
// SAME: copy{{.*}}same
// OTHER: copy{{.*}}differ
// PACKED: scf.for {{.+}} -> (vector<4xi32>)
#layout = #hal.pipeline.layout<bindings = [#hal.pipeline.binding<storage_buffer>, #hal.pipeline.binding<storage_buffer>]>
!Input = !iree_tensor_ext.dispatch.tensor<readonly:tensor<4xf32>>
func.func @copy() {
  %in = hal.interface.binding.subspan layout(#layout) binding(0) : !Input
  %out = hal.interface.binding.subspan layout(#layout) binding(1) : memref<2xf32>
  %part = iree_tensor_ext.dispatch.tensor.load %in, offsets = [2], sizes = [2], strides = [1] : !Input -> tensor<2xf32>
  iree_codegen.store_to_buffer %part, %out : tensor<2xf32> into memref<2xf32>
  return
}
