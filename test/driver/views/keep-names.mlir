// The checks stand after the last op of each chunk, where comments are not kept.
// RUN: pyopt %s --split-input-file --keep-names --inline --canonicalize > %t
// RUN: FileCheck %s < %t
// RUN: pyopt %t --split-input-file --keep-names | cmp - %t
// RUN: pyopt %t --split-input-file > %t.plain
// RUN: pyopt %s --split-input-file --inline --canonicalize | cmp - %t.plain
// RUN: pyopt %s --split-input-file --keep-names --convert-scf-to-cf | FileCheck %s --check-prefix=LOWERED

func.func @values_groups_and_blocks(%a: i32, %flag: i1) -> (i32, i32) {
  %halves:2 = arith.mulsi_extended %a, %a : i32
  %low, %high = arith.mului_extended %halves#0, %halves#1 : i32
  cf.cond_br %flag, ^early(%low : i32), ^late  // at the end of a line
^early(%passed: i32):
  return %passed, %a : i32, i32
^late:
  // The other way.
  return %low, %high : i32, i32
}
// CHECK-LABEL: func.func @values_groups_and_blocks(%a: i32, %flag: i1)
//  CHECK-NEXT:   %halves:2 = arith.mulsi_extended %a, %a
//  CHECK-NEXT:   %low, %high = arith.mului_extended %halves#0, %halves#1
//  CHECK-NEXT:   cf.cond_br %flag, ^early{{.*}}, ^late{{$}}
//       CHECK: ^late:
//  CHECK-NEXT:   // The other way.
//  CHECK-NEXT:   return %low, %high

// -----

func.func @replacements_inherit(%byte: i8) -> (i32, i32) {
  // This one is erased.
  %short = arith.extsi %byte : i8 to i16
  // This one is rebuilt.
  %word = arith.extsi %short : i16 to i32
  %two = arith.constant 2 : i32
  %four = arith.addi %two, %two : i32
  return %word, %four : i32, i32
}
// CHECK-LABEL: func.func @replacements_inherit
//  CHECK-NEXT:   %four = arith.constant 4
//  CHECK-NEXT:   // This one is rebuilt.
//  CHECK-NEXT:   %word = arith.extsi %byte : i8 to i32

// -----

func.func private @square(%x: f32) -> f32 {
  %product = arith.mulf %x, %x : f32
  %7 = arith.negf %product : f32
  return %7 : f32
}
func.func @clashes(%x: f32) -> f32 {
  %product = arith.addf %x, %x : f32
  %7 = arith.subf %product, %x : f32
  %once = call @square(%7) : (f32) -> f32
  %0 = arith.addf %once, %x : f32
  return %0 : f32
}
// CHECK-LABEL: func.func @clashes
//  CHECK-NEXT:   %product = arith.addf
//  CHECK-NEXT:   %7 = arith.subf
//  CHECK-NEXT:   %product_0 = arith.mulf %7, %7
//  CHECK-NEXT:   %once = arith.negf %product_0

// -----

func.func @loop(%n: index, %start: f32) -> f32 {
  %one = arith.constant 1 : index
  // Squares it n - 1 times.
  %total = scf.for %i = %one to %n step %one iter_args(%so_far = %start) -> f32 {
    %total = arith.mulf %so_far, %so_far : f32
    scf.yield %total : f32
  }
  return %total : f32
}
// CHECK-LABEL: func.func @loop
//       CHECK:   %total = scf.for %i = %one to %n step %one iter_args(%so_far = %start)
//  CHECK-NEXT:     %total = arith.mulf %so_far, %so_far

// LOWERED-LABEL: func.func @loop
//       LOWERED:   // Squares it n - 1 times.
//  LOWERED-NEXT:   cf.br
//       LOWERED:   %total = arith.mulf %so_far, %so_far
