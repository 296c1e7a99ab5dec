// Each command tells bytecode by its first bytes, in a file or a pipe.

// RUN: pyopt %s --emit-bytecode -o %t.mlirbc
// RUN: pyopt %t.mlirbc --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --emit-bytecode --emit-bytecode-version=0 | pyopt --emit-bytecode | pyopt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// CHECK: arith.constant 6 : i32 loc("{{.*}}commands.mlir":9:10)

func.func @answer() -> i32 {
  %six = arith.constant 6 : i32
  %seven = arith.constant 7 : i32
  %product = arith.muli %six, %seven : i32
  return %product : i32
}

// RUN: pyopt-run %t.mlirbc | FileCheck %s --check-prefix=RESULT
// RESULT: 42

// RUN: pyopt %s --equivalent-to %t.mlirbc | FileCheck %s --check-prefix=SAME
// SAME: @answer: same

// RUN: pyopt %t.mlirbc --lower-to-llvm-pipeline --emit-bytecode | pyopt-translate --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM
// LLVM: define i32 @"answer"()

// RUN: pyopt-reduce %t.mlirbc -- --transform-interpreter | FileCheck %s --check-prefix=REDUCED
// REDUCED: module {
// REDUCED-NEXT: }

// RUN: not pyopt %s --emit-bytecode-version=4 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: --emit-bytecode-version needs --emit-bytecode

// RUN: not pyopt %s --emit-bytecode --split-input-file='// SAME' 2>&1 | FileCheck %s --check-prefix=SPLIT
// SPLIT: bytecode holds one module, but --split-input-file finds 2
