// RUN: pyopt %s --split-input-file --convert-vector-to-spirv --explain --verify-diagnostics | FileCheck %s

// A refusal leaves nothing behind: no cast, and no op of a half-done pattern.
// CHECK-NOT: unrealized_conversion_cast
// CHECK-NOT: = spirv.{{[A-Z]}}

func.func @types(%a: vector<2x2xf32>, %b: vector<5xf32>, %c: vector<8xf32>, %d: vector<2xf64>, %e: vector<2xi7>) {
  // expected-remark @+2 {{'vector.fma' was not converted}}
  // expected-note @+1 {{pattern 'fma': SPIR-V has no 'vector<2x2xf32>': its vectors have one dimension}}
  %0 = vector.fma %a, %a, %a : vector<2x2xf32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{its vectors have 2, 3, 4, 8 or 16 lanes}}
  %1 = vector.fma %b, %b, %b : vector<5xf32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the target lacks Vector16, for 'vector<8xf32>'}}
  %2 = vector.fma %c, %c, %c : vector<8xf32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the target lacks Float64, for 'f64'}}
  %3 = vector.fma %d, %d, %d : vector<2xf64>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{SPIR-V has no 'i7'}}
  %4 = vector.extract %e[0] : i7 from vector<2xi7>
  return
}

// -----

func.func @casts(%a: vector<2xf32>, %b: vector<2xf16>, %c: vector<4xf32>) {
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the converted types 'vector<2xf32>' and 'vector<4xi32>' differ in size}}
  %0 = vector.bitcast %a : vector<2xf32> to vector<4xi16>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the target holds 'f16' as 'f32', which has other bits}}
  %1 = vector.bitcast %b : vector<2xf16> to vector<2xi16>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{SPIR-V has no 'vector<2x2xf32>'}}
  %2 = vector.shape_cast %c : vector<4xf32> to vector<2x2xf32>
  return
}

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [], []>, #spirv.resource_limits<>>} {
  func.func @no_instruction_set(%v: vector<2xf32>) {
    // expected-remark @+2 {{was not converted}}
    // expected-note @+1 {{the target lacks Kernel and Shader}}
    %0 = vector.fma %v, %v, %v : vector<2xf32>
    return
  }
}

// -----

func.func @each_pattern_has_its_say(%v: vector<2xi8>) {
  // expected-remark @+3 {{was not converted}}
  // expected-note @+2 {{pattern 'regrouped_sum': it is no sum of floats with the flag reassoc}}
  // expected-note @+1 {{pattern 'reduction': the target lacks 'i8', and 'i32' would give other results}}
  %0 = vector.reduction <maxui>, %v : vector<2xi8> into i8
  return
}

// -----

module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [BFloat16TypeKHR], [SPV_KHR_bfloat16]>, #spirv.resource_limits<>>
} {
  func.func @no_arithmetic_on_bf16(%v: vector<2xbf16>) {
    // expected-remark @+3 {{was not converted}}
    // expected-note @+2 {{it gives 'spirv.Dot', which is not legal: the target lacks BFloat16DotProductKHR}}
    // expected-note @+1 {{it gives 'spirv.FAdd', which is not legal: it can't take operands of the types (bf16, bf16)}}
    %0 = vector.reduction <add>, %v fastmath<reassoc> : vector<2xbf16> into bf16
    return
  }
}

// -----

!buffer = memref<8xf32, #spirv.storage_class<StorageBuffer>>
!moved = memref<8xf32, strided<[1], offset: ?>, #spirv.storage_class<Workgroup>>
!bytes = memref<8xi8, #spirv.storage_class<Workgroup>>
!shared = memref<8xf32, #spirv.storage_class<Workgroup>>

func.func @memory(%plain: memref<8xf32>, %buffer: !buffer, %moved: !moved, %bytes: !bytes, %shared: !shared, %i: index) {
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the memory space of 'memref<8xf32>' is no #spirv.storage_class}}
  %0 = vector.load %plain[%i] : memref<8xf32>, vector<4xf32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{it gives 'spirv.AccessChain', which is not legal: the target lacks SPV_KHR_storage_buffer_storage_class}}
  %1 = vector.load %buffer[%i] : !buffer, vector<4xf32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the offset or a stride of}}
  vector.store %1, %moved[%i] : !moved, vector<4xf32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the target packs 'i8' into 'i32' in this memory}}
  %2 = vector.load %bytes[%i] : !bytes, vector<4xi8>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the alignment 4294967296 is too large}}
  %3 = vector.load %shared[%i] {alignment = 4294967296} : !shared, vector<1xf32>
  return
}

// -----

!halves = memref<8xf16, #spirv.storage_class<StorageBuffer>>

module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []>, #spirv.resource_limits<>>
} {
  func.func @storage_without_arithmetic(%m: !halves, %i: index) {
    // expected-remark @+2 {{was not converted}}
    // expected-note @+1 {{the target stores 'f16', but computes in 'f32'}}
    %0 = vector.load %m[%i] : !halves, vector<4xf16>
    return
  }
}

// -----

// CHECK-LABEL: func.func @masked
//  CHECK-NEXT:   vector.mask {{.*}} vector.reduction <add>
func.func @masked(%v: vector<2xi32>, %mask: vector<2xi1>) -> i32 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<2xi32> into i32 } : vector<2xi1> -> i32
  return %r : i32
}

// -----

!huge = memref<4294967296xf32, #spirv.storage_class<Workgroup>>
func.func @too_long_for_an_array(%m: !huge, %i: index) {
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{has too many elements for a SPIR-V array}}
  %0 = vector.load %m[%i] : !huge, vector<4xf32>
  return
}
