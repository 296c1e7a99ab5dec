// One dash or two, values after a space or an equals sign, and standard input.
// RUN: pyopt %s -cse | FileCheck %s --check-prefix=CSE
// RUN: pyopt --cse - -o - < %s | FileCheck %s --check-prefix=CSE
// RUN: pyopt --cse -o=%t < %s && FileCheck %s --check-prefix=CSE < %t
// RUN: pyopt %s --mlir-print-op-generic=false -cse | FileCheck %s --check-prefix=CSE
// RUN: pyopt %s -p 'builtin.module(func.func(cse))' | FileCheck %s --check-prefix=CSE
// RUN: pyopt %s --pass-pipeline='any(any(cse))' | FileCheck %s --check-prefix=CSE
//      CSE: %[[PRODUCT:.+]] = arith.muli
// CSE-NEXT: return %[[PRODUCT]], %[[PRODUCT]]

// Passes run in the order given, and may repeat.
// RUN: pyopt %s --cse --canonicalize='max-iterations=1 top-down' --cse --dump-pass-pipeline -o %t 2>&1 | FileCheck %s --check-prefix=ORDER
//      ORDER: builtin.module(
// ORDER-NEXT:   cse,
// ORDER-NEXT:   canonicalize{as-of=22 max-iterations=1 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true},
// ORDER-NEXT:   cse
// ORDER-NEXT: )

// A function pass finds its functions without being nested.
// RUN: pyopt %s -p 'builtin.module(iree-codegen-canonicalize-scf-for)' --mlir-print-ir-after-all -o %t 2>&1 | FileCheck %s --check-prefix=NESTED
//      NESTED: IR Dump After {{.*}} (iree-codegen-canonicalize-scf-for)
// NESTED-NEXT: func.func @square

// RUN: pyopt %s --no-implicit-module | FileCheck %s --check-prefix=BARE
// BARE-NOT: module
//     BARE: func.func @square

// RUN: pyopt --help | FileCheck %s --check-prefix=HELP
// RUN: pyopt --list-passes | FileCheck %s --check-prefix=HELP
// HELP: Passes:
// HELP: --canonicalize
// HELP: max-iterations=<int>
// HELP: --cse

// RUN: pyopt --show-dialects | FileCheck %s --check-prefix=DIALECTS
// DIALECTS: Available Dialects: affine,arith,
// RUN: pyopt -version | FileCheck %s --check-prefix=VERSION
// VERSION: pyopt {{[0-9]+\.[0-9]+}}

func.func @square(%x: i32) -> (i32, i32) {
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  return %a, %b : i32, i32
}
