// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --canonicalize | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: func.func @shapes(
//  CHECK-SAME:     %[[T:.+]]: tensor<?x4xf32>, %[[N:.+]]: index)
//  CHECK-NEXT:   %[[MADE:.+]] = shapex.make_ranked_shape %[[N]] : (index) -> !shapex.ranked_shape<[?,4]>
//  CHECK-NEXT:   %[[TIED:.+]] = shapex.tie_shape %[[T]], %[[MADE]] : tensor<?x4xf32>, !shapex.ranked_shape<[?,4]>
//  CHECK-NEXT:   %[[SHAPE:.+]] = shapex.get_ranked_shape %[[TIED]] : tensor<?x4xf32> -> !shapex.ranked_shape<[?,4]>
//  CHECK-NEXT:   shapex.ranked_dim %[[SHAPE]][0] : !shapex.ranked_shape<[?,4]> -> index

// FOLDED-LABEL: func.func @shapes(
//  FOLDED-SAME:     , %[[N:.+]]: index)
//  FOLDED-NEXT:   %[[FOUR:.+]] = arith.constant 4 : i32
//  FOLDED-NEXT:   return %[[N]], %[[FOUR]]
func.func @shapes(%t: tensor<?x4xf32>, %n: index) -> (index, i32) {
  %made = shapex.make_ranked_shape %n : (index) -> !shapex.ranked_shape<[?,4]>
  %tied = shapex.tie_shape %t, %made : tensor<?x4xf32>, !shapex.ranked_shape<[?,4]>
  %shape = shapex.get_ranked_shape %tied : tensor<?x4xf32> -> !shapex.ranked_shape<[?,4]>
  %rows = shapex.ranked_dim %shape[0] : !shapex.ranked_shape<[?,4]> -> index
  %columns = shapex.ranked_dim %shape[1] : !shapex.ranked_shape<[?,4]> -> i32
  return %rows, %columns : index, i32
}
