// RUN: pyopt %s --allow-unregistered-dialect | FileCheck %s
// RUN: pyopt %s --allow-unregistered-dialect --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=ELIDED
// RUN: pyopt %s --allow-unregistered-dialect --mlir-print-debuginfo | pyopt --allow-unregistered-dialect --mlir-print-debuginfo | FileCheck %s --check-prefix=DEBUG

// The generic form visits an op's regions before its attributes. Other aliases are written out.
//      CHECK: #map = affine_map<(d0) -> (d0 + 2)>
// CHECK-NEXT: #map1 = affine_map<(d0) -> (d0 + 1)>
//      CHECK: "test.inner"() {blob = dense_resource<weights> : tensor<1xi32>, list = dense<[1, 2, 3]> : tensor<3xi8>, m = #map}
// CHECK-NEXT: }) {m = #map1} : () -> i8
//      CHECK: weights: "0x0400000001000000"

// ELIDED: list = dense_resource<__elided__> : tensor<3xi8>

// DEBUG:     "test.inner"{{.*}} loc(#[[NAMED:loc[0-9]*]])
// DEBUG: #[[PLACE:loc[0-9]*]] = loc("model.py":3:4)
// DEBUG: #[[NAMED]] = loc("layer"(#[[PLACE]]))

!byte = i8
#first = affine_map<(i) -> (i + 1)>
%0 = "test.outer"() ({
  "test.inner"() {m = affine_map<(i) -> (2 + i)>, list = dense<[1, 2, 3]> : tensor<3x!byte>, blob = dense_resource<weights> : tensor<1xi32>} : () -> () loc(#later)
}) {m = #first} : () -> !byte
#later = loc("layer"("model.py":3:4))

{-# dialect_resources: {builtin: {weights: "0x0400000001000000"}} #-}
