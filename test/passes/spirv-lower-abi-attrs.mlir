// RUN: pyopt %s --split-input-file --spirv-lower-abi-attrs --verify-diagnostics | FileCheck %s

// Pushed scalars share a block, each aligned to its size. Any other scalar has a buffer.
// CHECK-LABEL: spirv.module @arguments
//       CHECK:   spirv.GlobalVariable @k_arg_0 bind(0, 4) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
//       CHECK:   spirv.GlobalVariable @k_arg_2 bind(1, 2) : !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
//       CHECK:   spirv.GlobalVariable @k_push_constants : !spirv.ptr<!spirv.struct<(i8 [0], f64 [8])>, PushConstant>
//       CHECK:   spirv.func @k() "None" {
//       CHECK:     %[[LOADED:.+]] = spirv.Load "PushConstant" %{{.+}} : f64
//       CHECK:     spirv.FNegate %[[LOADED]]
//       CHECK:   spirv.EntryPoint "GLCompute" @k, @id{{$}}
//       CHECK:   spirv.ExecutionMode @k "LocalSize", 8, 4, 1
spirv.module @arguments Logical GLSL450 {
  spirv.GlobalVariable @id built_in("WorkgroupId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.GlobalVariable @unused built_in("NumWorkgroups") : !spirv.ptr<vector<3xi32>, Input>
  spirv.func @k(
      %a: !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 4)>},
      %b: i8 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), PushConstant>},
      %c: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 2), StorageBuffer>},
      %d: f64 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3), PushConstant>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1]>} {
    %id = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi32>, Input>
    %negated = spirv.FNegate %d : f64
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 {
  // expected-error @below {{has no spirv.interface_var_abi on argument #0}}
  spirv.func @k(%a: f32) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}

// -----

// OpenCL passes arguments as they are.
// CHECK-LABEL: spirv.module Physical32 OpenCL
//       CHECK:   spirv.func @k(%{{.+}}: f32) "None" {
//       CHECK:   spirv.EntryPoint "Kernel" @k
spirv.module Physical32 OpenCL {
  spirv.func @k(%a: f32) "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    spirv.Return
  }
}
