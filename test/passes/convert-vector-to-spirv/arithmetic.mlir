// RUN: pyopt %s --split-input-file --convert-vector-to-spirv | FileCheck %s

// Each module's own environment decides.
// CHECK-LABEL: func.func @fma_in_a_shader
//  CHECK-SAME:   (%[[A:.+]]: vector<2xf32>, %[[B:.+]]: vector<2xf32>)
//  CHECK-NEXT:   spirv.GL.Fma %[[A]], %[[B]], %[[A]] : vector<2xf32>
// CHECK-LABEL: func.func @fma_in_a_kernel
//  CHECK-NEXT:   spirv.CL.fma
func.func @fma_in_a_shader(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<2xf32> {
  %r = vector.fma %a, %b, %a : vector<2xf32>
  return %r : vector<2xf32>
}
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func @fma_in_a_kernel(%a: vector<2xf32>) -> vector<2xf32> {
    %r = vector.fma %a, %a, %a : vector<2xf32>
    return %r : vector<2xf32>
  }
}

// -----

// CHECK-LABEL: func.func @both_instruction_sets
//       CHECK:   spirv.CL.u_min
//       CHECK:   spirv.GL.FMin
module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Kernel], []>, #spirv.resource_limits<>>
} {
  func.func @both_instruction_sets(%a: vector<2xi32>, %b: vector<2xf32>) -> (i32, f32) {
    %r = vector.reduction <minui>, %a : vector<2xi32> into i32
    %s = vector.reduction <minnumf>, %b fastmath<nnan> : vector<2xf32> into f32
    return %r, %s : i32, f32
  }
}

// -----

