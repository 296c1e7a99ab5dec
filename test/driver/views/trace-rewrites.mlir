// RUN: pyopt %s --trace-rewrites --canonicalize -o %t 2>&1 | FileCheck %s
// RUN: pyopt %s --canonicalize | cmp - %t
// RUN: pyopt %s --trace-rewrites='vector.*,arith.muli' --canonicalize -o %t 2>&1 | FileCheck %s --check-prefix=OPS
// RUN: pyopt %s --trace-rewrites=nothing --canonicalize -o %t 2>&1 | FileCheck %s --check-prefix=NOTHING

// CHECK: Rewrites In Canonicalizer (canonicalize)
// CHECK: trace-rewrites.mlir:17:10: fold '{{.+}}' on 'arith.addi': fired
// CHECK: trace-rewrites.mlir:18:14: pattern '{{.+}}' on 'arith.muli': not applied: it doesn't match

// OPS-NOT: arith.addi
//     OPS: on 'arith.muli'
// OPS-NOT: arith.addi

// NOTHING: warning: --trace-rewrites: no rewrite was tried whose name or op is 'nothing'
func.func @f(%a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = arith.addi %a, %zero : i32
  %product = arith.muli %sum, %a : i32
  return %product : i32
}
