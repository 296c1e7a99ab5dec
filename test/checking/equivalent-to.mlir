// RUN: sed -e 's/subi %%last, %%i/addi %%c0, %%i/' -e 's/addi %%x, %%x/muli %%x, %%two/' %s > %t.mlir
// RUN: not pyopt %s --equivalent-to %t.mlir | FileCheck %s
// RUN: pyopt %s --canonicalize --cse --check-semantics=strict -o %t.out

// CHECK: @double: same
func.func @double(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}

// CHECK: @unmirrored: different
func.func @unmirrored(%data: memref<4xf32>, %i: index) -> f32 {
  %c0 = arith.constant 0 : index
  %last = arith.constant 3 : index
  %mirror = arith.subi %last, %i : index
  %element = memref.load %data[%mirror] : memref<4xf32>
  return %element : f32
}
