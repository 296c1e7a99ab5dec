// RUN: pyopt %s --allow-unregistered-dialect --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s

// Old text has opaque elements where large ones were left out, and gets more of them.
// CHECK: {large = opaque<"_", "0xDEADBEEF"> : tensor<3xi32>, old = opaque<"_", "0xDEADBEEF"> : tensor<8xf32>}
"test.op"() {large = dense<[1, 2, 3]> : tensor<3xi32>, old = opaque<"_", "0xDEADBEEF"> : tensor<8xf32>} : () -> ()
