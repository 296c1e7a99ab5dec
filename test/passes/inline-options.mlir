// RUN: pyopt %s --inline=default-pipeline= | FileCheck %s --check-prefix=PLAIN
// RUN: pyopt %s --inline=inlining-threshold=50 | FileCheck %s --check-prefix=SMALL
// RUN: not pyopt %s --inline=default-pipeline=tidy 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not pyopt %s --pass-pipeline='builtin.module(func.func(inline))' 2>&1 | FileCheck %s --check-prefix=ANCHOR

// UNKNOWN: there is no pass 'tidy'
// ANCHOR: does not define a symbol table

func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}

// PLAIN-LABEL: func.func @main
//  PLAIN-NEXT:   %[[SEVEN:.+]] = arith.constant 7
//  PLAIN-NEXT:   arith.muli %[[SEVEN]], %[[SEVEN]]
// SMALL-LABEL: func.func @main
//       SMALL:   call @square
func.func @main() -> i32 {
  %c7 = arith.constant 7 : i32
  %0 = call @square(%c7) : (i32) -> i32
  return %0 : i32
}
