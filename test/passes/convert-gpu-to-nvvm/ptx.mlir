// The example kernel goes all the way to PTX. mlir-translate takes a builtin module, so sed makes one of the gpu.module.

// REQUIRES: llvm-tools
// RUN: pyopt %S/../../../examples/wmma-matmul.mlir --lower-affine --convert-scf-to-cf --convert-gpu-to-nvvm \
// RUN:   | sed -n '/gpu.module/,/^  }/ { s/gpu.module/module/; p; }' \
// RUN:   | mlir-translate-22 --mlir-to-llvmir \
// RUN:   | llc-22 -mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 \
// RUN:   | FileCheck %s

//     CHECK: .entry matmul(
//     CHECK: .maxntid 32, 2, 2
//     CHECK: .shared .align 32 .b8 __wg_matmul_0[2048];
// CHECK-DAG: bar.sync
// CHECK-DAG: wmma.load.a.sync.aligned.row.m16n16k16.shared.f16
// CHECK-DAG: wmma.load.b.sync.aligned.row.m16n16k16.shared.f16
// CHECK-DAG: wmma.mma.sync.aligned.row.row.m16n16k16.f32.f32
// CHECK-DAG: wmma.store.d.sync.aligned.row.m16n16k16
