// RUN: pyopt %s --transform-preload-library=transform-library-paths=%S/Inputs/library --transform-interpreter=debug-bind-trailing-args=func.func | FileCheck %s
// RUN: not pyopt %s --transform-interpreter=debug-bind-trailing-args=func.func 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not pyopt %s --transform-interpreter=entry-point=transform_main 2>&1 | FileCheck %s --check-prefix=ENTRY
// RUN: not pyopt %s --transform-preload-library=transform-library-paths=%t.none 2>&1 | FileCheck %s --check-prefix=FILE

// CHECK: IR printer: marked
// CHECK-NEXT: func.func @f() attributes {marked}
// MISSING: error: 'transform.include' op runs @mark, which has no body
// ENTRY: error: there is no named sequence @transform_main to run; did you mean '@__transform_main'?
// FILE: error: cannot open the script
func.func @f() { return }

module attributes {transform.with_named_sequence} {
  transform.named_sequence private @mark(!transform.any_op {transform.readonly})
  transform.named_sequence @__transform_main(%root: !transform.any_op, %functions: !transform.any_op) {
    transform.include @mark failures(propagate) (%functions) : (!transform.any_op) -> ()
    transform.print %functions {name = "marked"} : !transform.any_op
    transform.yield
  }
}
