// RUN: pyopt %s --split-input-file --transform-interpreter | FileCheck %s
// RUN: pyopt %s --split-input-file --transform-interpreter -o %t | FileCheck %s --check-prefix=ALONE
// RUN: FileCheck %s --check-prefix=FILE < %t

// What a script prints stands in front of its own chunk. It never goes to the file of -o.
//      CHECK: IR printer: one
//      CHECK: func.func private @first
//      CHECK: {{^//}} -----
// CHECK-NEXT: IR printer: two
//      CHECK: func.func private @second

//     ALONE: IR printer: one
// ALONE-NOT: @first
//     ALONE: IR printer: two

// FILE-NOT: IR printer
//     FILE: func.func private @first
// FILE-NOT: IR printer
//     FILE: func.func private @second
module attributes {transform.with_named_sequence} {
  func.func private @first()
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.print {name = "one", skip_regions}
    transform.yield
  }
}

// -----

module attributes {transform.with_named_sequence} {
  func.func private @second()
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    transform.print {name = "two", skip_regions}
    transform.yield
  }
}
