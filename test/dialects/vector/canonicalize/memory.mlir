// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @access_through_cast(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[LOAD:.+]] = vector.load %[[M]][%[[I]]] : memref<8xf32>, vector<4xf32>
//  CHECK-NEXT:   return %[[LOAD]] : vector<4xf32>
func.func @access_through_cast(%m: memref<8xf32>, %i: index) -> vector<4xf32> {
  %any = memref.cast %m : memref<8xf32> to memref<?xf32>
  %0 = vector.load %any[%i] : memref<?xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @cast_that_proves_the_stride_stays(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[M]] : memref<8xf32, strided<[?]>> to memref<8xf32>
//  CHECK-NEXT:   %[[LOAD:.+]] = vector.load %[[CAST]][%[[I]]] : memref<8xf32>, vector<4xf32>
//  CHECK-NEXT:   return %[[LOAD]] : vector<4xf32>
func.func @cast_that_proves_the_stride_stays(%m: memref<8xf32, strided<[?]>>, %i: index) -> vector<4xf32> {
  %dense = memref.cast %m : memref<8xf32, strided<[?]>> to memref<8xf32>
  %0 = vector.load %dense[%i] : memref<8xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @access_to_no_lane(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[V]] : vector<4xf32>
func.func @access_to_no_lane(%m: memref<?xf32>, %i: index, %v: vector<4xf32>) -> vector<4xf32> {
  %none = arith.constant dense<false> : vector<4xi1>
  %0 = vector.maskedload %m[%i], %none, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i], %none, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @access_to_all_lanes(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[J:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[LOAD:.+]] = vector.load %[[M]][%[[I]]] : memref<?xf32>, vector<4xf32>
//  CHECK-NEXT:   vector.store %[[LOAD]], %[[M]][%[[J]]] : memref<?xf32>, vector<4xf32>
//  CHECK-NEXT:   return
func.func @access_to_all_lanes(%m: memref<?xf32>, %i: index, %j: index, %v: vector<4xf32>) {
  %all = arith.constant dense<true> : vector<4xi1>
  %0 = vector.expandload %m[%i], %all, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%j], %all, %0 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @contiguous_gather_and_scatter(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[J:[a-z0-9]+]]:{{.*}}%[[MASK:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[MASKEDLOAD:.+]] = vector.maskedload %[[M]][%[[I]]], %[[MASK]], %[[V]] : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
//  CHECK-NEXT:   vector.maskedstore %[[M]][%[[J]]], %[[MASK]], %[[MASKEDLOAD]] : memref<?xf32>, vector<4xi1>, vector<4xf32>
//  CHECK-NEXT:   return
func.func @contiguous_gather_and_scatter(%m: memref<?xf32>, %i: index, %j: index, %mask: vector<4xi1>, %v: vector<4xf32>) {
  %step = vector.step : vector<4xindex>
  %list = arith.constant dense<[0, 1, 2, 3]> : vector<4xi32>
  %0 = vector.gather %m[%i] [%step], %mask, %v : memref<?xf32>, vector<4xindex>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%j] [%list], %mask, %0 : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  return
}
