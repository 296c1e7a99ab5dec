// RUN: pyopt %s --canonicalize | FileCheck %s
// RUN: pyopt %s --canonicalize=top-down=false | FileCheck %s
// RUN: not pyopt %s --canonicalize='max-iterations=1 test-convergence' 2>&1 | FileCheck %s --check-prefix=UNSETTLED
// UNSETTLED: error: 'builtin.module' op still changed in the last of 1 sweeps

// CHECK-LABEL: func.func @constants_merge_at_the_top
//  CHECK-NEXT:   %[[SIX:.+]] = arith.constant 6 : i32
//  CHECK-NEXT:   scf.if
//  CHECK-NEXT:     memref.store %[[SIX]]
//       CHECK:   return %[[SIX]]
func.func @constants_merge_at_the_top(%c: i1, %cell: memref<i32>) -> i32 {
  scf.if %c {
    %two = arith.constant 2 : i32
    %three = arith.constant 3 : i32
    %product = arith.muli %two, %three : i32
    memref.store %product, %cell[] : memref<i32>
  }
  %six = arith.constant 6 : i32
  return %six : i32
}

// The counter feeds only itself, and nothing reaches the last block.
// CHECK-LABEL: func.func @dead_cycle
//   CHECK-NOT:   arith.addi
//       CHECK:   ^bb1: //
//   CHECK-NOT:   arith.addi
//       CHECK:   return
//  CHECK-NEXT: }
func.func @dead_cycle(%x: i32, %flag: memref<i1>) {
  cf.br ^loop(%x : i32)
^loop(%counter: i32):
  %next = arith.addi %counter, %x : i32
  %again = memref.load %flag[] : memref<i1>
  %stop = arith.constant false
  memref.store %stop, %flag[] : memref<i1>
  cf.cond_br %again, ^loop(%next : i32), ^exit
^exit:
  return
^unreachable:
  cf.br ^exit
}
