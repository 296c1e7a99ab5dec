// RUN: pyopt %s --split-input-file --upgrade | FileCheck %s

// CHECK-LABEL: func.func @lanes
//       CHECK:   %[[ALL:.+]] = vector.broadcast %{{.+}} : f32 to vector<4xf32>
//       CHECK:   %[[LANE:.+]] = vector.extract %{{.+}}[2] : f32 from vector<4xf32>
//       CHECK:   %[[AT:.+]] = arith.index_castui %{{.+}} : i32 to index
//       CHECK:   vector.insert %[[LANE]], %[[ALL]] [%[[AT]]]
func @lanes(%x: f32, %v: vector<4xf32>, %n: i32) -> vector<4xf32> {
  %c2 = constant 2 : i32
  %c4 = constant 4 : i32
  %at = remi_unsigned %n, %c4 : i32
  %all = splat %x : vector<4xf32>
  %lane = vector.extractelement %v[%c2 : i32] : vector<4xf32>
  %new = vector.insertelement %lane, %all[%at : i32] : vector<4xf32>
  return %new : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @flat_matrices
//       CHECK:   %[[A:.+]] = vector.shape_cast %{{.+}} : vector<6xi32> to vector<3x2xi32>
//       CHECK:   %[[B:.+]] = vector.shape_cast %{{.+}} : vector<12xi32> to vector<4x3xi32>
//       CHECK:   vector.contract {{.*}} %[[A]], %[[B]], {{.*}} into vector<4x2xi32>
//       CHECK:   vector.transpose {{.*}} : vector<4x2xi32> to vector<2x4xi32>
func @flat_matrices(%a: vector<6xi32>, %b: vector<12xi32>) -> vector<8xi32> {
  %c = vector.matrix_multiply %a, %b {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 4 : i32}
      : (vector<6xi32>, vector<12xi32>) -> vector<8xi32>
  %t = vector.flat_transpose %c {rows = 2 : i32, columns = 4 : i32} : vector<8xi32> -> vector<8xi32>
  return %t : vector<8xi32>
}

// -----

// CHECK-LABEL: func.func @reductions
//       CHECK:   vector.reduction <maximumf>
//       CHECK:   %[[GREATEST:.+]] = arith.constant dense<127> : vector<2xi8>
//       CHECK:   vector.multi_reduction <minsi>, %{{.+}}, %[[GREATEST]] [1]
func @reductions(%v: vector<4xf32>, %w: vector<2x3xi8>) -> (f32, vector<2xi8>) {
  %0 = vector.reduction "max", %v : vector<4xf32> into f32
  %1 = vector.multi_reduction #vector.kind<min>, %w [1] : vector<2x3xi8> to vector<2xi8>
  return %0, %1 : f32, vector<2xi8>
}

// -----

// CHECK-LABEL: func.func @transfers
//       CHECK:   vector.transfer_read {{.*}} {in_bounds = [true]}
func @transfers(%m: memref<4xf32>, %x: f32) {
  %c0 = constant 0 : index
  %v = vector.transfer_read %m[%c0], %x {masked = [false]} : memref<4xf32>, vector<1xf32>
  return
}
