// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip --cse --loop-invariant-code-motion \
// RUN:   | FileCheck %s

#layout = #hal.pipeline.layout<constants = 1, bindings = [#hal.pipeline.binding<storage_buffer>]>
!Tensor = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xf32>>

// Equal views merge, but a load is repeated after a store.
// CHECK-LABEL: func.func @tiles
//       CHECK:   %[[RAW:.+]] = hal.interface.constant.load layout({{.+}}) ordinal(0) : index
//       CHECK:   %[[SIZE:.+]] = util.assume.int %[[RAW]]<umin = 4, udiv = 4> : index
//       CHECK:   %[[VIEW:.+]] = hal.interface.binding.subspan layout({{.+}}) binding(0) flags(Indirect) : {{.+}}{%[[SIZE]]}
//  CHECK-NEXT:   %[[FIRST:.+]] = iree_tensor_ext.dispatch.tensor.load %[[VIEW]], offsets = [0]
//  CHECK-NEXT:   iree_tensor_ext.dispatch.tensor.store %[[FIRST]], %[[VIEW]], offsets = [1]
//  CHECK-NEXT:   %[[SECOND:.+]] = iree_tensor_ext.dispatch.tensor.load %[[VIEW]], offsets = [0]
//  CHECK-NEXT:   return %[[SECOND]]
func.func @tiles() -> tensor<2xf32> {
  %raw = hal.interface.constant.load layout(#layout) ordinal(0) : index
  %n = util.assume.int %raw<umin = 4, udiv = 4> : index
  %a = hal.interface.binding.subspan layout(#layout) binding(0) flags(Indirect) : !Tensor{%n}
  %b = hal.interface.binding.subspan layout(#layout) binding(0) flags(Indirect) : !Tensor{%n}
  %0 = iree_tensor_ext.dispatch.tensor.load %a, offsets = [0], sizes = [2], strides = [1] : !Tensor{%n} -> tensor<2xf32>
  iree_tensor_ext.dispatch.tensor.store %0, %b, offsets = [1], sizes = [2], strides = [1] : tensor<2xf32> -> !Tensor{%n}
  %1 = iree_tensor_ext.dispatch.tensor.load %a, offsets = [0], sizes = [2], strides = [1] : !Tensor{%n} -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

// Neither the load nor the assumption, which may be false if the loop doesn't run, leaves the loop.
// CHECK-LABEL: func.func @buffers
//       CHECK:   scf.for
//  CHECK-NEXT:     util.assume.int
//  CHECK-NEXT:     iree_codegen.load_from_buffer
//       CHECK:     iree_codegen.store_to_buffer
func.func @buffers(%m: memref<4xindex>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %positive = util.assume.int %n<umin = 1> : index
    %old = iree_codegen.load_from_buffer %m : memref<4xindex> -> tensor<4xindex>
    %new = tensor.insert %positive into %old[%c0] : tensor<4xindex>
    iree_codegen.store_to_buffer %new, %m : tensor<4xindex> into memref<4xindex>
  }
  return
}

// -----

func.func @other_shape(%m: memref<4xf32>) {
  // expected-error @+1 {{to agree in shape and element type}}
  %0 = iree_codegen.load_from_buffer %m : memref<4xf32> -> tensor<5xf32>
  return
}

// -----

func.func @no_such_binding() {
  // expected-error @+1 {{views binding 0 of a layout with 0 bindings}}
  %0 = hal.interface.binding.subspan layout(<bindings = []>) binding(0) : memref<4xf32>
  return
}
