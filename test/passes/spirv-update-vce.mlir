// RUN: pyopt %s --split-input-file --spirv-update-vce --verify-diagnostics | FileCheck %s

// CHECK: spirv.module @storage Logical GLSL450 requires #spirv.vce<v1.0, [Shader, StorageBuffer8BitAccess, Float64],
// CHECK-SAME: [SPV_KHR_8bit_storage, SPV_KHR_storage_buffer_storage_class]>
spirv.module @storage Logical GLSL450 {
  spirv.GlobalVariable @bytes bind(0, 0) : !spirv.ptr<!spirv.struct<(i8 [0])>, StorageBuffer>
  spirv.func @f(%x: f64) "None" {
    spirv.Return
  }
}

// -----

// A capability brings the version that it needs.
// CHECK: spirv.module @version Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniform], []>
spirv.module @version Logical GLSL450 {
  spirv.func @f() "None" {
    %first = spirv.GroupNonUniformElect <Subgroup> : i1
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450
    attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  // expected-error @below {{requires Int64, which the target environment lacks}}
  spirv.func @f(%x: i64) "None" {
    spirv.Return
  }
}
