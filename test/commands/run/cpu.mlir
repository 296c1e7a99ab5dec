// REQUIRES: llvmlite
// RUN: %python -c "import numpy, sys; numpy.save(sys.argv[1], numpy.arange(6, dtype='f4').reshape(3, 2))" %t.npy

// Tensors may have dynamic shapes, and weights may be resources.
// RUN: pyopt-run %s --device cpu --function project --input %t.npy | FileCheck %s --check-prefix=PROJECT
// PROJECT: result0: tensor<?xf32> = [ 2.  8. 14.]
func.func @project(%rows: tensor<?x2xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense_resource<weights> : tensor<2xf32>
  %count = tensor.dim %rows, %c0 : tensor<?x2xf32>
  %empty = tensor.empty(%count) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %0 = linalg.matvec ins(%rows, %weights : tensor<?x2xf32>, tensor<2xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// Lowered code takes the same inputs.
// RUN: pyopt %s --lower-to-llvm-pipeline -o %t.mlir
// RUN: pyopt-run %t.mlir --device cpu --function project --input %t.npy --benchmark \
// RUN:   | FileCheck %s --check-prefixes=PROJECT,TIME
// TIME-NEXT: time: {{.*}} ms on {{.*}} (the least of 10 runs; the median is {{.*}} ms)

// A memref argument keeps its layout, and is shown as the function leaves it.
// RUN: pyopt-run %s --device cpu --function copy_column --input %t.npy | FileCheck %s --check-prefix=COLUMN
//      COLUMN: arg0: memref<3x2xf32, strided<[1, 4], offset: 2>> = {{.}}[0. 0.]
// COLUMN-NEXT: [2. 2.]
// COLUMN-NEXT: [4. 4.]]
!Columns = memref<3x2xf32, strided<[1, 4], offset: 2>>
func.func @copy_column(%m: !Columns) {
  %first = memref.subview %m[0, 0] [3, 1] [1, 1] : !Columns to memref<3x1xf32, strided<[1, 4], offset: 2>>
  %second = memref.subview %m[0, 1] [3, 1] [1, 1] : !Columns to memref<3x1xf32, strided<[1, 4], offset: 6>>
  %room = memref.alloca() : memref<3x2xf32>
  %spaced = memref.subview %room[0, 0] [3, 1] [1, 1] : memref<3x2xf32> to memref<3x1xf32, strided<[2, 1]>>
  memref.copy %first, %spaced : memref<3x1xf32, strided<[1, 4], offset: 2>> to memref<3x1xf32, strided<[2, 1]>>
  memref.copy %spaced, %second : memref<3x1xf32, strided<[2, 1]>> to memref<3x1xf32, strided<[1, 4], offset: 6>>
  return
}

// Types that C lacks pass in and out, and bf16 is rounded once.
// RUN: pyopt-run %s --device cpu --function odd_types --input 1.00390625001 --input -3 \
// RUN:   | FileCheck %s --check-prefix=ODD
//      ODD: result0: bf16 = 1.0078125
// ODD-NEXT: result1: i4 = -6
// ODD-NEXT: result2: i1 = True
func.func @odd_types(%x: f64, %n: i4) -> (bf16, i4, i1) {
  %0 = arith.truncf %x : f64 to bf16
  %1 = arith.addi %n, %n : i4
  %2 = arith.cmpi slt, %1, %n : i4
  return %0, %1, %2 : bf16, i4, i1
}

// RUN: not pyopt-run %s --device cpu --function divide --input 1 --input 0 2>&1 | FileCheck %s --check-prefix=ASSERT
func.func @divide(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %is_safe = arith.cmpi ne, %b, %zero : i32
  // ASSERT: cpu.mlir:[[# @LINE + 1]]:3: error: assertion failed: the divisor is 0
  cf.assert %is_safe, "the divisor is 0"
  %0 = arith.divsi %a, %b : i32
  return %0 : i32
}

// RUN: not pyopt-run %s --device cpu --function square --input %t.npy 2>&1 | FileCheck %s --check-prefix=SIZES
!Matrix = tensor<?x?xf32>
func.func @square(%m: !Matrix) -> !Matrix {
  // SIZES: cpu.mlir:[[# @LINE + 1]]:8: error: assertion failed: dimension 0 of operand #1 of 'linalg.matmul' doesn't fit
  %0 = linalg.matmul ins(%m, %m : !Matrix, !Matrix) outs(%m : !Matrix) -> !Matrix
  return %0 : !Matrix
}

// RUN: not pyopt-run %s --device cpu --function wild --input %t.npy --input 0x10000000000000 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CRASH
// CRASH: cpu.mlir:[[# @LINE + 1]]:1: error: @wild crashed
func.func @wild(%m: memref<?x2xf32>, %i: index) -> f32 {
  %0 = memref.load %m[%i, %i] : memref<?x2xf32>
  return %0 : f32
}

// RUN: not pyopt-run %s --device cpu --function unlinked 2>&1 | FileCheck %s --check-prefix=UNLINKED
// UNLINKED: error: @unlinked needs @defined_nowhere, which has no definition
func.func private @defined_nowhere()
func.func @unlinked() {
  call @defined_nowhere() : () -> ()
  return
}

// RUN: not pyopt-run %s --device cpu --function tiny --input 1 2>&1 | FileCheck %s --check-prefix=LEFT
func.func @tiny(%x: f8E5M2) -> f8E5M2 {
  // LEFT: cpu.mlir:[[# @LINE + 2]]:8: error: 'arith.mulf' op can't be lowered for the CPU
  // LEFT: note: {{.*}}LLVM can't compute with 'f8E5M2'
  %0 = arith.mulf %x, %x : f8E5M2
  return %0 : f8E5M2
}

// RUN: pyopt-run %s --device cpu --function nested | FileCheck %s --check-prefix=NESTED
// NESTED: result0: i32 = 7
module @inner {
  func.func @nested() -> i32 {
    %0 = arith.constant 7 : i32
    return %0 : i32
  }
}

// RUN: pyopt %s --convert-func-to-llvm | not pyopt-run - --device cpu --function wild 2>&1 \
// RUN:   | FileCheck %s --check-prefix=POINTERS
// POINTERS: error: 'llvm.func' op has pointers or arrays in its type, {{.*}}; run --record-signatures

{-# dialect_resources: { builtin: { weights: "0x040000000000803F00000040" } } #-}
