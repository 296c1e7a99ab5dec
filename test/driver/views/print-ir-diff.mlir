// RUN: pyopt %s --print-ir-diff --canonicalize --cse -o %t 2>&1 | FileCheck %s
// RUN: pyopt %s --canonicalize --cse | cmp - %t
// RUN: pyopt %s --print-ir-diff --convert-scf-to-cf --canonicalize 2>&1 >%t | FileCheck %s --check-prefix=BLOCKS

// CHECK: IR Input
// CHECK: %0 = affine.apply affine_map<()[s0] -> (s0 * 3)>()[%arg1]

// Later values and maps would be renumbered in the output, but their lines don't count as changed.
//      CHECK: IR Diff After Canonicalizer (canonicalize) on builtin.module
// CHECK-NEXT: @@ -1,6 +1,5 @@ func.func @renumbered
// CHECK-NEXT: module {
// CHECK-NEXT: func.func @renumbered
// CHECK-NEXT: - %0 = affine.apply
// CHECK-NEXT: {{^}} %1 = affine.apply
// CHECK-NEXT: {{^}} %2 = arith.muli %arg0, %arg0
func.func @renumbered(%a: i32, %i: index) -> (i32, index) {
  %dead = affine.apply affine_map<()[s0] -> (s0 * 3)>()[%i]
  %five = affine.apply affine_map<()[s0] -> (s0 * 5)>()[%i]
  %square = arith.muli %a, %a : i32
  %cube = arith.muli %square, %a : i32
  %fourth = arith.muli %cube, %a : i32
  %fifth = arith.muli %fourth, %a : i32
  %sixth = arith.muli %fifth, %a : i32
  return %sixth, %five : i32, index
}

// A rebuilt value has the name of the one that it replaces, so its user is unchanged.
//      CHECK: @@ func.func @rebuilt
//      CHECK: - %1 = arith.extsi %0 : i16 to i32
// CHECK-NEXT: + %1 = arith.extsi %arg0 : i8 to i32
// CHECK-NEXT: {{^}} return %1
func.func @rebuilt(%a: i8) -> i32 {
  %wide = arith.extsi %a : i8 to i16
  %wider = arith.extsi %wide : i16 to i32
  return %wider : i32
}

// CHECK: No Change After CSE (cse) on builtin.module

// BLOCKS: IR Diff After Canonicalizer
// BLOCKS: - ^bb1:
// BLOCKS: {{^}} cf.cond_br %arg0, ^bb3, ^bb4
func.func private @effect()
func.func @blocks(%c: i1) {
  %true = arith.constant true
  scf.if %true {
    func.call @effect() : () -> ()
  }
  scf.if %c {
    func.call @effect() : () -> ()
  }
  return
}
