// RUN: pyopt %s --split-input-file --transform-interpreter --check-semantics=strict | FileCheck %s

// CHECK-LABEL: func.func @interchanged
//       CHECK:   iterator_types = ["reduction", "parallel", "parallel"]
func.func @interchanged(%a: tensor<?x2xi32>, %b: tensor<2x3xi32>, %c: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %0 = linalg.matmul {interchanged} ins(%a, %b : tensor<?x2xi32>, tensor<2x3xi32>) outs(%c : tensor<?x3xi32>) -> tensor<?x3xi32>
  return %0 : tensor<?x3xi32>
}

// CHECK-LABEL: func.func @transposed_factor
//       CHECK:   %[[B:.+]] = linalg.transpose ins(%arg1 :
//       CHECK:   linalg.matmul indexing_maps = {{.*}} ins(%arg0, %[[B]] : tensor<?x2xi32>, tensor<3x2xi32>)
func.func @transposed_factor(%a: tensor<?x2xi32>, %b: tensor<2x3xi32>, %c: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %0 = linalg.matmul {transposed} ins(%a, %b : tensor<?x2xi32>, tensor<2x3xi32>) outs(%c : tensor<?x3xi32>) -> tensor<?x3xi32>
  return %0 : tensor<?x3xi32>
}

// CHECK-LABEL: func.func @flattened
//       CHECK:   linalg.negf {{.*}}ins(%{{.+}} : tensor<?xf32>)
//       CHECK:   tensor.expand_shape
func.func @flattened(%a: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = linalg.negf ins(%a : tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// Only the first column of the image is under the window.
// CHECK-LABEL: func.func @one_dimension_less
//       CHECK:   linalg.pooling_nwc_max {{.*}}strides = dense<2> : tensor<1xi64>
func.func @one_dimension_less(%image: tensor<1x4x2x1xi32>, %window: tensor<2x1xi32>, %out: tensor<1x2x1x1xi32>)
    -> tensor<1x2x1x1xi32> {
  %0 = linalg.pooling_nhwc_max {strides = dense<[2, 3]> : tensor<2xi64>}
      ins(%image, %window : tensor<1x4x2x1xi32>, tensor<2x1xi32>) outs(%out : tensor<1x2x1x1xi32>) -> tensor<1x2x1x1xi32>
  return %0 : tensor<1x2x1x1xi32>
}

// CHECK-LABEL: func.func @columns
//   CHECK-NOT:   conv_2d
//       CHECK:   tensor.empty() : tensor<1x4x8xi8>
//       CHECK:   tensor.empty() : tensor<1x8x1xi32>
//       CHECK:   linalg.batch_matvec
func.func @columns(%image: tensor<1x4x4x2xi8>, %filter: tensor<2x2x2x2xi8>, %out: tensor<1x2x2x2xi32>,
                   %planar: tensor<3x2x2x2xi32>, %planes: tensor<1x3x1x1xi32>, %depthwise: tensor<2x2x2xi8>)
    -> (tensor<1x3x1x1xi32>, tensor<1x2x2x2xi32>) {
  %0 = linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%image, %filter : tensor<1x4x4x2xi8>, tensor<2x2x2x2xi8>) outs(%out : tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32>
  %1 = linalg.conv_2d_nchw_fchw ins(%0, %planar : tensor<1x2x2x2xi32>, tensor<3x2x2x2xi32>)
      outs(%planes : tensor<1x3x1x1xi32>) -> tensor<1x3x1x1xi32>
  %2 = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>}
      ins(%image, %depthwise : tensor<1x4x4x2xi8>, tensor<2x2x2xi8>) outs(%out : tensor<1x2x2x2xi32>) -> tensor<1x2x2x2xi32>
  return %1, %2 : tensor<1x3x1x1xi32>, tensor<1x2x2x2xi32>
}

// CHECK-LABEL: func.func @destinations
//       CHECK:   tensor.insert %arg0 into
//       CHECK:   linalg.index 0
//       CHECK:   %[[COPY:.+]] = linalg.copy
//       CHECK:   tensor.insert_slice %[[COPY]]
func.func @destinations(%x: index, %y: index) -> tensor<5xindex> {
  %0 = tensor.from_elements %x, %y {filled} : tensor<2xindex>
  %1 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } {filled} : tensor<2xindex> to tensor<5xindex>
  return %1 : tensor<5xindex>
}

// CHECK-LABEL: func.func @softmax
//   CHECK-NOT:   linalg.softmax
//       CHECK:   arith.divf
func.func @softmax(%a: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.softmax dimension(1) ins(%a : tensor<2x3xf32>) outs(%a : tensor<2x3xf32>) -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %interchanged = transform.structured.match attributes {interchanged} in %root
        : (!transform.any_op) -> !transform.any_op
    %generic = transform.structured.generalize %interchanged : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.interchange %generic iterator_interchange = [2, 0, 1]
        : (!transform.any_op) -> !transform.any_op
    %transposed = transform.structured.match attributes {transposed} in %root : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.transpose_matmul %transposed <rhs> : (!transform.any_op) -> !transform.any_op
    %negation = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.flatten_elementwise %negation : (!transform.any_op) -> !transform.any_op
    %fhwc = transform.structured.match ops{["linalg.conv_2d_nhwc_fhwc"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %hwcf = transform.structured.transpose_conv2d %fhwc : (!transform.any_op) -> !transform.any_op
    %convolutions = transform.structured.match ops{["linalg.conv_2d_nhwc_hwcf", "linalg.conv_2d_nchw_fchw", "linalg.depthwise_conv_2d_nhwc_hwc"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %3:2 = transform.structured.convert_conv2d_to_img2col %convolutions
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %filled = transform.structured.match attributes {filled} in %root : (!transform.any_op) -> !transform.any_op
    %4 = transform.structured.rewrite_in_destination_passing_style %filled : (!transform.any_op) -> !transform.any_op
    %insertion = transform.structured.match ops{["tensor.insert_slice"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %5 = transform.structured.insert_slice_to_copy %insertion : (!transform.any_op) -> !transform.any_op
    %pooling = transform.structured.match ops{["linalg.pooling_nhwc_max"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %6 = transform.structured.decompose %pooling : (!transform.any_op) -> !transform.any_op
    %softmax = transform.structured.match ops{["linalg.softmax"]} in %root : (!transform.any_op) -> !transform.any_op
    %7 = transform.structured.decompose_interface %softmax : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @round_trip
//  CHECK-NEXT:   memref.copy %arg0, %arg1
func.func @round_trip(%a: memref<?xf32>, %b: memref<?xf32> {llvm.noalias}) {
  linalg.copy ins(%a : memref<?xf32>) outs(%b : memref<?xf32>)
  return
}

// CHECK-LABEL: func.func @replaced
//  CHECK-NEXT:   arith.constant {fresh} 7 : i32
func.func @replaced() -> i32 {
  %0 = arith.constant 7 : i32
  return %0 : i32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %copy = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %generic = transform.structured.generalize %copy : (!transform.any_op) -> !transform.any_op
    %named = transform.structured.specialize %generic : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.linalg_copy_to_memref %named : (!transform.any_op) -> !transform.any_op
    %constant = transform.structured.match ops{["arith.constant"]} in %root : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.replace %constant { %new = arith.constant {fresh} 7 : i32 }
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
