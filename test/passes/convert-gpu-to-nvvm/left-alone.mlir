// RUN: pyopt %s --convert-gpu-to-nvvm --explain 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WHY < %t

// An op outside the gpu dialect that can't be lowered stays, and --explain says why.

gpu.module @m {
  // CHECK-LABEL: llvm.func @floats
  //       CHECK:   arith.truncf %arg0 : f32 to f8E5M2
  //       CHECK:   math.fpowi
  //       CHECK:   math.exp %arg2 : f80
  // WHY: LLVM can't compute with 'f8E5M2'
  // WHY: libdevice takes only exponents of type i32
  // WHY: libdevice has no functions on 'f80', but on f16, bf16, f32 and f64
  gpu.func @floats(%x: f32, %n: i64, %long: f80) -> (f8E5M2, f32, f80) {
    %0 = arith.truncf %x : f32 to f8E5M2
    %1 = math.fpowi %x, %n : f32, i64
    %2 = math.exp %long : f80
    gpu.return %0, %1, %2 : f8E5M2, f32, f80
  }

  // CHECK-LABEL: llvm.func @memrefs
  //       CHECK:   builtin.unrealized_conversion_cast {{.*}} to memref<?xf80>
  //       CHECK:   vector.load
  // WHY: a vector packs elements of 'f80', but a memref pads them
  // WHY: the result's sizes and strides must be static
  // WHY: 'memref<4xf32, strided<[2]>>' must have the default layout
  gpu.func @memrefs(%bits: memref<?xf80>, %m: memref<?x4xf32>, %i: index)
      -> (vector<8xf80>, memref<?xf32>, memref<4xf32, strided<[2]>>) {
    %0 = vector.load %bits[%i] : memref<?xf80>, vector<8xf80>
    %1 = memref.collapse_shape %m [[0, 1]] : memref<?x4xf32> into memref<?xf32>
    %2 = memref.alloca() : memref<4xf32, strided<[2]>>
    gpu.return %0, %1, %2 : vector<8xf80>, memref<?xf32>, memref<4xf32, strided<[2]>>
  }

  // CHECK-LABEL: llvm.func @no_numbers
  //       CHECK:   arith.constant dense<1.000000e+00> : memref<4xf32>
  //       CHECK:   vector.load
  // WHY: it is a memref; put its elements in a memref.global
  // WHY: the elements must be numbers, but are '!llvm.ptr'
  gpu.func @no_numbers(%pointers: memref<4x!llvm.ptr>, %i: index) -> (memref<4xf32>, vector<2x!llvm.ptr>) {
    %0 = arith.constant dense<1.0> : memref<4xf32>
    %1 = vector.load %pointers[%i] : memref<4x!llvm.ptr>, vector<2x!llvm.ptr>
    gpu.return %0, %1 : memref<4xf32>, vector<2x!llvm.ptr>
  }

  // CHECK-LABEL: llvm.func @vast_product
  //       CHECK:   arith.mului_extended
  // WHY: the whole product has 20000000 bits, which no integer type holds
  gpu.func @vast_product(%x: i10000000) -> i10000000 {
    %low, %high = arith.mului_extended %x, %x : i10000000
    gpu.return %high : i10000000
  }

  // CHECK-LABEL: llvm.func @name_is_taken
  //       CHECK:   math.tanh
  // WHY: it needs @__nv_tanhf as a function of type '!llvm.func<f32 (f32)>', but the module has something else there
  llvm.func @__nv_tanhf(i32)
  gpu.func @name_is_taken(%x: f32) -> f32 {
    %0 = math.tanh %x : f32
    gpu.return %0 : f32
  }

  // CHECK-LABEL: llvm.func @assertion_in_a_region
  //       CHECK:   cf.assert
  // WHY: it must stand directly in a function; run --convert-scf-to-cf first
  gpu.func @assertion_in_a_region(%checked: i1, %holds: i1) {
    scf.if %checked {
      cf.assert %holds, "no"
    }
    gpu.return
  }
}
