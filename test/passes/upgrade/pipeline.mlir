// Passes before the upgrade see the old edition, in each chunk.
// RUN: pyopt %s --split-input-file --canonicalize --upgrade --mlir-print-ir-after-all 2>&1 | FileCheck %s
// RUN: not pyopt %s --pass-pipeline='builtin.module(func.func(upgrade))' 2>&1 | FileCheck %s --check-prefix=NESTED

// NESTED: run 'upgrade' on the top-level op

// CHECK: After Canonicalizer
// CHECK: {{ }}func @first
// CHECK: After Upgrade
// CHECK: func.func @first
func @first() {
  return
}

// -----

// CHECK: After Canonicalizer
// CHECK: {{ }}func @second
// CHECK: After Upgrade
// CHECK: func.func @second
func @second() {
  return
}
