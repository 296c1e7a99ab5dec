// RUN: pyopt %s --split-input-file --convert-gpu-to-spirv=push-constants | FileCheck %s

// Buffers are bound by their position, scalars are pushed, and the source stays.
// CHECK-LABEL: spirv.module @__spv__arguments Logical GLSL450
//       CHECK:   spirv.GlobalVariable @[[ID:.+]] built_in("LocalInvocationId")
//       CHECK:   spirv.func @k(%[[X:.+]]: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), PushConstant>},
//  CHECK-SAME:     %[[OUT:[^:]+]]: !spirv.ptr<!spirv.struct<(!spirv.array<32 x f32, stride=4> [0])>, StorageBuffer>
//  CHECK-SAME:     #spirv.interface_var_abi<(0, 1)>
//  CHECK-SAME:     workgroup_size = [1, 32, 1]
//       CHECK:     spirv.mlir.addressof @[[ID]]
//       CHECK:     %[[Y:.+]] = spirv.CompositeExtract %{{.+}}[1 : i32]
//       CHECK:     %[[AT:.+]] = spirv.AccessChain %[[OUT]][%{{.+}}, %[[Y]]]
//       CHECK:     spirv.Store "StorageBuffer" %[[AT]], %[[X]]
//       CHECK: gpu.module @arguments
//       CHECK:   memref.store
gpu.module @arguments {
  gpu.func @k(%x: f32, %out: memref<32xf32>) kernel attributes {known_block_size = array<i32: 1, 32, 1>} {
    %y = gpu.thread_id y
    memref.store %x, %out[%y] : memref<32xf32>
    gpu.return
  }
}

// -----

// Each workgroup buffer is a variable of its own, and a barrier covers storage buffers too.
// CHECK-LABEL: spirv.module @__spv__sharing
//   CHECK-DAG:   spirv.GlobalVariable @__workgroup_mem__0 : !spirv.ptr<!spirv.struct<(!spirv.array<8 x f32>)>, Workgroup>
//   CHECK-DAG:   spirv.GlobalVariable @__workgroup_mem__1 : !spirv.ptr<!spirv.struct<(!spirv.array<6 x i32>)>, Workgroup>
//       CHECK:   spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory>
gpu.module @sharing {
  gpu.func @k() workgroup(%a: memref<8xf32, #gpu.address_space<workgroup>>) kernel
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    %b = memref.alloc() : memref<2x3xi32, 3>
    gpu.barrier
    gpu.return
  }
}

// -----

// A loop's results come from its header, so one that never runs gives the initial values.
// CHECK-LABEL: spirv.func @loop
//  CHECK-SAME:   (%[[N:.+]]: i64, %[[X:.+]]: f32)
//       CHECK:   %[[R:.+]] = spirv.mlir.loop -> f32
//       CHECK:     spirv.Branch ^[[HEADER:.+]](%{{.+}}, %[[X]] : i64, f32)
//       CHECK:   ^[[HEADER]](%[[I:.+]]: i64, %[[CARRIED:.+]]: f32):
//       CHECK:     spirv.SLessThan %[[I]], %[[N]]
//       CHECK:     spirv.FMul %[[CARRIED]], %[[X]] {no_contraction}
//       CHECK:     spirv.mlir.merge %[[CARRIED]]
//       CHECK:   spirv.ReturnValue %[[R]]
gpu.module @m {
  func.func @loop(%n: index, %x: f32) -> f32 {
    %one = arith.constant 1 : index
    %r = scf.for %i = %one to %n step %one iter_args(%p = %x) -> f32 {
      %q = arith.mulf %p, %x : f32
      scf.yield %q : f32
    }
    return %r : f32
  }
}

// -----

// CHECK-LABEL: spirv.func @choice
//  CHECK-SAME:   (%[[C:.+]]: i1, %[[A:.+]]: i32, %[[B:.+]]: i32)
//       CHECK:   spirv.mlir.selection -> i32
//       CHECK:     spirv.BranchConditional %[[C]]
//       CHECK:     spirv.Branch ^[[MERGE:.+]](%[[A]] : i32)
//       CHECK:     %[[CALLED:.+]] = spirv.FunctionCall @remainder(%[[A]], %[[B]])
//       CHECK:     spirv.Branch ^[[MERGE]](%[[CALLED]] : i32)
// Vulkan leaves SRem undefined for negative operands.
// CHECK-LABEL: spirv.func @remainder
//  CHECK-SAME:   (%[[A:.+]]: i32, %[[B:.+]]: i32)
//       CHECK:   %[[DIVISOR:.+]] = spirv.Select %{{.+}}, %{{.+}}, %[[B]]
//       CHECK:   %[[QUOTIENT:.+]] = spirv.SDiv %[[A]], %[[DIVISOR]]
//       CHECK:   %[[WHOLE:.+]] = spirv.IMul %[[QUOTIENT]], %[[DIVISOR]]
//       CHECK:   spirv.ISub %[[A]], %[[WHOLE]]
gpu.module @m {
  func.func @choice(%c: i1, %a: i32, %b: i32) -> i32 {
    %r = scf.if %c -> i32 {
      scf.yield %a : i32
    } else {
      %called = func.call @remainder(%a, %b) : (i32, i32) -> i32
      scf.yield %called : i32
    }
    return %r : i32
  }
  func.func @remainder(%a: i32, %b: i32) -> i32 {
    %r = arith.remsi %a, %b : i32
    return %r : i32
  }
}

// -----

// Fast-math flags drop the guards, and let the driver fuse.
// CHECK-LABEL: spirv.func @fast
//  CHECK-NEXT:   %[[MAX:.+]] = spirv.GL.FMax
//  CHECK-NEXT:   spirv.FAdd %[[MAX]], %{{[a-z0-9]+}} : f32
gpu.module @m {
  func.func @fast(%a: f32, %b: f32) -> f32 {
    %max = arith.maximumf %a, %b fastmath<nnan,nsz> : f32
    %sum = arith.addf %max, %b fastmath<fast> : f32
    return %sum : f32
  }
}

// -----

// An index that is cast to i64 is data, and keeps its 64 bits.
// CHECK-LABEL: spirv.func @wide
//       CHECK:   spirv.IMul %{{.+}} : i64
gpu.module @m {
  func.func @wide(%a: index) -> i64 {
    %square = arith.muli %a, %a : index
    %r = arith.index_cast %square : index to i64
    return %r : i64
  }
}
