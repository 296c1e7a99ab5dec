// RUN: pyopt %s --llvm-request-c-wrappers --convert-to-llvm | FileCheck %s
// RUN: pyopt %s --convert-to-llvm=filter-dialects=arith | FileCheck %s --check-prefix=ARITH
// RUN: pyopt %s --convert-to-llvm=dynamic | FileCheck %s --check-prefix=DYNAMIC
// RUN: not pyopt %s --convert-to-llvm=filter-dialects=arit 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: there is no lowering to LLVM for the dialect 'arit'; did you mean 'arith'?

// CHECK-LABEL: llvm.func @twice
//   CHECK-NOT:   unrealized_conversion_cast
//       CHECK:   %[[N:.+]] = llvm.load
//       CHECK:   llvm.add %[[N]], %[[N]] : i64
//       CHECK: llvm.func @_mlir_ciface_twice(%arg0: !llvm.ptr) -> i64
// ARITH-LABEL: func.func @twice
//       ARITH:   memref.load
//       ARITH:   llvm.add
func.func @twice(%m: memref<index>) -> index {
  %0 = memref.load %m[] : memref<index>
  %1 = arith.addi %0, %0 : index
  return %1 : index
}

//   CHECK: gpu.thread_id
// DYNAMIC: nvvm.read.ptx.sreg.tid.x
gpu.module @device [#nvvm.target] {
  func.func @id() -> index {
    %0 = gpu.thread_id x
    return %0 : index
  }
}
