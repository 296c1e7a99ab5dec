// RUN: pyopt %s --split-input-file --iree-codegen-convert-to-gpu --verify-diagnostics | FileCheck %s

// Two ops give one binding, so the second tile reads what other invocations wrote in the first.
// CHECK-LABEL: func.func @one_binding_twice
//       CHECK:   memref.store
//       CHECK:   gpu.barrier
//       CHECK:   memref.load
func.func @one_binding_twice(%value: f32, %out: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %written = hal.interface.binding.subspan @io::@buffer[%c0] : memref<4x4xf32>
  %read = hal.interface.binding.subspan @io::@buffer[%c0] : memref<4x4xf32>
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%value : f32) outs(%written : memref<4x4xf32>)
  linalg.transpose ins(%read : memref<4x4xf32>) outs(%out : memref<4x4xf32>) permutation = [1, 0]
      {__internal_linalg_transform__ = "workgroup"}
  return
}

// -----

// CHECK-LABEL: func.func @one_binding_shared_out_alike
//   CHECK-NOT:   gpu.barrier
func.func @one_binding_shared_out_alike(%value: f32, %out: memref<4x4xf32>) {
  %c0 = arith.constant 0 : index
  %written = hal.interface.binding.subspan @io::@buffer[%c0] : memref<4x4xf32>
  %read = hal.interface.binding.subspan @io::@buffer[%c0] : memref<4x4xf32>
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%value : f32) outs(%written : memref<4x4xf32>)
  linalg.copy {__internal_linalg_transform__ = "workgroup"} ins(%read : memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  return
}

// -----

// A call may return any buffer.
func.func @buffer_from_a_call(%value: f32, %out: memref<4x4xf32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 4, 1]>} {
  %written = func.call @scratch() : () -> memref<4x4xf32>
  %read = func.call @scratch() : () -> memref<4x4xf32>
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%value : f32) outs(%written : memref<4x4xf32>)
  // expected-error @below {{it writes operand #1, which may overlap operand #0; write to a buffer of its own}}
  linalg.transpose ins(%read : memref<4x4xf32>) outs(%out : memref<4x4xf32>) permutation = [1, 0]
      {__internal_linalg_transform__ = "workgroup"}
  return
}
memref.global @storage : memref<4x4xf32> = dense<0.0>
func.func private @scratch() -> memref<4x4xf32> {
  %storage = memref.get_global @storage : memref<4x4xf32>
  return %storage : memref<4x4xf32>
}
