// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @reduction_of_one_lane(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ACC:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][0] : f32 from vector<1xf32>
//  CHECK-NEXT:   %[[MULF:.+]] = arith.mulf %[[EXTRACT]], %[[ACC]] fastmath<nnan> : f32
//  CHECK-NEXT:   return %[[MULF]] : f32
func.func @reduction_of_one_lane(%v: vector<1xf32>, %acc: f32) -> f32 {
  %0 = vector.reduction <mul>, %v, %acc fastmath<nnan> : vector<1xf32> into f32
  return %0 : f32
}

// -----

// CHECK-LABEL: func.func @one_scalable_lane_may_be_many(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[REDUCTION:.+]] = vector.reduction <add>, %[[V]] : vector<[1]xf32> into f32
//  CHECK-NEXT:   return %[[REDUCTION]] : f32
func.func @one_scalable_lane_may_be_many(%v: vector<[1]xf32>) -> f32 {
  %0 = vector.reduction <add>, %v : vector<[1]xf32> into f32
  return %0 : f32
}

// -----

// CHECK-LABEL: func.func @reduction_along_unit_dimension(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ACC:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[V]] : vector<4x1xi32> to vector<4xi32>
//  CHECK-NEXT:   %[[MAXSI:.+]] = arith.maxsi %[[ACC]], %[[SHAPE_CAST]] : vector<4xi32>
//  CHECK-NEXT:   return %[[MAXSI]] : vector<4xi32>
func.func @reduction_along_unit_dimension(%v: vector<4x1xi32>, %acc: vector<4xi32>) -> vector<4xi32> {
  %0 = vector.multi_reduction <maxsi>, %v, %acc [1] : vector<4x1xi32> to vector<4xi32>
  return %0 : vector<4xi32>
}

// -----

// CHECK-LABEL: func.func @reduction_along_no_dimension_still_accumulates(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ACC:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[ADDF:.+]] = arith.addf %[[ACC]], %[[V]] : vector<4xf32>
//  CHECK-NEXT:   return %[[ADDF]] : vector<4xf32>
func.func @reduction_along_no_dimension_still_accumulates(%v: vector<4xf32>, %acc: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<4xf32> to vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @lanes_that_are_masked_off_keep_the_accumulator(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ACC:[a-z0-9]+]]:{{.*}}%[[MASK:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[MASK]] : vector<4x1xi1> to vector<4xi1>
//  CHECK-NEXT:   %[[SHAPE_CAST2:.+]] = vector.shape_cast %[[V]] : vector<4x1xf32> to vector<4xf32>
//  CHECK-NEXT:   %[[ADDF:.+]] = arith.addf %[[ACC]], %[[SHAPE_CAST2]] : vector<4xf32>
//  CHECK-NEXT:   %[[SELECT:.+]] = arith.select %[[SHAPE_CAST]], %[[ADDF]], %[[ACC]] : vector<4xi1>, vector<4xf32>
//  CHECK-NEXT:   return %[[SELECT]] : vector<4xf32>
func.func @lanes_that_are_masked_off_keep_the_accumulator(%v: vector<4x1xf32>, %acc: vector<4xf32>, %mask: vector<4x1xi1>) -> vector<4xf32> {
  %0 = vector.mask %mask { vector.multi_reduction <add>, %v, %acc [1] : vector<4x1xf32> to vector<4xf32> } : vector<4x1xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @sum_with_contraction(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[CONTRACT:.+]] = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<add>} %[[A]], %[[B]], %[[X]] : vector<4xi32>, vector<4xi32> into i32
//  CHECK-NEXT:   return %[[CONTRACT]] : i32
func.func @sum_with_contraction(%a: vector<4xi32>, %b: vector<4xi32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"]} %a, %b, %zero : vector<4xi32>, vector<4xi32> into i32
  %1 = arith.addi %x, %0 : i32
  return %1 : i32
}

// -----

// CHECK-LABEL: func.func @sum_with_contraction_of_another_kind(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 0 : i32
//       CHECK:   %[[CONTRACT:.+]] = vector.contract {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %[[A]], %[[B]], %[[CST]] : vector<4xi32>, vector<4xi32> into i32
//  CHECK-NEXT:   %[[ADDI:.+]] = arith.addi %[[X]], %[[CONTRACT]] : i32
//  CHECK-NEXT:   return %[[ADDI]] : i32
func.func @sum_with_contraction_of_another_kind(%a: vector<4xi32>, %b: vector<4xi32>, %x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                        iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %a, %b, %zero : vector<4xi32>, vector<4xi32> into i32
  %1 = arith.addi %x, %0 : i32
  return %1 : i32
}
