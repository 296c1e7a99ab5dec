// RUN: pyopt %s --mlir-print-unique-ssa-ids | FileCheck %s --check-prefix=UNIQUE
// UNIQUE: func.func @first(%arg1: i32)
// UNIQUE: func.func @second(%arg0: i32)

// RUN: pyopt %s --mlir-use-nameloc-as-prefix | FileCheck %s --check-prefix=NAMED
// NAMED: func.func @first(%x: i32)
// NAMED:   %x_0 = arith.addi %x, %x
// NAMED:   %two_words = arith.muli %x_0, %x_0

// RUN: pyopt %s --mlir-print-skip-regions | FileCheck %s --check-prefix=SKIP
// SKIP: module {...}

// RUN: pyopt %s --mlir-print-elementsattrs-with-hex-if-larger=1 | FileCheck %s --check-prefix=HEX
// HEX: dense<"0x0102">
// HEX: dense<7>

func.func @first(%0: i32 loc("x")) {
  %1 = arith.addi %0, %0 : i32 loc("x")
  %2 = arith.muli %1, %1 : i32 loc("two words")
  return
}

func.func @second(%0: i32) {
  %1 = arith.constant dense<[1, 2]> : vector<2xi8>
  %2 = arith.constant dense<7> : vector<2xi8>
  return
}
