// RUN: pyopt %s --split-input-file --convert-vector-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @lane_of_a_matrix
//       CHECK:   %[[ROW:.+]] = llvm.extractvalue %{{.+}}[1] : !llvm.array<2 x vector<4xf32>>
//       CHECK:   %[[NEW:.+]] = llvm.insertelement %{{.+}}, %[[ROW]]
//       CHECK:   llvm.insertvalue %[[NEW]], %{{.+}}[1]
func.func @lane_of_a_matrix(%matrix: vector<2x4xf32>, %lane: f32) -> vector<2x4xf32> {
  %updated = vector.insert %lane, %matrix[1, 2] : f32 into vector<2x4xf32>
  return %updated : vector<2x4xf32>
}

// -----

// A size of 2^32 must set every lane, though its low bits are 0.
// CHECK-LABEL: func.func @mask_of_any_size
//  CHECK-SAME:   (%[[SIZE:.+]]: index)
//       CHECK:   %[[BELOW:.+]] = arith.minsi %[[SIZE]], %c2147483647
//       CHECK:   %[[CLAMPED:.+]] = arith.maxsi %[[BELOW]], %c0
//       CHECK:   arith.index_cast %[[CLAMPED]] : index to i32
func.func @mask_of_any_size(%size: index) -> vector<4xi1> {
  %mask = vector.create_mask %size : vector<4xi1>
  return %mask : vector<4xi1>
}

// -----

// CHECK-LABEL: func.func @masked_lanes_never_win
//       CHECK:   %[[LEAST:.+]] = llvm.mlir.constant(dense<0xFF800000>
//       CHECK:   %[[LANES:.+]] = llvm.select %{{.+}}, %{{.+}}, %[[LEAST]]
//       CHECK:   llvm.intr.vector.reduce.fmaximum(%[[LANES]])
func.func @masked_lanes_never_win(%lanes: vector<4xf32>, %mask: vector<4xi1>) -> f32 {
  %most = vector.mask %mask { vector.reduction <maximumf>, %lanes : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %most : f32
}

// -----

// CHECK-LABEL: func.func @scalable
//       CHECK:   llvm.intr.stepvector : vector<[4]xi64>
//       CHECK:   "llvm.intr.vector.interleave2"
func.func @scalable() -> vector<[8]xindex> {
  %steps = vector.step : vector<[4]xindex>
  %twice = vector.interleave %steps, %steps : vector<[4]xindex> -> vector<[8]xindex>
  return %twice : vector<[8]xindex>
}

// -----

//       CHECK: llvm.func @printU64(i64)
//       CHECK: llvm.mlir.global private constant @[[$TEXT:.+]](dense<[111, 107, 0]>
// CHECK-LABEL: func.func @print
//       CHECK:   %[[WIDE:.+]] = arith.extui %{{.+}} : i8 to i64
//       CHECK:   llvm.call @printU64(%[[WIDE]])
//       CHECK:   llvm.call @printComma()
//       CHECK:   llvm.mlir.addressof @[[$TEXT]]
//       CHECK:   llvm.call @printString
func.func @print(%byte: ui8) {
  vector.print %byte : ui8 punctuation <comma>
  vector.print str "ok"
  return
}
