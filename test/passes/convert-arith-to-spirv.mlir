// RUN: pyopt %s --split-input-file --verify-diagnostics --convert-arith-to-spirv --check-semantics | FileCheck %s

// CHECK-LABEL: func @wide
//       CHECK:   spirv.IAdd %{{.+}}, %{{.+}} : vector<2xi32>
//       CHECK:   spirv.FMul %{{.+}}, %{{.+}} : f32
//       CHECK:   spirv.FUnordLessThan
//       CHECK:   spirv.Select
//   CHECK-NOT:   arith.
func.func @wide(%v: vector<2xi32>, %x: f32, %y: f32) -> (vector<2xi32>, f32) {
  %sum = arith.addi %v, %v : vector<2xi32>
  %product = arith.mulf %x, %y : f32
  %is_less = arith.cmpf ult, %x, %y : f32
  %chosen = arith.select %is_less, %product, %x : f32
  return %sum, %chosen : vector<2xi32>, f32
}

// The check covers the least integer, NaN and the two zeros.
// CHECK-LABEL: func @edges
//   CHECK-NOT:   arith.
//       CHECK:   return
func.func @edges(%a: i32, %b: i32, %x: f32, %y: f32, %c: i1) -> (i32, i32, f32, f32, f32, i1) {
  %remainder = arith.remsi %a, %b : i32
  %quotient = arith.floordivsi %a, %b : i32
  %most = arith.maximumf %x, %y : f32
  %least = arith.minnumf %x, %y : f32
  %minus = arith.sitofp %c : i1 to f32
  %odd = arith.trunci %a : i32 to i1
  return %remainder, %quotient, %most, %least, %minus, %odd : i32, i32, f32, f32, f32, i1
}

// -----

// The target has no i8. The high bits of its i32 are cleared or filled where they matter.
// CHECK-LABEL: func @narrow
//       CHECK:   spirv.IMul %{{.+}}, %{{.+}} : i32
//       CHECK:   spirv.BitwiseAnd
//       CHECK:   spirv.UDiv
//       CHECK:   spirv.ShiftRightArithmetic
//       CHECK:   spirv.SLessThan
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @narrow(%a: i8, %b: i8) -> (i8, i1, i32) {
    %product = arith.muli %a, %b : i8
    %quotient = arith.divui %product, %b : i8
    %is_less = arith.cmpi slt, %product, %a : i8
    %wide = arith.extsi %product : i8 to i32
    return %quotient, %is_less, %wide : i8, i1, i32
  }
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @would_round_differently(%x: f16) -> f16 {
    // expected-error @below {{failed to legalize operation 'arith.addf'}}
    // expected-note @below {{the target lacks 'f16'}}
    %sum = arith.addf %x, %x : f16
    return %sum : f16
  }
}

// -----

// CHECK-LABEL: func @rounded_once
//       CHECK:   spirv.FConvert %{{.+}} : f64 to f32
//       CHECK:   spirv.FConvert %{{.+}} : f32 to f16
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16, Float64], []>, #spirv.resource_limits<>>} {
  func.func @rounded_once(%x: f64) -> f16 {
    %half = arith.truncf %x : f64 to f16
    return %half : f16
  }

  // The checker's inputs include the least number and -1.
  // CHECK-LABEL: func @remainder
  //       CHECK:   spirv.Select
  //       CHECK:   spirv.SDiv
  func.func @remainder(%a: i32, %b: i32) -> i32 {
    %remainder = arith.remsi %a, %b : i32
    return %remainder : i32
  }
}
