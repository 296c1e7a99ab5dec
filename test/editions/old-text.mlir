// RUN: pyopt %s --split-input-file --verify-roundtrip --canonicalize | FileCheck %s
// RUN: pyopt %s --split-input-file --edition=22 | FileCheck %s --check-prefix=TODAY
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: pyopt %s --split-input-file -pass-pipeline='func(cse)' -canonicalize | FileCheck %s

// This chunk alone could be from any time before 2022. The edition is that of the whole file.
// CHECK: {{^ *}}func @undated
// TODAY: func.func @undated
func @undated() {
  return
}

// -----

// One old name stands for two ops, and constants stay in order of first appearance.
// CHECK-LABEL: func @sizes
//  CHECK-NEXT:   %[[C0:.+]] = constant 0 : index
//  CHECK-NEXT:   %[[C1:.+]] = constant 1 : index
//  CHECK-NEXT:   = dim %arg0, %[[C0]] : memref<?xf32>
//  CHECK-NEXT:   = dim %arg1, %[[C1]] : tensor<?x?xf32>
//  CHECK-NEXT:   = divi_signed
//       TODAY: memref.dim
//       TODAY: tensor.dim
//       TODAY: arith.divsi
//     GENERIC: "std.divi_signed"
//     GENERIC: {sym_name = "sizes", type = (memref<?xf32>, tensor<?x?xf32>) -> index}
func @sizes(%buffer: memref<?xf32>, %matrix: tensor<?x?xf32>) -> index {
  %c0 = constant 0 : index
  %length = dim %buffer, %c0 : memref<?xf32>
  %c1 = constant 1 : index
  %width = dim %matrix, %c1 : tensor<?x?xf32>
  %ratio = divi_signed %length, %width : index
  return %ratio : index
}
