// RUN: pyopt %s --verify-roundtrip 2>&1 | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: pyopt %s --edition 22 | FileCheck %s --check-prefix=V22

// CHECK-NOT: warning
// CHECK: memref.global @shared : memref<4xf32> alignment = 16
memref.global @shared : memref<4xf32> alignment = 16

func.func @f(%mask: vector<2xi1>) {
  // GENERIC: dimension = #gpu.dim<x>
  %id = gpu.thread_id x
  // CHECK: memref.alloc() alignment = 64 : memref<16x16xf16>
  //   V22: memref.alloc() {alignment = 64 : i64}
  %m = memref.alloc() alignment = 64 : memref<16x16xf16>
  // CHECK: memref.load %{{.+}}] alignment(2) nontemporal(true) : memref
  %one = memref.load %m[%id, %id] alignment(2) nontemporal(true) : memref<16x16xf16>
  // CHECK: vector.load %{{.+}}] alignment = 8 : memref
  %four = vector.load %m[%id, %id] alignment = 8 : memref<16x16xf16>, vector<4xf16>
  // CHECK: vector.extract_strided_slice %{{.+}} offsets = [2], sizes = [2], strides = [1] :
  //   V22: vector.extract_strided_slice %{{.+}} {offsets = [2], sizes = [2], strides = [1]} :
  %two = vector.extract_strided_slice %four offsets = [2], sizes = [2], strides = [1] : vector<4xf16> to vector<2xf16>
  // CHECK: vector.maskedstore {{.+}} alignment = 4 :
  vector.maskedstore %m[%id, %id], %mask, %two alignment = 4 : memref<16x16xf16>, vector<2xi1>, vector<2xf16>
  // CHECK: gpu.barrier memfence [#gpu.address_space<workgroup>]
  gpu.barrier memfence [#gpu.address_space<workgroup>]
  // CHECK: gpu.subgroup_mma_load_matrix %{{.+}}] leadDimension 16 transpose :
  %tile = gpu.subgroup_mma_load_matrix %m[%id, %id] leadDimension 16 transpose
      : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}
