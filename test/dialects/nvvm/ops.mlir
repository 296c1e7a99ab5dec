// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: llvm.func @doubles
//  CHECK-NEXT:   %[[STRIDE:.+]] = nvvm.read.ptx.sreg.ntid.x range <i32, 1, 33> : i32
//  CHECK-NEXT:   %[[A:.+]] = nvvm.wmma.load %arg0, %[[STRIDE]] {eltype = #nvvm.mma_type<f64>, frag = #nvvm.mma_frag<a>, k = 4 : i32, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 8 : i32} : (!llvm.ptr<3>) -> f64
//  CHECK-NEXT:   nvvm.wmma.mma %[[A]], %[[A]], %[[A]], %[[A]] {{.*}} : (f64, f64, f64, f64) -> !llvm.struct<(f64, f64)>
//  CHECK-NEXT:   nvvm.barrier0
//  CHECK-NEXT:   nvvm.wmma.store %arg0, %[[STRIDE]], %[[A]], %[[A]] {{.*}} : !llvm.ptr<3>, f64, f64
#f64 = #nvvm.mma_type<f64>
#row = #nvvm.mma_layout<row>
llvm.func @doubles(%p: !llvm.ptr<3>) {
  %stride = nvvm.read.ptx.sreg.ntid.x range <i32, 1, 33> : i32
  %a = nvvm.wmma.load %p, %stride {eltype = #f64, frag = #nvvm.mma_frag<a>, layout = #row, m = 8 : i32, n = 8 : i32, k = 4 : i32} : (!llvm.ptr<3>) -> f64
  %d = nvvm.wmma.mma %a, %a, %a, %a {eltypeA = #f64, eltypeB = #f64, layoutA = #row, layoutB = #row, m = 8 : i32, n = 8 : i32, k = 4 : i32} : (f64, f64, f64, f64) -> !llvm.struct<(f64, f64)>
  nvvm.barrier0
  nvvm.wmma.store %p, %stride, %a, %a {eltype = #f64, layout = #row, m = 8 : i32, n = 8 : i32, k = 4 : i32} : !llvm.ptr<3>, f64, f64
  llvm.return
}
