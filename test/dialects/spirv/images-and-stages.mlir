// RUN: pyopt %s --split-input-file --verify-roundtrip | FileCheck %s

// Images, with and without a sampler.
// CHECK: func.func @images(%arg0: !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, %arg1: !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>, %arg2: i32, %arg3: vector<4xf32>, %arg4: f32) {
func.func @images(%arg0: !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, %arg1: !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>, %arg2: i32, %arg3: vector<4xf32>, %arg4: f32) {
  // CHECK: %0 = spirv.ImageRead %arg0, %arg2  : !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, i32 -> f32
  %0 = spirv.ImageRead %arg0, %arg2  : !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, i32 -> f32
  // CHECK: spirv.ImageWrite %arg0, %arg2, %0  : !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, i32, f32
  spirv.ImageWrite %arg0, %arg2, %0  : !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f>, i32, f32
  // CHECK: %1 = spirv.ImageQuerySize %arg0 : !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f> -> i32
  %1 = spirv.ImageQuerySize %arg0 : !spirv.image<f32, Dim1D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32f> -> i32
  // CHECK: %2 = spirv.Image %arg1 : !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>
  %2 = spirv.Image %arg1 : !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>
  // CHECK: %3 = spirv.ImageSampleExplicitLod %arg1, %arg3 ["Lod"], %arg4 : !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>, vector<4xf32>, f32 -> vector<4xf32>
  %3 = spirv.ImageSampleExplicitLod %arg1, %arg3 ["Lod"], %arg4 : !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>, vector<4xf32>, f32 -> vector<4xf32>
  // CHECK: %4 = spirv.ImageDrefGather %arg1, %arg3, %arg4  : !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>, vector<4xf32>, f32 -> vector<4xf32>
  %4 = spirv.ImageDrefGather %arg1, %arg3, %arg4  : !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, Arrayed, SingleSampled, NeedSampler, Unknown>>, vector<4xf32>, f32 -> vector<4xf32>
  // CHECK: return
  return
}

// -----

// Ops that end an invocation are terminators.
// CHECK: spirv.func @stages(%arg0: i32, %arg1: i1) "None" {
spirv.func @stages(%arg0: i32, %arg1: i1) "None" {
  // CHECK: spirv.EmitVertex
  spirv.EmitVertex
  // CHECK: spirv.EXT.SetMeshOutputs %arg0, %arg0 : i32, i32
  spirv.EXT.SetMeshOutputs %arg0, %arg0 : i32, i32
  // CHECK: spirv.BranchConditional %arg1, ^bb1, ^bb2
  spirv.BranchConditional %arg1, ^bb1, ^bb2
// CHECK: ^bb1:
^bb1:
  // CHECK: spirv.Kill
  spirv.Kill
// CHECK: ^bb2:
^bb2:
  // CHECK: spirv.EXT.EmitMeshTasks %arg0, %arg0, %arg0 : i32, i32, i32
  spirv.EXT.EmitMeshTasks %arg0, %arg0, %arg0 : i32, i32, i32
}

// -----

// What only OpenCL kernels and extensions have.
// CHECK: func.func @kernels(%arg0: !spirv.ptr<i8, Function>, %arg1: !spirv.arm.tensor<?x?xf16>, %arg2: !spirv.arm.tensor<*xi8>) {
func.func @kernels(%arg0: !spirv.ptr<i8, Function>, %arg1: !spirv.arm.tensor<?x?xf16>, %arg2: !spirv.arm.tensor<*xi8>) {
  // CHECK: %0 = spirv.PtrCastToGeneric %arg0 : !spirv.ptr<i8, Function> to !spirv.ptr<i8, Generic>
  %0 = spirv.PtrCastToGeneric %arg0 : !spirv.ptr<i8, Function> to !spirv.ptr<i8, Generic>
  // CHECK: %1 = spirv.ConvertPtrToU %0 : !spirv.ptr<i8, Generic> to i64
  %1 = spirv.ConvertPtrToU %0 : !spirv.ptr<i8, Generic> to i64
  // CHECK: %2 = spirv.CL.printf %arg0 %1 : !spirv.ptr<i8, Function>, i64 -> i32
  %2 = spirv.CL.printf %arg0 %1 : !spirv.ptr<i8, Function>, i64 -> i32
  // CHECK: spirv.CopyMemory  "Generic" %0,  "Function" %arg0 ["Aligned", 2],  ["Volatile"] : i8
  spirv.CopyMemory  "Generic" %0,  "Function" %arg0 ["Aligned", 2],  ["Volatile"] : i8
  // CHECK: spirv.INTEL.ControlBarrierArrive <Subgroup> <Subgroup> <None>
  spirv.INTEL.ControlBarrierArrive <Subgroup> <Subgroup> <None>
  // CHECK: %3 = spirv.Variable {cache_control_load_intel = [#spirv.cache_control_load_intel<cache_level = 1, load_cache_control = Streaming>]} : !spirv.ptr<i8, Function>
  %3 = spirv.Variable {cache_control_load_intel = [#spirv.cache_control_load_intel<cache_level = 1, load_cache_control = Streaming>]} : !spirv.ptr<i8, Function>
  // CHECK: return
  return
}

// -----

// A member of a recursive struct spells that struct out.
// CHECK: func.func @next(%arg0: !spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>) -> !spirv.ptr<!spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>, Uniform> {
func.func @next(%arg0: !spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>) -> !spirv.ptr<!spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>, Uniform> {
  // CHECK: %0 = spirv.CompositeExtract %arg0[1 : i32] : !spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>
  %0 = spirv.CompositeExtract %arg0[1 : i32] : !spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>
  // CHECK: return %0 : !spirv.ptr<!spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>, Uniform>
  return %0 : !spirv.ptr<!spirv.struct<list, (f32, !spirv.ptr<!spirv.struct<list>, Uniform>)>, Uniform>
}

// -----

// Specialization constants that are made of others.
// CHECK: spirv.module Logical GLSL450 {
spirv.module Logical GLSL450 {
  // CHECK: spirv.SpecConstant @side = 8 : i32
  spirv.SpecConstant @side = 8 : i32
  // CHECK: spirv.SpecConstantComposite @square (@side, @side) : vector<2xi32>
  spirv.SpecConstantComposite @square (@side, @side) : vector<2xi32>
  // CHECK: spirv.func @twice() -> vector<2xi32> "None" {
  spirv.func @twice() -> vector<2xi32> "None" {
    // CHECK: %0 = spirv.mlir.referenceof @square : vector<2xi32>
    %0 = spirv.mlir.referenceof @square : vector<2xi32>
    // CHECK: %1 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%0, %0) : (vector<2xi32>, vector<2xi32>) -> vector<2xi32>
    %1 = spirv.SpecConstantOperation wraps "spirv.IAdd"(%0, %0) : (vector<2xi32>, vector<2xi32>) -> vector<2xi32>
    // CHECK: spirv.ReturnValue %1 : vector<2xi32>
    spirv.ReturnValue %1 : vector<2xi32>
  }
}
