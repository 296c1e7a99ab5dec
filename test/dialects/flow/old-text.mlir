// RUN: pyopt %s --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @inputs_and_outputs(
//  CHECK-SAME:     %[[IN:.+]]: !flow.dispatch.input<4xf32>, %[[OUT:.+]]: !flow.dispatch.output<?xf32>)
//  CHECK-NEXT:   %[[TILE:.+]] = flow.dispatch.input.load %[[IN]], offsets = [1], sizes = [2], strides = [1] : !flow.dispatch.input<4xf32> -> tensor<2xf32>
//  CHECK-NEXT:   flow.dispatch.output.store %[[TILE]], %[[OUT]], offsets = [0], sizes = [2], strides = [1] : tensor<2xf32> -> !flow.dispatch.output<?xf32>
func @inputs_and_outputs(%in: !flow.dispatch.input<4xf32>, %out: !flow.dispatch.output<?xf32>) {
  %tile = flow.dispatch.input.load %in, offsets = [1], sizes = [2], strides = [1] : !flow.dispatch.input<4xf32> -> tensor<2xf32>
  flow.dispatch.output.store %tile, %out, offsets = [0], sizes = [2], strides = [1] : tensor<2xf32> -> !flow.dispatch.output<?xf32>
  return
}
