// RUN: pyopt %s --split-input-file --convert-vector-to-spirv=exact=false | FileCheck %s --check-prefixes=CHECK,CAST
// RUN: pyopt %s --split-input-file --convert-vector-to-spirv | FileCheck %s --check-prefixes=CHECK,EXACT

!buffer = memref<2x4xf32, strided<[8, 1], offset: 3>, #spirv.storage_class<StorageBuffer>>

// CHECK-LABEL: func.func @load_with_strides
//  CHECK-SAME:   (%[[M:[^:]+]]: {{.*}}, %[[I:[^:]+]]: index, %[[J:[^:]+]]: index)
//   CHECK-DAG:   %[[BASE:.+]] = builtin.unrealized_conversion_cast %[[M]] {{.*}} to !spirv.ptr<!spirv.struct<(!spirv.array<19 x f32, stride=4> [0])>, StorageBuffer>
//   CHECK-DAG:   %[[ROW:.+]] = builtin.unrealized_conversion_cast %[[I]] :
//   CHECK-DAG:   %[[COLUMN:.+]] = builtin.unrealized_conversion_cast %[[J]] :
//       CHECK:   %[[MEMBER:.+]] = spirv.Constant 0 : i32
//  CHECK-NEXT:   %[[OFFSET:.+]] = spirv.Constant 3 : i32
//  CHECK-NEXT:   %[[STRIDE:.+]] = spirv.Constant 8 : i32
//  CHECK-NEXT:   %[[SKIPPED:.+]] = spirv.IMul %[[ROW]], %[[STRIDE]]
//  CHECK-NEXT:   %[[START:.+]] = spirv.IAdd %[[SKIPPED]], %[[OFFSET]]
//       CHECK:   %[[AT:.+]] = spirv.IAdd %[[COLUMN]], %[[START]]
//  CHECK-NEXT:   %[[FIRST:.+]] = spirv.AccessChain %[[BASE]][%[[MEMBER]], %[[AT]]]
//   CAST-NEXT:   %[[ALL:.+]] = spirv.Bitcast %[[FIRST]] : {{.*}} to !spirv.ptr<vector<2xf32>, StorageBuffer>
//   CAST-NEXT:   %[[R:.+]] = spirv.Load "StorageBuffer" %[[ALL]] ["Aligned", 8] : vector<2xf32>
//  EXACT-NEXT:   %[[X:.+]] = spirv.Load "StorageBuffer" %[[FIRST]] : f32
//  EXACT-NEXT:   %[[ONE:.+]] = spirv.Constant 1 : i32
//  EXACT-NEXT:   %[[FURTHER:.+]] = spirv.IAdd %[[AT]], %[[ONE]]
//  EXACT-NEXT:   %[[SECOND:.+]] = spirv.AccessChain %[[BASE]][%[[MEMBER]], %[[FURTHER]]]
//  EXACT-NEXT:   %[[Y:.+]] = spirv.Load "StorageBuffer" %[[SECOND]] : f32
//  EXACT-NEXT:   %[[R:.+]] = spirv.CompositeConstruct %[[X]], %[[Y]]
//  CHECK-NEXT:   return %[[R]]
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @load_with_strides(%m: !buffer, %i: index, %j: index) -> vector<2xf32> {
    %r = vector.load %m[%i, %j] {alignment = 8} : !buffer, vector<2xf32>
    return %r : vector<2xf32>
  }
}

// -----

!shared = memref<?xi32, #spirv.storage_class<Workgroup>>

// CHECK-LABEL: func.func @store_to_a_dynamic_shape
//  CHECK-SAME:   , %[[V:[^:]+]]: vector<2xi32>)
//       CHECK:   to !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, Workgroup>
//        CAST:   %[[ALL:.+]] = spirv.Bitcast
//   CAST-NEXT:   spirv.Store "Workgroup" %[[ALL]], %[[V]] : vector<2xi32>
//       EXACT:   %[[X:.+]] = spirv.CompositeExtract %[[V]][0 : i32]
//  EXACT-NEXT:   %[[Y:.+]] = spirv.CompositeExtract %[[V]][1 : i32]
//  EXACT-NEXT:   %[[FIRST:.+]] = spirv.AccessChain
//  EXACT-NEXT:   spirv.Store "Workgroup" %[[FIRST]], %[[X]] : i32
//       EXACT:   %[[SECOND:.+]] = spirv.AccessChain
//  EXACT-NEXT:   spirv.Store "Workgroup" %[[SECOND]], %[[Y]] : i32
func.func @store_to_a_dynamic_shape(%m: !shared, %i: index, %v: vector<2xi32>) {
  vector.store %v, %m[%i] : !shared, vector<2xi32>
  return
}

// -----

!vectors = memref<8xvector<4xf32>, #spirv.storage_class<Workgroup>>

// CHECK-LABEL: func.func @memref_of_vectors_needs_no_cast
//       CHECK:   %[[FROM:.+]] = spirv.AccessChain
//  CHECK-NEXT:   %[[V:.+]] = spirv.Load "Workgroup" %[[FROM]] : vector<4xf32>
//       CHECK:   %[[TO:.+]] = spirv.AccessChain
//  CHECK-NEXT:   spirv.Store "Workgroup" %[[TO]], %[[V]] : vector<4xf32>
func.func @memref_of_vectors_needs_no_cast(%m: !vectors, %i: index, %j: index) {
  %v = vector.load %m[%i] : !vectors, vector<4xf32>
  vector.store %v, %m[%j] : !vectors, vector<4xf32>
  return
}

// -----

!global = memref<?xf32, #spirv.storage_class<CrossWorkgroup>>

// CHECK-LABEL: func.func @opencl_has_bare_pointers
//       CHECK:   %[[BASE:.+]] = builtin.unrealized_conversion_cast {{.*}} to !spirv.ptr<f32, CrossWorkgroup>
//       CHECK:   %[[AT:.+]] = spirv.PtrAccessChain %[[BASE]][
//  CHECK-NEXT:   spirv.Load "CrossWorkgroup" %[[AT]] : f32
module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>
} {
  func.func @opencl_has_bare_pointers(%m: !global, %i: index) -> vector<1xf32> {
    %r = vector.load %m[%i] : !global, vector<1xf32>
    return %r : vector<1xf32>
  }
}

// -----

!global = memref<?xf32, #spirv.storage_class<CrossWorkgroup>>

// CHECK-LABEL: func.func @opencl_may_cast_a_pointer
//       CHECK:   %[[ALL:.+]] = spirv.Bitcast
//   CAST-NEXT:   spirv.Load "CrossWorkgroup" %[[ALL]] : vector<4xf32>
//  EXACT-NEXT:   spirv.Load "CrossWorkgroup" %[[ALL]] ["Aligned", 4] : vector<4xf32>
module attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>
} {
  func.func @opencl_may_cast_a_pointer(%m: !global, %i: index) -> vector<4xf32> {
    %r = vector.load %m[%i] : !global, vector<4xf32>
    return %r : vector<4xf32>
  }
}
