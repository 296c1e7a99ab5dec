// RUN: pyopt %s --unroll-vectors=moves --canonicalize | filecheck %s

// CHECK-LABEL: func @carried_rows
// CHECK: scf.for {{.*}} -> (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>)
// CHECK-COUNT-2: arith.addf {{.*}} : vector<4xf32>
// CHECK: scf.yield
// CHECK-NOT: insert_strided_slice
// CHECK-COUNT-4: vector.transfer_write
func.func @carried_rows(%buffer: memref<2x8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %start = vector.transfer_read %buffer[%c0, %c0], %x {in_bounds = [true, true]} : memref<2x8xf32>, vector<2x8xf32>
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%rows = %start) -> vector<2x8xf32> {
    %first = vector.extract %rows[0] : vector<8xf32> from vector<2x8xf32>
    %second = vector.extract %rows[1] : vector<8xf32> from vector<2x8xf32>
    %sum = arith.addf %first, %second : vector<8xf32>
    %lane = vector.extract %rows[1, 6] : f32 from vector<2x8xf32>
    %shifted = vector.insert %second, %rows[0] : vector<8xf32> into vector<2x8xf32>
    %summed = vector.insert %sum, %shifted[1] : vector<8xf32> into vector<2x8xf32>
    %next = vector.insert %lane, %summed[0, 5] : f32 into vector<2x8xf32>
    scf.yield %next : vector<2x8xf32>
  }
  vector.transfer_write %end, %buffer[%c0, %c0] {in_bounds = [true, true]} : vector<2x8xf32>, memref<2x8xf32>
  return
}

// CHECK-LABEL: func @stretched
// CHECK-COUNT-4: arith.mulf {{.*}} : vector<4xf32>
func.func @stretched(%buffer: memref<2x8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %buffer[%c0, %c0], %x {in_bounds = [true]} : memref<2x8xf32>, vector<8xf32>
  %column = vector.transfer_read %buffer[%c0, %c0], %x {in_bounds = [true, true]} : memref<2x8xf32>, vector<2x1xf32>
  %rows = vector.broadcast %row : vector<8xf32> to vector<2x8xf32>
  %columns = vector.broadcast %column : vector<2x1xf32> to vector<2x8xf32>
  %product = arith.mulf %rows, %columns : vector<2x8xf32>
  vector.transfer_write %product, %buffer[%c0, %c0] {in_bounds = [true, true]} : vector<2x8xf32>, memref<2x8xf32>
  return
}
