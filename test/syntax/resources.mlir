// RUN: pyopt %s --allow-unregistered-dialect --verify-roundtrip | FileCheck %s
// RUN: pyopt %s --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// Each blob has one user, and each user prints it in its own way.
//      CHECK: memref.global constant @weights : memref<2xf32> = dense_resource<in_global>
//      CHECK: #my.table<dense_resource<in_unknown> : tensor<1xi32>>
//      CHECK: builtin: {
// CHECK-NEXT:   in_global: "0x040000000000803F00000040",
// CHECK-NEXT:   in_unknown: "0x0400000007000000"
// CHECK-NEXT: },
// CHECK-NEXT: my: {
// CHECK-NEXT:   own: "0x0100000002"
memref.global constant @weights : memref<2xf32> = dense_resource<in_global>
"my.op"() {table = #my.table<dense_resource<in_unknown> : tensor<1xi32>>} : () -> ()

{-#
  dialect_resources: {
    builtin: {in_global: "0x040000000000803F00000040", in_unknown: "0x0400000007000000"},
    my: {own: "0x0100000002"}
  }
#-}
