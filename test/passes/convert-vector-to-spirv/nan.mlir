// The first run is not checked for meaning: with `exact=false`, the result for a NaN is left open.
// RUN: pyopt %s --split-input-file --convert-vector-to-spirv=exact=false --check-semantics=off \
// RUN:   | FileCheck %s --check-prefixes=CHECK,BARE
// RUN: pyopt %s --split-input-file --convert-vector-to-spirv | FileCheck %s --check-prefixes=CHECK,EXACT

// CHECK-LABEL: func.func @maxnumf_skips_nans
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeExtract
//  CHECK-NEXT:   %[[MAX:.+]] = spirv.GL.FMax %[[X]], %[[Y]]
//   BARE-NEXT:   return %[[MAX]]
//  EXACT-NEXT:   %[[X_NAN:.+]] = spirv.IsNan %[[X]]
//  EXACT-NEXT:   %[[SOFAR:.+]] = spirv.Select %[[X_NAN]], %[[Y]], %[[MAX]]
//  EXACT-NEXT:   %[[Y_NAN:.+]] = spirv.IsNan %[[Y]]
//  EXACT-NEXT:   %[[R:.+]] = spirv.Select %[[Y_NAN]], %[[X]], %[[SOFAR]]
//  EXACT-NEXT:   return %[[R]]
func.func @maxnumf_skips_nans(%v: vector<2xf32>) -> f32 {
  %r = vector.reduction <maxnumf>, %v : vector<2xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @maximumf_passes_nans_on
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeExtract
//  CHECK-NEXT:   %[[MAX:.+]] = spirv.GL.FMax %[[X]], %[[Y]]
//   BARE-NEXT:   return %[[MAX]]
//       EXACT:   %[[ZEROS:.+]] = spirv.LogicalAnd
//  EXACT-NEXT:   %[[SUM:.+]] = spirv.FAdd %[[X]], %[[Y]]
//  EXACT-NEXT:   %[[RANKED:.+]] = spirv.Select %[[ZEROS]], %[[SUM]], %[[MAX]]
//  EXACT-NEXT:   %[[X_NAN:.+]] = spirv.IsNan %[[X]]
//  EXACT-NEXT:   %[[SOFAR:.+]] = spirv.Select %[[X_NAN]], %[[X]], %[[RANKED]]
//  EXACT-NEXT:   %[[Y_NAN:.+]] = spirv.IsNan %[[Y]]
//  EXACT-NEXT:   %[[R:.+]] = spirv.Select %[[Y_NAN]], %[[Y]], %[[SOFAR]]
//  EXACT-NEXT:   return %[[R]]
func.func @maximumf_passes_nans_on(%v: vector<2xf32>) -> f32 {
  %r = vector.reduction <maximumf>, %v : vector<2xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @minimumf_without_nans_still_ranks_zeros
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeExtract
//  CHECK-NEXT:   %[[MIN:.+]] = spirv.GL.FMin %[[X]], %[[Y]]
//   BARE-NEXT:   return %[[MIN]]
//       EXACT:   %[[ZEROS:.+]] = spirv.LogicalAnd
//  EXACT-NEXT:   %[[NEGATED:.+]] = spirv.FNegate %[[X]]
//  EXACT-NEXT:   %[[GREATER:.+]] = spirv.FSub %[[NEGATED]], %[[Y]]
//  EXACT-NEXT:   %[[LESSER:.+]] = spirv.FNegate %[[GREATER]]
//  EXACT-NEXT:   %[[R:.+]] = spirv.Select %[[ZEROS]], %[[LESSER]], %[[MIN]]
//  EXACT-NEXT:   return %[[R]]
func.func @minimumf_without_nans_still_ranks_zeros(%v: vector<2xf32>) -> f32 {
  %r = vector.reduction <minimumf>, %v fastmath<nnan> : vector<2xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @opencl_skips_nans_by_itself
//       CHECK:   %[[R:.+]] = spirv.CL.fmax
//  CHECK-NEXT:   return %[[R]]
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func @opencl_skips_nans_by_itself(%v: vector<2xf32>) -> f32 {
    %r = vector.reduction <maxnumf>, %v : vector<2xf32> into f32
    return %r : f32
  }
}
