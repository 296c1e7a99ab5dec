// RUN: pyopt %s --convert-gpu-to-nvvm=has-redux --check-semantics | FileCheck %s
// RUN: pyopt %s --convert-gpu-to-nvvm=allowed-dialects=func,memref | FileCheck %s --check-prefix=SOME

// The data layout gives an index 32 bits.
// CHECK-LABEL: llvm.func @lanes(%{{.+}}: !llvm.ptr, %{{.+}}: !llvm.ptr, %{{.+}}: i32,
//       CHECK:   nvvm.redux.sync add
//       CHECK:   nvvm.shfl.sync idx
//       CHECK:   nvvm.shfl.sync idx
//       CHECK:   llvm.xor
//  SOME-LABEL: llvm.func @lanes
//    SOME-NOT:   nvvm.redux
//        SOME:   arith.xori
//        SOME:   llvm.store
gpu.module @kernels attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {
  gpu.func @lanes(%a: memref<32xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %i = gpu.thread_id x
    %third = arith.constant 3 : i32
    %x = memref.load %a[%i] : memref<32xi32>
    %sum = gpu.subgroup_reduce add %x uniform : (i32) -> i32
    %next, %valid = gpu.rotate %x, 1, 8 : i32
    %one = gpu.subgroup_broadcast %next, specific_lane %third : i32
    %some = arith.xori %sum, %next : i32
    %all = arith.xori %some, %one : i32
    memref.store %all, %a[%i] : memref<32xi32>
    gpu.return
  }
}
