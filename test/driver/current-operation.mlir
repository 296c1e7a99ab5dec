// RUN: not pyopt %s 2>&1 | FileCheck %s
// RUN: not pyopt %s --mlir-print-op-on-diagnostic=false 2>&1 | FileCheck %s --check-prefix=QUIET

//     CHECK: current-operation.mlir:9:3: error: 'func.return' op has 1 operand, but enclosing function (@f) returns 0
//     CHECK: note: see current operation: "func.return"(%arg0) : (i32) -> ()
//     QUIET: error:
// QUIET-NOT: note:
func.func @f(%x: i32) {
  return %x : i32
}
