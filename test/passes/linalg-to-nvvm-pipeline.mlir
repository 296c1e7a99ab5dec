// RUN: pyopt %s --split-input-file --verify-diagnostics --linalg-to-nvvm-pipeline | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-diagnostics --linalg-to-nvvm-pipeline=tensor-cores=false \
// RUN:   | FileCheck %s --check-prefix=SCALAR

// The product goes to tensor cores, and the fill before it becomes an ordinary kernel.
// CHECK-LABEL: func.func @product(
//  CHECK-SAME:     %[[A:[^:]+]]: memref<16x20xf16>, %[[B:[^:]+]]: memref<20x16xf16>, %[[C:[^:]+]]: memref<16x16xf32> {llvm.noalias})
//       CHECK:   %[[FLAT:.+]] = memref.reinterpret_cast %[[C]]
//       CHECK:   gpu.launch_func @product_0::@product_0 {{.*}} args(%[[FLAT]] :
//       CHECK:   gpu.launch_func @product_1::@product_1 {{.*}} args(%[[A]] : {{.*}}, %[[B]] : {{.*}}, %[[C]] :
//       CHECK: llvm.func @product_0(%{{.+}}: !llvm.ptr) {{.*}} nvvm.kernel
//   CHECK-NOT:   nvvm.wmma
//       CHECK: llvm.mlir.global internal @__wg_product_1_0() {addr_space = 3 : i32, alignment = 32 : i64}
//       CHECK: llvm.func @product_1({{.*}} nvvm.maxntid = array<i32: 32, 1, 1>
//       CHECK:   nvvm.wmma.mma

// SCALAR-LABEL: llvm.func @product_1(
//   SCALAR-NOT:   nvvm.wmma
//       SCALAR:   llvm.fmul
func.func @product(%a: memref<16x20xf16>, %b: memref<20x16xf16>, %c: memref<16x16xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill ins(%zero : f32) outs(%c : memref<16x16xf32>)
  linalg.matmul ins(%a, %b : memref<16x20xf16>, memref<20x16xf16>) outs(%c : memref<16x16xf32>)
  return
}

// -----

func.func @payload_without_a_lowering(%a: memref<3xf32>) {
  linalg.map ins(%a : memref<3xf32>) outs(%a : memref<3xf32>) (%x: f32, %unused: f32) {
    // expected-error @+2 {{failed to legalize operation 'arith.truncf'}}
    // expected-note @+1 {{LLVM can't compute with 'f8E5M2'}}
    %narrow = arith.truncf %x : f32 to f8E5M2
    %wide = arith.extf %narrow : f8E5M2 to f32
    linalg.yield %wide : f32
  }
  return
}
