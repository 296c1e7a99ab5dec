// A failed chunk prints nothing but keeps its marker, later chunks still run, and lines count from the top.
// RUN: not pyopt %s --split-input-file --output-split-marker=NEXT 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERRORS < %t

// CHECK: func.func private @first
func.func private @first()

// -----

//       CHECK: {{^}}NEXT
//  CHECK-NEXT: {{^}}NEXT
//      ERRORS: split-input-file.mlir:20:1: warning: near miss with file split marker
//      ERRORS: split-input-file.mlir:16:6: error: custom op 'arith.adi' is unknown; did you mean 'arith.addi'?
// ERRORS-NEXT: {{^}}%0 = arith.adi
// ERRORS-NEXT: ^
%0 = arith.adi

// -----

// ----
// CHECK: func.func private @first(i32)
func.func private @first(i32) attributes {text = "// -----"}
