// RUN: pyopt %s --split-input-file --verify-roundtrip | FileCheck %s

!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>

// CHECK-LABEL: spirv.module @kernel Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
//  CHECK-NEXT:   spirv.GlobalVariable @data bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0, NonWritable]), Block>, StorageBuffer>
//  CHECK-NEXT:   spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
//  CHECK-NEXT:   spirv.SpecConstant @count spec_id(3) = 4 : i32
//  CHECK-NEXT:   spirv.func @twice(%[[X:.+]]: f32) -> f32 "Inline|Pure" {
//       CHECK:   spirv.func @main() "None" {
//       CHECK:     %id_addr = spirv.mlir.addressof @id
//       CHECK:     %[[AT:.+]] = spirv.AccessChain %data_addr[%cst0_i32, %{{.+}}] : {{.*}}, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
//  CHECK-NEXT:     %[[OLD:.+]] = spirv.Load "StorageBuffer" %[[AT]] ["Volatile|Aligned", 4] : f32
//  CHECK-NEXT:     %[[NEW:.+]] = spirv.FunctionCall @twice(%[[OLD]]) : (f32) -> f32
//  CHECK-NEXT:     spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
//  CHECK-NEXT:     spirv.Store "StorageBuffer" %[[AT]], %[[NEW]] : f32
//       CHECK:   spirv.EntryPoint "GLCompute" @main, @id
//  CHECK-NEXT:   spirv.ExecutionMode @main "LocalSize", 32, 1, 1
spirv.module @kernel Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @data bind(0, 1) {aliased} : !buffer
  spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.SpecConstant @count spec_id(3) = 4 : i32
  spirv.func @twice(%x: f32) -> f32 "Pure|Inline" {
    %sum = spirv.FAdd %x, %x : f32
    spirv.ReturnValue %sum : f32
  }
  spirv.func @main() "None" {
    %count = spirv.mlir.referenceof @count : i32
    %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
    %ids = spirv.Load "Input" %id : vector<3xi32>
    %x = spirv.CompositeExtract %ids[0 : i32] : vector<3xi32>
    %data = spirv.mlir.addressof @data : !buffer
    %zero = spirv.Constant 0 : i32
    %at = spirv.AccessChain %data[%zero, %x] : !buffer, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %old = spirv.Load "StorageBuffer" %at ["Aligned|Volatile", 4] : f32
    %new = spirv.FunctionCall @twice(%old) : (f32) -> f32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <WorkgroupMemory|AcquireRelease>
    spirv.Store "StorageBuffer" %at, %new : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----

// CHECK-LABEL: spirv.func @control_flow
//       CHECK:   %[[SUM:.+]] = spirv.Variable init(%cst0_i32) : !spirv.ptr<i32, Function>
//  CHECK-NEXT:   spirv.mlir.loop control(Unroll) {
//       CHECK:     spirv.BranchConditional %{{.+}} [9, 1], ^bb2, ^bb3
//       CHECK:   %[[R:.+]] = spirv.mlir.selection -> i32 {
//       CHECK:     spirv.mlir.merge %{{.+}} : i32
//       CHECK:   spirv.ReturnValue %[[R]]
spirv.func @control_flow(%n: i32, %flag: i1) -> i32 "None" {
  %zero = spirv.Constant 0 : i32
  %sum = spirv.Variable init(%zero) : !spirv.ptr<i32, Function>
  spirv.mlir.loop control(Unroll) {
    spirv.Branch ^header(%zero : i32)
  ^header(%i: i32):
    %more = spirv.SLessThan %i, %n : i32
    spirv.BranchConditional %more [9, 1], ^continue, ^merge
  ^continue:
    %next = spirv.IAdd %i, %n : i32
    spirv.Branch ^header(%next : i32)
  ^merge:
    spirv.mlir.merge
  }
  %r = spirv.mlir.selection -> i32 {
    spirv.BranchConditional %flag, ^then, ^merge(%n : i32)
  ^then:
    spirv.Branch ^merge(%zero : i32)
  ^merge(%chosen: i32):
    spirv.mlir.merge %chosen : i32
  }
  spirv.ReturnValue %r : i32
}

// -----

// Limits that have their default are left out.
// CHECK-LABEL: module @target_attributes
//  CHECK-SAME:   #spirv.target_env<#spirv.vce<v1.0, [Shader], [SPV_KHR_8bit_storage]>, api=Vulkan, ARM:IntegratedGPU:7, #spirv.resource_limits<min_subgroup_size = 4>>
//  CHECK-NEXT:   #spirv.interface_var_abi<(0, 1), StorageBuffer>
//  CHECK-SAME:   #spirv.entry_point_abi<workgroup_size = [8, 8, 1], subgroup_size = 16>
module @target_attributes attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], [SPV_KHR_8bit_storage]>, api=Vulkan,
    ARM:IntegratedGPU:7, #spirv.resource_limits<subgroup_size = 32, min_subgroup_size = 4>>
} {
  func.func private @kernel(f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>})
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 16, workgroup_size = [8, 8, 1]>}
}
