// RUN: pyopt %s --linalg-inline-scalar-operands --check-semantics | FileCheck %s

// The element is read in the payload, since the table may be too short if the loop has no trips.
// CHECK-LABEL: func.func @fixed_element_and_scalar(
//  CHECK-SAME:     %[[TABLE:.+]]: tensor<?xf32>, %[[S:.+]]: f32, %[[OUT:.+]]: tensor<?xf32>)
//       CHECK:   linalg.generic {{.+}}]} outs(%[[OUT]] :
//  CHECK-NEXT:   ^bb0(%{{[^,]+}}: f32):
//  CHECK-NEXT:     %[[THIRD:.+]] = tensor.extract %[[TABLE]][%c2]
//  CHECK-NEXT:     arith.divf %[[THIRD]], %[[S]]
func.func @fixed_element_and_scalar(%table: tensor<?xf32>, %s: f32, %out: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (2)>, affine_map<(i) -> ()>, affine_map<(i) -> (i)>],
                       iterator_types = ["parallel"]} ins(%table, %s : tensor<?xf32>, f32) outs(%out : tensor<?xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.divf %x, %y : f32
    linalg.yield %z : f32
  } -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
