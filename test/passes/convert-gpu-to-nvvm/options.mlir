// RUN: pyopt %s --convert-gpu-to-nvvm='index-bitwidth=32 use-bare-ptr-memref-call-conv' | FileCheck %s
// RUN: not pyopt %s --convert-gpu-to-nvvm=index-bitwidth=7 2>&1 | FileCheck %s --check-prefix=WIDTH
// RUN: not pyopt %s --edition=13 --convert-gpu-to-nvvm 2>&1 | FileCheck %s --check-prefix=OLD

// WIDTH: error: index-bitwidth must be 16, 32 or 64, but is 7
// OLD: the WMMA ops of 2021 need index-bitwidth=32

gpu.module @m {
  // CHECK-LABEL: llvm.func @tile(%arg0: !llvm.ptr, %arg1: i32)
  //       CHECK:   llvm.insertvalue %arg0, %{{.+}}[1] : !llvm.struct<(ptr, ptr, i32, array<2 x i32>, array<2 x i32>)>
  //   CHECK-NOT: _mlir_ciface
  func.func @tile(%m: memref<16x16xf16>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
    %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    return %a : !gpu.mma_matrix<16x16xf16, "AOp">
  }

  // CHECK-LABEL: llvm.func @caller(%arg0: !llvm.ptr)
  //       CHECK:   %[[THREAD:.+]] = nvvm.read.ptx.sreg.tid.x : i32
  //  CHECK-NEXT:   %[[POINTER:.+]] = llvm.extractvalue %{{.+}}[1]
  //  CHECK-NEXT:   llvm.call @tile(%[[POINTER]], %[[THREAD]])
  gpu.func @caller(%m: memref<16x16xf16>) kernel {
    %thread = gpu.thread_id x
    %a = func.call @tile(%m, %thread) : (memref<16x16xf16>, index) -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.return
  }
}
