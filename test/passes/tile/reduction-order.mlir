// RUN: not pyopt %s --tile=sizes=2,2 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: pyopt %s --tile=sizes=1,2 --check-semantics | FileCheck %s

// Which of several maxima comes first depends on the order, and tiles of one row keep that.
// REFUSED: error: 'linalg.generic' op can't be tiled along loop #1: {{.*}} give that loop the size 0, or loop #0 the size 1
// CHECK-COUNT-2: scf.for
func.func @row_of_maximum(%table: memref<4x4xi32>, %best: memref<i32>, %row: memref<index>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> ()>],
                  iterator_types = ["reduction", "reduction"]}
      ins(%table : memref<4x4xi32>) outs(%best, %row : memref<i32>, memref<index>) {
  ^bb0(%x: i32, %most: i32, %place: index):
    %i = linalg.index 0 : index
    %wins = arith.cmpi sgt, %x, %most : i32
    %new_most = arith.select %wins, %x, %most : i32
    %new_place = arith.select %wins, %i, %place : index
    linalg.yield %new_most, %new_place : i32, index
  }
  return
}
