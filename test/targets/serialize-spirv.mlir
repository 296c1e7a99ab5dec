// REQUIRES: spirv-val
// RUN: pyopt %s --spirv-update-vce | pyopt-translate --serialize-spirv -o %t.spv
// RUN: spirv-val --target-env vulkan1.1 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s

// What no conversion emits: arrays of constants, specialization, atomics, plain branches and empty regions.

//     CHECK: OpEntryPoint GLCompute %main "main"
//     CHECK: OpExecutionMode %main LocalSize 4 1 1
// CHECK-DAG: OpDecorate %limit SpecId 3
// CHECK-DAG: OpDecorate %counter Binding 2
// CHECK-DAG: OpMemberDecorate %{{.+}} 0 Coherent
// CHECK-DAG: %limit = OpSpecConstant %uint 7
// CHECK-DAG: OpConstantComposite %{{.+}} %float_1_5 %float_n2
// CHECK-DAG: OpConstant %short -3
// CHECK-DAG: OpConstant %ulong 4294967297
//     CHECK: OpVariable %{{.+}} Function
//     CHECK: OpAtomicIAdd %uint %{{.+}} %uint_1 %uint_0 %limit
//     CHECK: OpFunctionCall %void %nothing
//     CHECK: OpPhi %uint %limit
//     CHECK: OpStore %{{.+}} %{{.+}} Volatile
spirv.module Logical GLSL450 {
  spirv.SpecConstant @limit spec_id(3) = 7 : i32
  spirv.GlobalVariable @counter bind(0, 2) : !spirv.ptr<!spirv.struct<(i32 [0, Coherent])>, StorageBuffer>
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %table = spirv.Constant dense<[[1.5, -2.0], [3.0, 4.0]]> : tensor<2x2xf32> : !spirv.array<2 x !spirv.array<2 x f32>>
    %copy = spirv.Variable init(%table) : !spirv.ptr<!spirv.array<2 x !spirv.array<2 x f32>>, Function>
    %narrow = spirv.Constant -3 : si16
    %wide = spirv.Constant 4294967297 : i64
    %shifted = spirv.ShiftLeftLogical %wide, %narrow : i64, si16
    %limit = spirv.mlir.referenceof @limit : i32
    %block = spirv.mlir.addressof @counter : !spirv.ptr<!spirv.struct<(i32 [0, Coherent])>, StorageBuffer>
    %count = spirv.AccessChain %block[%zero]
        : !spirv.ptr<!spirv.struct<(i32 [0, Coherent])>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
    %before = spirv.AtomicIAdd <Device> <None> %count, %limit : !spirv.ptr<i32, StorageBuffer>
    spirv.FunctionCall @nothing() : () -> ()
    spirv.Branch ^next(%limit : i32)
  ^next(%passed: i32):
    spirv.Store "StorageBuffer" %count, %passed ["Volatile"] : i32
    spirv.Return
  }
  spirv.func @nothing() "None" {
    spirv.mlir.loop {}
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 4, 1, 1
}
