// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm=index-bitwidth=32 | FileCheck %s

// The indices are the converted ones, and the pointer steps over the memref's own elements.
// CHECK-LABEL: llvm.func @load_singles
//  CHECK-SAME:     %[[I:arg7]]: i32, %[[J:arg8]]: i32)
//   CHECK-NOT:   unrealized_conversion_cast
//       CHECK:   %[[STRIDE:.+]] = llvm.mlir.constant(32 : index) : i32
//       CHECK:   %[[ROWS:.+]] = llvm.mul %[[STRIDE]], %[[I]]
//       CHECK:   %[[INSIDE:.+]] = llvm.add %[[ROWS]], %[[J]]
//       CHECK:   %[[OFFSET:.+]] = llvm.extractvalue %[[M:.+]][2]
//       CHECK:   %[[DISTANCE:.+]] = llvm.add %[[INSIDE]], %[[OFFSET]]
//       CHECK:   %[[BASE:.+]] = llvm.extractvalue %[[M]][1]
//       CHECK:   %[[ADDRESS:.+]] = llvm.getelementptr %[[BASE]][%[[DISTANCE]]] : (!llvm.ptr<f32, 3>, i32) -> !llvm.ptr<f32, 3>
//       CHECK:   %[[WORDS:.+]] = llvm.bitcast %[[ADDRESS]] : !llvm.ptr<f32, 3> to !llvm.ptr<i32, 3>
//       CHECK:   nvvm.wmma.m16n16k16.load.c.f32.row.stride %[[WORDS]], %[[STRIDE]]
gpu.module @m {
  func @load_singles(%m: memref<32x32xf32, 3>, %i: index, %j: index) -> !gpu.mma_matrix<16x16xf32, "COp"> {
    %c = gpu.subgroup_mma_load_matrix %m[%i, %j] {leadDimension = 32 : index} : memref<32x32xf32, 3> -> !gpu.mma_matrix<16x16xf32, "COp">
    return %c : !gpu.mma_matrix<16x16xf32, "COp">
  }
}

// -----

// CHECK-LABEL: llvm.func @multiply_into_singles
//       CHECK:   nvvm.wmma.m16n16k16.load.a.f16.row.stride
//       CHECK:   nvvm.wmma.m16n16k16.load.b.f16.row.stride
//       CHECK:   %[[D:.+]] = nvvm.wmma.m16n16k16.mma.row.row.f32.f32 {{.*}} : (vector<2xf16>, {{.*}}, f32) -> !llvm.struct<(f32,
//       CHECK:   %[[STRIDE:.+]] = llvm.mlir.constant(16 : index) : i32
//       CHECK:   llvm.getelementptr {{.*}} -> !llvm.ptr<f32>
//       CHECK:   %[[LAST:.+]] = llvm.extractvalue %[[D]][7 : i32]
//       CHECK:   nvvm.wmma.m16n16k16.store.d.f32.row.stride {{.*}}, %[[LAST]], %[[STRIDE]] : !llvm.ptr<i32>, f32,
!A = type !gpu.mma_matrix<16x16xf16, "AOp">
!B = type !gpu.mma_matrix<16x16xf16, "BOp">
!C = type !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @m {
  func @multiply_into_singles(%in: memref<16x16xf16>, %out: memref<16x16xf32>, %i: index, %c: !C) {
    %a = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !A
    %b = gpu.subgroup_mma_load_matrix %in[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !B
    %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
    gpu.subgroup_mma_store_matrix %d, %out[%i, %i] {leadDimension = 16 : index} : !C, memref<16x16xf32>
    return
  }
}

// -----

// CHECK-LABEL: llvm.func @multiply_into_halves
//       CHECK:   llvm.mlir.undef : vector<2xf16>
//       CHECK:   nvvm.wmma.m16n16k16.mma.row.row.f16.f16 {{.*}} : vector<2xf16> -> !llvm.struct<(vector<2xf16>,
//       CHECK:   nvvm.wmma.m16n16k16.store.d.f16.row.stride
!A = type !gpu.mma_matrix<16x16xf16, "AOp">
!B = type !gpu.mma_matrix<16x16xf16, "BOp">
!C = type !gpu.mma_matrix<16x16xf16, "COp">
gpu.module @m {
  func @multiply_into_halves(%a: !A, %b: !B, %x: f16, %out: memref<16x16xf16>, %i: index) {
    %c = gpu.subgroup_mma_constant_matrix %x : !C
    %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
    gpu.subgroup_mma_store_matrix %d, %out[%i, %i] {leadDimension = 16 : index} : !C, memref<16x16xf16>
    return
  }
}

// -----

//       CHECK: llvm.mlir.global internal @__wg_typed_pointers_0() {addr_space = 3 : i32} : !llvm.array<32 x f32>
// CHECK-LABEL: llvm.func @typed_pointers(%arg0: f32)
//       CHECK:   %[[ARRAY:.+]] = llvm.mlir.addressof @__wg_typed_pointers_0 : !llvm.ptr<array<32 x f32>, 3>
//       CHECK:   %[[ZERO:.+]] = llvm.mlir.constant(0 : i32)
//       CHECK:   llvm.getelementptr %[[ARRAY]][%[[ZERO]], %[[ZERO]]] : (!llvm.ptr<array<32 x f32>, 3>, i32, i32) -> !llvm.ptr<f32, 3>
//       CHECK:   %[[THREAD:.+]] = nvvm.read.ptx.sreg.tid.x : i32
//       CHECK:   %[[ADDRESS:.+]] = llvm.getelementptr %{{.+}}[%[[THREAD]]]
//       CHECK:   llvm.store %arg0, %[[ADDRESS]] : !llvm.ptr<f32, 3>
gpu.module @m {
  gpu.func @typed_pointers(%x: f32) workgroup(%buffer : memref<32xf32, 3>) kernel {
    %thread = "gpu.thread_id"() {dimension = "x"} : () -> index
    memref.store %x, %buffer[%thread] : memref<32xf32, 3>
    gpu.return
  }
}

// -----

// The matrix skips every other row, but its corner is found by the memref's own stride.
// CHECK-LABEL: llvm.func @every_other_row
//       CHECK:   %[[ROW_STRIDE:.+]] = llvm.extractvalue %{{.+}}[4, 0]
//       CHECK:   llvm.mul %[[ROW_STRIDE]], %arg7
gpu.module @m {
  func @every_other_row(%m: memref<64x16xf16>, %row: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    %c0 = constant 0 : index
    %a = gpu.subgroup_mma_load_matrix %m[%row, %c0] {leadDimension = 32 : index} : memref<64x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    return %a : !gpu.mma_matrix<16x16xf16, "AOp">
  }
}
