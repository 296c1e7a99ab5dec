// RUN: pyopt %s --split-input-file --upgrade --verify-diagnostics | FileCheck %s

// CHECK-LABEL: llvm.func @typed_pointers
//  CHECK-SAME:   (%[[P:.+]]: !llvm.ptr<3> {llvm.noalias}, %[[I:.+]]: i32) -> !llvm.struct<(ptr, i32)>
//       CHECK:   %[[AT:.+]] = llvm.getelementptr %[[P]][%[[I]], 1] {{.*}} -> !llvm.ptr<3>, !llvm.struct<(i8, f32)>
//       CHECK:   llvm.load %[[AT]] : !llvm.ptr<3> -> f32
//       CHECK:   llvm.alloca %[[I]] x f32 : (i32) -> !llvm.ptr
//       CHECK:   llvm.mlir.zero : !llvm.ptr
llvm.func @typed_pointers(%p: !llvm.ptr<struct<(i8, f32)>, 3> {llvm.noalias = true}, %i: i32)
    -> !llvm.struct<(ptr<f32>, i32)> {
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %at = llvm.getelementptr %p[%i, %c1] : (!llvm.ptr<struct<(i8, f32)>, 3>, i32, i32) -> !llvm.ptr<f32, 3>
  %x = llvm.load %at : !llvm.ptr<f32, 3>
  %slot = llvm.alloca %i x f32 : (i32) -> !llvm.ptr<f32>
  llvm.store %x, %slot : !llvm.ptr<f32>
  %null = llvm.mlir.null : !llvm.ptr<f32>
  %pair = llvm.mlir.undef : !llvm.struct<(ptr<f32>, i32)>
  llvm.return %pair : !llvm.struct<(ptr<f32>, i32)>
}

// -----

// CHECK-LABEL: llvm.func @wmma
//       CHECK:   nvvm.wmma.load {{.*}}eltype = #nvvm.mma_type<f32>, frag = #nvvm.mma_frag<c>, k = 16
//       CHECK:   nvvm.wmma.mma {{.*}}eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f16>
//       CHECK:   nvvm.wmma.store {{.*}}layout = #nvvm.mma_layout<row>
!pair = type vector<2xf16>
llvm.func @wmma(%p: !llvm.ptr<i32, 3>, %n: i32, %r: !pair) {
  %c = nvvm.wmma.m16n16k16.load.c.f32.row.stride %p, %n
      : (!llvm.ptr<i32, 3>, i32) -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
  %d = nvvm.wmma.m16n16k16.mma.row.row.f16.f16 %r, %r, %r, %r, %r, %r, %r, %r, %r, %r, %r, %r, %r, %r, %r, %r,
      %r, %r, %r, %r : !pair -> !llvm.struct<(!pair, !pair, !pair, !pair)>
  nvvm.wmma.m16n16k16.store.d.f16.row.stride %p, %r, %r, %r, %r, %n : !llvm.ptr<i32, 3>, !pair, !pair, !pair, !pair, i32
  llvm.return
}

// -----

//       CHECK: spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<subgroup_size = 16>>
// CHECK-LABEL: func.func @spirv_attributes
//  CHECK-SAME:   spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>
//  CHECK-SAME:   spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1]>
// expected-warning@+1 {{no counterpart in MLIR 22: the capability 'CooperativeMatrixNV', the limit 'max_warps'}}
module attributes {spv.target_env = #spv.target_env<#spv.vce<v1.3, [Shader, CooperativeMatrixNV], []>, {max_warps = 2 : i32, subgroup_size = 16 : i32}>} {
  func @spirv_attributes(%m: memref<4xf32> {spv.interface_var_abi = #spv.interface_var_abi<(0, 1)>})
      attributes {spv.entry_point_abi = {local_size = dense<[8, 4, 1]> : vector<3xi32>}} {
    return
  }
}
