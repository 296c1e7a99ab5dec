// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// CHECK-LABEL: func.func @poison
//  CHECK-NEXT:   ub.poison : i32
//  CHECK-NEXT:   ub.poison : vector<4xf32>
//  CHECK-NEXT:   ub.unreachable
//     GENERIC: "ub.poison"() <{value = #ub.poison}> : () -> i32
func.func @poison() {
  %0 = ub.poison : i32
  %1 = ub.poison <#ub.poison> : vector<4xf32>
  ub.unreachable
}
