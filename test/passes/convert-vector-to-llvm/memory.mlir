// RUN: pyopt %s --split-input-file --convert-vector-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @row_that_may_overhang
//       CHECK:   %[[MASK:.+]] = arith.cmpi sgt
//       CHECK:   llvm.intr.masked.load %{{.+}}, %[[MASK]], %{{.+}} {alignment = 4 : i32}
func.func @row_that_may_overhang(%in: memref<?xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %row = vector.transfer_read %in[%i], %pad : memref<?xf32>, vector<4xf32>
  return %row : vector<4xf32>
}

// -----

// A memref has a byte for each boolean.
// CHECK-LABEL: func.func @booleans
//       CHECK:   %[[BYTES:.+]] = llvm.load %{{.+}} -> vector<4xi8>
//       CHECK:   llvm.trunc %[[BYTES]] : vector<4xi8> to vector<4xi1>
func.func @booleans(%in: memref<8xi1>) -> vector<4xi1> {
  %c2 = arith.constant 2 : index
  %row = vector.load %in[%c2] : memref<8xi1>, vector<4xi1>
  return %row : vector<4xi1>
}

// -----

// CHECK-LABEL: func.func @gather_and_compress
//       CHECK:   %[[POINTERS:.+]] = llvm.getelementptr %{{.+}} -> vector<4x!llvm.ptr>, i32
//       CHECK:   %[[LANES:.+]] = llvm.intr.masked.gather %[[POINTERS]]
//       CHECK:   "llvm.intr.masked.compressstore"(%[[LANES]],
func.func @gather_and_compress(%buffer: memref<8xi32>, %mask: vector<4xi1>, %others: vector<4xi32>) {
  %c0 = arith.constant 0 : index
  %offsets = arith.constant dense<[7, 0, 5, 5]> : vector<4xi32>
  %lanes = vector.gather %buffer[%c0][%offsets], %mask, %others
    : memref<8xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.compressstore %buffer[%c0], %mask, %lanes : memref<8xi32>, vector<4xi1>, vector<4xi32>
  return
}

// -----

// In LLVM each row of three would take the room of four.
// CHECK-LABEL: func.func @padded_rows_are_no_view
//       CHECK:   vector.type_cast
func.func @padded_rows_are_no_view(%in: memref<2x3xf32>) -> vector<2x3xf32> {
  %whole = vector.type_cast %in : memref<2x3xf32> to memref<vector<2x3xf32>>
  %matrix = memref.load %whole[] : memref<vector<2x3xf32>>
  return %matrix : vector<2x3xf32>
}
