// RUN: pyopt %s --verify-roundtrip --transform-interpreter | FileCheck %s

!op = !transform.any_op
!int = !transform.param<i64>

// CHECK-LABEL: func.func @two_ops
//       CHECK:   linalg.fill ins
//       CHECK:   linalg.matmul {bits = 16 : i64, depth = 8 : i64, k = 2 : i64}
func.func @two_ops(%a: tensor<4x8xf16>, %b: tensor<8x4xf16>, %c: tensor<4x4xf32>, %x: f32) -> tensor<4x4xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul ins(%a, %b : tensor<4x8xf16>, tensor<8x4xf16>) outs(%0 : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %1 : tensor<4x4xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_matmul(%candidate: !op {transform.readonly}) -> (!op, !int, !int, !int) {
    %found:3 = transform.match.structured %candidate : (!op) -> (!int, !int, !int) {
    ^bb0(%op: !op):
      %rank = transform.match.structured.rank %op : (!op) -> !int
      %three = transform.param.constant 3 -> !int
      transform.match.param.cmpi eq %rank, %three : !int
      transform.match.structured.body %op {contraction = ["arith.mulf", "arith.addf"]} : !op
      transform.match.structured.dim %op[except(-1)] {parallel} : !op
      %depth = transform.match.structured.dim %op[-1] {reduction} : (!op) -> !int
      %fill = transform.match.structured.init %op[0] {projected_permutation} : (!op) -> !op
      transform.match.operation_name %fill ["linalg.fill"] : !op
      %lhs = transform.match.structured.input %op[0] : (!op) -> !transform.any_value
      %bits = transform.match.structured.elemental_bitwidth %lhs : (!transform.any_value) -> !int
      %batch, %m, %n, %k = transform.match.structured.classify_contraction_dims %op : (!op) -> (!int, !int, !int, !int)
      transform.match.structured.yield %depth, %bits, %k : !int, !int, !int
    }
    transform.yield %candidate, %found#0, %found#1, %found#2 : !op, !int, !int, !int
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %matmul, %depth, %bits, %k = transform.collect_matching @is_matmul in %root : (!op) -> (!op, !int, !int, !int)
    transform.annotate %matmul "depth" = %depth : !op, !int
    transform.annotate %matmul "bits" = %bits : !op, !int
    transform.annotate %matmul "k" = %k : !op, !int
    transform.yield
  }
}
