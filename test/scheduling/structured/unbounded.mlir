// RUN: pyopt %s --transform-interpreter --check-semantics=off -o %t.mlir
// RUN: %python -c "import numpy, sys; [numpy.save(f'{sys.argv[1]}{n}.npy', numpy.ones(n, 'f4')) for n in (3, 5)]" %t
// RUN: pyopt-run %t.mlir --input %t3.npy | FileCheck %s --check-prefix=FITS
// RUN: not pyopt-run %t.mlir --input %t5.npy 2>&1 | FileCheck %s --check-prefix=LONG

// Nothing bounds the size, so the program checks it, and never leaves elements out. That is a change on long input,
// so the first command runs without the check.
// FITS: -1{{.*}}-1{{.*}}-1
// LONG: error: {{.*}}a dimension has more elements than the vector size 4
func.func @main(%a: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.negf ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}
