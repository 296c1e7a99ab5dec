// RUN: pyopt %s --cse --canonicalize --mlir-print-ir-before=cse --mlir-print-ir-after=canonicalize -o %t 2>&1 | FileCheck %s
//     CHECK: IR Dump Before CSE (cse)
//     CHECK: arith.constant
// CHECK-NOT: IR Dump After CSE
//     CHECK: IR Dump After Canonicalizer (canonicalize)
// CHECK-NOT: arith.constant

// RUN: pyopt %s --cse --canonicalize --mlir-print-ir-after-all --mlir-print-ir-after-change -o %t 2>&1 | FileCheck %s --check-prefix=CHANGED
//     CHANGED: IR Dump After CSE
// CHANGED-NOT: IR Dump

// A symbol's name is text, and never a path.
// RUN: rm -rf %t.tree && pyopt %s -p 'builtin.module(func.func(cse),cse)' --mlir-print-ir-after-all --mlir-print-ir-tree-dir=%t.tree -o %t
// RUN: FileCheck %s --check-prefix=TREE < %t.tree/builtin_module_no-symbol-name/func_func____f/0_0_cse.mlir
// RUN: FileCheck %s --check-prefix=TREE < %t.tree/builtin_module_no-symbol-name/1_cse.mlir
// TREE: IR Dump After CSE (cse)
// TREE: func.func @"../f"

// RUN: pyopt %s --cse --mlir-timing --mlir-pass-statistics -o %t 2>&1 | FileCheck %s --check-prefix=REPORTS
//      REPORTS: Pass statistics report
//      REPORTS: (S) 1 ops removed
//      REPORTS: Execution time report
//      REPORTS: Parser
// REPORTS-NEXT: CSE
// REPORTS-NEXT: Output
// REPORTS-NEXT: Rest
// REPORTS-NEXT: (100.0%) Total

func.func @"../f"() {
  %unused = arith.constant 1 : i32
  return
}
