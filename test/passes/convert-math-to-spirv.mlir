// RUN: pyopt %s --split-input-file --convert-math-to-spirv --check-semantics | FileCheck %s --check-prefixes=CHECK,EXACT
// RUN: pyopt %s --split-input-file --convert-math-to-spirv=exact=false --check-semantics=off \
// RUN:   | FileCheck %s --check-prefixes=CHECK,SHORT

// CHECK-LABEL: func @shader
//   EXACT-NOT:   spirv.GL.Tanh
//       SHORT:   spirv.GL.Tanh
//   CHECK-NOT:   math.
//       CHECK:   return
func.func @shader(%x: f32, %y: f32, %n: i32) -> (f32, f32, f32, i32, i1) {
  %tanh = math.tanh %x : f32
  %round = math.round %x : f32
  %signed = math.copysign %x, %y : f32
  %zeros = math.ctlz %n : i32
  %is_nan = math.isnan %x : f32
  return %tanh, %round, %signed, %zeros, %is_nan : f32, f32, f32, i32, i1
}

// -----

// CHECK-LABEL: func @opencl
//       CHECK:   spirv.CL.sin %{{.+}} : f32
//       CHECK:   spirv.CL.pow %{{.+}}, %{{.+}} : f32
//       CHECK:   spirv.CL.exp
//       EXACT:   spirv.Select
//   SHORT-NOT:   spirv.Select
//       CHECK:   return
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func @opencl(%x: f32, %y: f32) -> (f32, f32, f32) {
    %sin = math.sin %x : f32
    %power = math.powf %x, %y : f32
    %small = math.expm1 %x : f32
    return %sin, %power, %small : f32, f32, f32
  }
}
