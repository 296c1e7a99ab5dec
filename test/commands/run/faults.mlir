// RUN: not pyopt-run %s --function shift --input 40 2>&1 | FileCheck %s --check-prefix=POISON
// RUN: pyopt-run %s --function shift --input 3 | FileCheck %s --check-prefix=DEFINED
// RUN: not pyopt-run %s --function unwritten 2>&1 | FileCheck %s --check-prefix=UNWRITTEN
// RUN: not pyopt-run %s --function divide --input 0 2>&1 | FileCheck %s --check-prefix=DIVIDE
// RUN: not pyopt-run %s --function scale --input 0x4000000000000000 2>&1 | FileCheck %s --check-prefix=OVERFLOW
// RUN: not pyopt-run %s --function call_out 2>&1 | FileCheck %s --check-prefix=DECLARED

// Poison is reported where it arises, not at the last op that passes it on.
// DEFINED: result0: i32 = 27
//  POISON: error: 'arith.shli' op gives poison:
//  POISON: note: this 'func.func' depends on it
func.func @shift(%by: i32) -> i32 {
  %shifted = arith.shli %by, %by : i32
  %sum = arith.addi %shifted, %by : i32
  return %sum : i32
}

// UNWRITTEN: error: 'memref.alloc' op gives poison: an element is read before it is written
func.func @unwritten() -> memref<2xf32> {
  %buffer = memref.alloc() : memref<2xf32>
  return %buffer : memref<2xf32>
}

// DIVIDE: error: 'arith.divsi' op is undefined:
func.func @divide(%x: i32) -> i32 {
  %quotient = arith.divsi %x, %x : i32
  return %quotient : i32
}

// OVERFLOW: error: 'affine.apply' op gives poison: an index overflows
func.func @scale(%x: index) -> index {
  %scaled = affine.apply affine_map<(d0) -> (d0 * 4)>(%x)
  return %scaled : index
}

// DECLARED: error: 'func.call' op calls a function that has no body
func.func private @elsewhere()
func.func @call_out() {
  call @elsewhere() : () -> ()
  return
}
