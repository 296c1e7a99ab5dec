// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm | FileCheck %s

// CHECK-LABEL: llvm.func @two_results(%arg0: f32, %arg1: i64) -> !llvm.struct<(i64, f32)>
//       CHECK:   %[[FIRST:.+]] = llvm.insertvalue %arg1, %{{.+}}[0]
//       CHECK:   %[[BOTH:.+]] = llvm.insertvalue %arg0, %[[FIRST]][1]
//       CHECK:   llvm.return %[[BOTH]]
// CHECK-LABEL: llvm.func @_mlir_ciface_two_results(%arg0: !llvm.ptr, %arg1: f32, %arg2: i64)
//       CHECK:   %[[RESULTS:.+]] = llvm.call @two_results(%arg1, %arg2)
//       CHECK:   llvm.store %[[RESULTS]], %arg0
// CHECK-LABEL: llvm.func @caller
//       CHECK:   %[[PAIR:.+]] = llvm.call @two_results(%arg0, %arg1)
//       CHECK:   %[[SECOND:.+]] = llvm.extractvalue %[[PAIR]][1]
//       CHECK:   llvm.return %[[SECOND]]
gpu.module @m {
  func.func @two_results(%x: f32, %i: index) -> (index, f32) {
    return %i, %x : index, f32
  }
  gpu.func @caller(%x: f32, %i: index) -> f32 {
    %pair:2 = func.call @two_results(%x, %i) : (f32, index) -> (index, f32)
    gpu.return %pair#1 : f32
  }
}

// -----

// A function that is only declared calls the wrapper, which C supplies.
// CHECK-LABEL: llvm.func private @external(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64) -> f32
//       CHECK:   %[[DESCRIPTOR:.+]] = llvm.insertvalue %arg2, %{{.+}}[2]
//       CHECK:   %[[SLOT:.+]] = llvm.alloca %{{.+}} x !llvm.struct<(ptr, ptr, i64)>
//       CHECK:   llvm.store %[[DESCRIPTOR]], %[[SLOT]]
//       CHECK:   llvm.call @_mlir_ciface_external(%[[SLOT]])
//       CHECK: llvm.func @_mlir_ciface_external(!llvm.ptr) -> f32
gpu.module @m {
  func.func private @external(memref<f32>) -> f32
}

// -----

// CHECK-LABEL: llvm.func @attribute_goes_to_the_aligned_pointer
//  CHECK-SAME:     (%arg0: !llvm.ptr<1>, %arg1: !llvm.ptr<1> {llvm.noalias}, %arg2: i64, %arg3: i64, %arg4: i64)
//  CHECK-SAME:     attributes {gpu.kernel, nvvm.kernel}
gpu.module @m {
  gpu.func @attribute_goes_to_the_aligned_pointer(%m: memref<4xf32, #gpu.address_space<global>> {llvm.noalias}) kernel {
    gpu.return
  }
}

// -----

//       CHECK: llvm.mlir.global internal @__wg_buffers_0() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<8 x f32>
// CHECK-LABEL: llvm.func @buffers()
//       CHECK:   %[[ARRAY:.+]] = llvm.mlir.addressof @__wg_buffers_0 : !llvm.ptr<3>
//       CHECK:   %[[SHARED:.+]] = llvm.getelementptr %[[ARRAY]][0, 0]
//       CHECK:   llvm.insertvalue %[[SHARED]], %{{.+}}[1]
//       CHECK:   %[[STACK:.+]] = llvm.alloca %{{.+}} x i32 : (i64) -> !llvm.ptr
//       CHECK:   %[[LOCAL:.+]] = llvm.addrspacecast %[[STACK]] : !llvm.ptr to !llvm.ptr<5>
//       CHECK:   llvm.insertvalue %[[LOCAL]], %{{.+}}[1]
//       CHECK:   nvvm.barrier0
gpu.module @m {
  gpu.func @buffers() workgroup(%shared : memref<2x4xf32, 3> {llvm.align = 16}) private(%own : memref<3xi32, 5>) kernel {
    gpu.barrier
    gpu.return
  }
}

// -----

