// RUN: pyopt %s 2>&1 | FileCheck %s
// RUN: pyopt %s --edition=22 | FileCheck %s --check-prefix=NEW

// CHECK-NOT: warning
// CHECK: #spv.target_env<#spv.vce<v1.3, [Shader], []>, SwiftShader:CPU, {max_compute_workgroup_invocations = 128 : i32, max_compute_workgroup_size = dense<[8, 8, 4]> : vector<3xi32>}>
//   NEW: #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, SwiftShader:CPU, #spirv.resource_limits<max_compute_workgroup_size = [8 : i32, 8 : i32, 4 : i32]>>
module attributes {
  spv.target_env = #spv.target_env<#spv.vce<v1.3, [Shader], []>, SwiftShader:CPU,
    {max_compute_workgroup_invocations = 128 : i32, max_compute_workgroup_size = dense<[8, 8, 4]> : vector<3xi32>}>
} {
  func @kernel(%p: !spv.ptr<!spv.array<4 x f32>, Function>, %i: i32, %x: f32) {
    // CHECK: spv.ControlBarrier Workgroup, Workgroup, "AcquireRelease|WorkgroupMemory"
    //   NEW: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    spv.ControlBarrier Workgroup, Workgroup, "AcquireRelease|WorkgroupMemory"
    // CHECK: spv.AccessChain %{{.+}}[%{{.+}}] : !spv.ptr<!spv.array<4 x f32>, Function>, i32
    //   NEW: spirv.AccessChain {{.*}}, i32 -> !spirv.ptr<f32, Function>
    %at = spv.AccessChain %p[%i] : !spv.ptr<!spv.array<4 x f32>, Function>, i32
    // CHECK-NOT: ->
    // CHECK: %[[V:.+]] = spv.CompositeConstruct %arg2, %arg2 : vector<2xf32>
    //   NEW: spirv.CompositeConstruct {{.*}} : (f32, f32) -> vector<2xf32>
    %v = spv.CompositeConstruct %x, %x : vector<2xf32>
    // CHECK: spv.VectorShuffle [1 : i32, 2 : i32] %[[V]] : vector<2xf32>, %[[V]] : vector<2xf32> -> vector<2xf32>
    //   NEW: spirv.VectorShuffle {{.*}} : vector<2xf32>, vector<2xf32> -> vector<2xf32>
    %w = spv.VectorShuffle [1 : i32, 2 : i32] %v : vector<2xf32>, %v : vector<2xf32> -> vector<2xf32>
    // CHECK: spv.GLSL.Exp
    //   NEW: spirv.GL.Exp
    %e = spv.GLSL.Exp %x : f32
    return
  }
}
