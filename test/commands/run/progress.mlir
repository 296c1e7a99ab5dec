// RUN: %python -c "import pty, sys; pty.spawn(sys.argv[1:])" pyopt-run %s --input 30000 < /dev/null | FileCheck %s
// RUN: pyopt-run %s --input 30000 2>&1 | FileCheck %s --check-prefix=PIPE

// A terminal gets a line that is rewritten, and erased before the result. A pipe gets only the result.
//    CHECK: running: {{[0-9]+}},{{[0-9]+}} steps
//    CHECK: [Kresult0: index = 449985000
// PIPE-NOT: running
//     PIPE: result0: index = 449985000
func.func @sum_below(%end: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %c0) -> index {
    %next = arith.addi %sum, %i : index
    scf.yield %next : index
  }
  return %total : index
}