// CHECK-LABEL: llvm.func @ids_know_their_range
//       CHECK:   %[[THREAD:.+]] = nvvm.read.ptx.sreg.tid.y range <i32, 0, 4> : i32
//       CHECK:   llvm.sext %[[THREAD]] : i32 to i64
//       CHECK:   nvvm.read.ptx.sreg.ntid.x range <i32, 1, 33> : i32
//       CHECK:   nvvm.read.ptx.sreg.ctaid.z range <i32, 0, 7> : i32
//       CHECK:   nvvm.read.ptx.sreg.nctaid.x : i32
//       CHECK:   nvvm.read.ptx.sreg.cluster.ctaid.x : i32
//       CHECK:   nvvm.read.ptx.sreg.laneid range <i32, 0, 32> : i32
//       CHECK:   nvvm.read.ptx.sreg.warpsize range <i32, 32, 33> : i32
gpu.module @m {
  gpu.func @ids_know_their_range() -> (index, index, index, index, index, index, index)
      attributes {known_block_size = array<i32: 32, 4, 1>} {
    %0 = gpu.thread_id y
    %1 = gpu.block_dim x
    %2 = gpu.block_id z upper_bound 7
    %3 = gpu.grid_dim x
    %4 = gpu.cluster_block_id x
    %5 = gpu.lane_id
    %6 = gpu.subgroup_size : index
    gpu.return %0, %1, %2, %3, %4, %5, %6 : index, index, index, index, index, index, index
  }
}

// -----

// CHECK-LABEL: llvm.func @computed_ids
//       CHECK:   nvvm.read.ptx.sreg.ctaid.y
//  CHECK-NEXT:   %[[BLOCK:.+]] = llvm.sext
//  CHECK-NEXT:   nvvm.read.ptx.sreg.ntid.y
//  CHECK-NEXT:   %[[SIZE:.+]] = llvm.sext
//  CHECK-NEXT:   nvvm.read.ptx.sreg.tid.y
//  CHECK-NEXT:   %[[THREAD:.+]] = llvm.sext
//  CHECK-NEXT:   %[[BEFORE:.+]] = llvm.mul %[[BLOCK]], %[[SIZE]]
//  CHECK-NEXT:   llvm.add %[[THREAD]], %[[BEFORE]]
//       CHECK:   nvvm.read.ptx.sreg.tid.z
//       CHECK:   nvvm.read.ptx.sreg.tid.x
//       CHECK:   %[[LINEAR:.+]] = llvm.add
//       CHECK:   llvm.udiv %[[LINEAR]]
//       CHECK:   %[[ALMOST_A_WARP:.+]] = llvm.mlir.constant(31 : index)
//       CHECK:   %[[ROUNDED:.+]] = llvm.add %{{.+}}, %[[ALMOST_A_WARP]]
//       CHECK:   llvm.udiv %[[ROUNDED]]
gpu.module @m {
  gpu.func @computed_ids() -> (index, index, index) {
    %0 = gpu.global_id y
    %1 = gpu.subgroup_id : index
    %2 = gpu.num_subgroups : index
    gpu.return %0, %1, %2 : index, index, index
  }
}

// -----

// CHECK-LABEL: llvm.func @branches
//       CHECK:   llvm.cond_br %arg0, ^bb1, ^bb3(%arg2 : i64)
//       CHECK:   llvm.switch %arg1 : i32, ^bb2 [
//  CHECK-NEXT:     7: ^bb3(%arg3 : i64)
//       CHECK:   llvm.br ^bb3(%arg2 : i64)
//       CHECK: ^bb3(%[[CHOSEN:.+]]: i64):
//  CHECK-NEXT:   llvm.return %[[CHOSEN]]
gpu.module @m {
  gpu.func @branches(%condition: i1, %flag: i32, %i: index, %j: index) -> index {
    cf.cond_br %condition, ^choose, ^done(%i : index)
  ^choose:
    cf.switch %flag : i32, [default: ^otherwise, 7: ^done(%j : index)]
  ^otherwise:
    cf.br ^done(%i : index)
  ^done(%chosen: index):
    gpu.return %chosen : index
  }
}

// -----

//   CHECK-DAG: llvm.mlir.global internal constant @assert_message_0("out of range\00")
//   CHECK-DAG: llvm.mlir.global internal constant @assert_file_0("{{.*}}functions.mlir{{.*}}")
//   CHECK-DAG: llvm.mlir.global internal constant @assert_func_0("assertion\00")
//   CHECK-DAG: llvm.func @__assertfail(!llvm.ptr, !llvm.ptr, i32, !llvm.ptr, i64)
// CHECK-LABEL: llvm.func @assertion
//  CHECK-NEXT:   llvm.cond_br %arg0, ^bb2, ^bb1
//       CHECK:   llvm.mlir.addressof @assert_message_0
//       CHECK:   llvm.call @__assertfail
//       CHECK: ^bb2:
//  CHECK-NEXT:   llvm.return
gpu.module @m {
  gpu.func @assertion(%holds: i1) kernel {
    cf.assert %holds, "out of range"
    gpu.return
  }
}