// CHECK-LABEL: func.func @sum_of_products
//  CHECK-SAME:   (%[[A:.+]]: vector<4xf32>, %[[B:.+]]: vector<4xf32>, %[[ACC:.+]]: f32)
//       CHECK:   %[[DOT:.+]] = spirv.Dot %[[A]], %[[B]] : vector<4xf32> -> f32
//  CHECK-NEXT:   spirv.FAdd %[[ACC]], %[[DOT]]
func.func @sum_of_products(%a: vector<4xf32>, %b: vector<4xf32>, %acc: f32) -> f32 {
  %products = arith.mulf %a, %b fastmath<contract> : vector<4xf32>
  %r = vector.reduction <add>, %products, %acc fastmath<reassoc> : vector<4xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @product_without_contract_is_rounded
//  CHECK-NEXT:   %[[V:.+]] = arith.mulf
//  CHECK-NEXT:   %[[ONES:.+]] = spirv.Constant dense<1.000000e+00> : vector<3xf32>
//  CHECK-NEXT:   spirv.Dot %[[V]], %[[ONES]]
func.func @product_without_contract_is_rounded(%v: vector<3xf32>) -> f32 {
  %squares = arith.mulf %v, %v : vector<3xf32>
  %r = vector.reduction <add>, %squares fastmath<reassoc> : vector<3xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @sum_without_reassoc_keeps_its_order
//  CHECK-SAME:   (%[[V:.+]]: vector<2xf32>, %[[ACC:.+]]: f32)
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract %[[V]][0 : i32]
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeExtract %[[V]][1 : i32]
//  CHECK-NEXT:   %[[SOFAR:.+]] = spirv.FAdd %[[ACC]], %[[X]] {no_contraction}
//  CHECK-NEXT:   %[[R:.+]] = spirv.FAdd %[[SOFAR]], %[[Y]] {no_contraction}
//  CHECK-NEXT:   return %[[R]]
func.func @sum_without_reassoc_keeps_its_order(%v: vector<2xf32>, %acc: f32) -> f32 {
  %r = vector.reduction <add>, %v, %acc : vector<2xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @sum_of_one_lane
//  CHECK-SAME:   , %[[ACC:.+]]: f32)
//  CHECK-NEXT:   %[[X:.+]] = builtin.unrealized_conversion_cast
//  CHECK-NEXT:   spirv.FAdd %[[ACC]], %[[X]]
func.func @sum_of_one_lane(%v: vector<1xf32>, %acc: f32) -> f32 {
  %r = vector.reduction <add>, %v, %acc : vector<1xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @accumulator_comes_last
//  CHECK-SAME:   (%[[V:.+]]: vector<2xi32>, %[[ACC:.+]]: i32)
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract %[[V]][0 : i32]
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeExtract %[[V]][1 : i32]
//  CHECK-NEXT:   %[[LANES:.+]] = spirv.IMul %[[X]], %[[Y]]
//  CHECK-NEXT:   %[[R:.+]] = spirv.IMul %[[LANES]], %[[ACC]]
//  CHECK-NEXT:   return %[[R]]
func.func @accumulator_comes_last(%v: vector<2xi32>, %acc: i32) -> i32 {
  %r = vector.reduction <mul>, %v, %acc : vector<2xi32> into i32
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @other_kinds
//       CHECK:   %[[ADD:.+]] = spirv.IAdd
//       CHECK:   %[[AND:.+]] = spirv.BitwiseAnd
//       CHECK:   %[[OR:.+]] = spirv.BitwiseOr
//       CHECK:   %[[XOR:.+]] = spirv.BitwiseXor
//       CHECK:   %[[MINS:.+]] = spirv.GL.SMin
//       CHECK:   %[[MAXS:.+]] = spirv.GL.SMax
//       CHECK:   %[[MINU:.+]] = spirv.GL.UMin
//       CHECK:   %[[MAXU:.+]] = spirv.GL.UMax
//       CHECK:   %[[MUL:.+]] = spirv.FMul
//       CHECK:   return %[[ADD]], %[[AND]], %[[OR]], %[[XOR]], %[[MINS]], %[[MAXS]], %[[MINU]], %[[MAXU]], %[[MUL]]
func.func @other_kinds(%v: vector<2xi32>, %w: vector<2xf32>) -> (i32, i32, i32, i32, i32, i32, i32, i32, f32) {
  %add = vector.reduction <add>, %v : vector<2xi32> into i32
  %and = vector.reduction <and>, %v : vector<2xi32> into i32
  %or = vector.reduction <or>, %v : vector<2xi32> into i32
  %xor = vector.reduction <xor>, %v : vector<2xi32> into i32
  %mins = vector.reduction <minsi>, %v : vector<2xi32> into i32
  %maxs = vector.reduction <maxsi>, %v : vector<2xi32> into i32
  %minu = vector.reduction <minui>, %v : vector<2xi32> into i32
  %maxu = vector.reduction <maxui>, %v : vector<2xi32> into i32
  %mul = vector.reduction <mul>, %w : vector<2xf32> into f32
  return %add, %and, %or, %xor, %mins, %maxs, %minu, %maxu, %mul : i32, i32, i32, i32, i32, i32, i32, i32, f32
}

// -----

// CHECK-LABEL: func.func @booleans
//  CHECK-SAME:   (%[[V:.+]]: vector<2xi1>, %[[ACC:.+]]: i1)
//       CHECK:   %[[ALL:.+]] = spirv.LogicalAnd
//  CHECK-NEXT:   %[[AND:.+]] = spirv.LogicalAnd %[[ALL]], %[[ACC]]
//       CHECK:   %[[ANY:.+]] = spirv.LogicalOr
//       CHECK:   %[[ODD:.+]] = spirv.LogicalNotEqual
//  CHECK-NEXT:   return %[[AND]], %[[ANY]], %[[ODD]]
func.func @booleans(%v: vector<2xi1>, %acc: i1) -> (i1, i1, i1) {
  %and = vector.reduction <and>, %v, %acc : vector<2xi1> into i1
  %least = vector.reduction <minsi>, %v : vector<2xi1> into i1
  %sum = vector.reduction <add>, %v : vector<2xi1> into i1
  return %and, %least, %sum : i1, i1, i1
}
