// RUN: pyopt %s --map-memref-spirv-storage-class --convert-memref-to-spirv --check-semantics \
// RUN:   | FileCheck %s

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader],
    [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {

// The two buffers may be one.
// CHECK-LABEL: func @strided
//       CHECK:   spirv.Constant 8 : i32
//       CHECK:   %[[FROM:.+]] = spirv.AccessChain
//       CHECK:   %[[X:.+]] = spirv.Load "StorageBuffer" %[[FROM]] : f32
//       CHECK:   spirv.Store "StorageBuffer" %{{.+}}, %[[X]] : f32
func.func @strided(%a: memref<3x4xf32, strided<[8, 1], offset: 2>>, %b: memref<4xf32>, %i: index) {
  %x = memref.load %a[%i, %i] : memref<3x4xf32, strided<[8, 1], offset: 2>>
  memref.store %x, %b[%i] : memref<4xf32>
  return
}

// CHECK-LABEL: func @atomic
//       CHECK:   spirv.AtomicSMax <Device> <AcquireRelease|UniformMemory>
func.func @atomic(%a: memref<4xi32>, %x: i32, %i: index) -> i32 {
  %old = memref.atomic_rmw maxs %x, %a[%i] : (i32, memref<4xi32>) -> i32
  return %old : i32
}

// CHECK-LABEL: func @on_the_stack
//       CHECK:   spirv.Variable : !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32>)>, Function>
func.func @on_the_stack(%x: f32, %i: index) -> f32 {
  %own = memref.alloca() : memref<2xf32, 6>
  memref.store %x, %own[%i] : memref<2xf32, 6>
  %y = memref.load %own[%i] : memref<2xf32, 6>
  return %y : f32
}

// The target has no i8, so four share a word. A store must leave the other three to other threads.
// CHECK-LABEL: func @packed
//       CHECK:   spirv.Load "StorageBuffer" %{{.+}} : i32
//       CHECK:   spirv.AtomicAnd <Device>
//  CHECK-NEXT:   spirv.AtomicOr <Device>
func.func @packed(%a: memref<8xi8>, %i: index, %j: index) -> i8 {
  %x = memref.load %a[%i] : memref<8xi8>
  memref.store %x, %a[%j] : memref<8xi8>
  return %x : i8
}

}
