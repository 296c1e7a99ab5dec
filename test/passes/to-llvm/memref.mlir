// RUN: pyopt %s --split-input-file --finalize-memref-to-llvm | FileCheck %s
// RUN: pyopt %s --split-input-file --finalize-memref-to-llvm='use-aligned-alloc use-generic-functions' \
// RUN:   | FileCheck %s --check-prefix=ALIGNED

//   CHECK-LABEL: func.func @heap
//         CHECK:   %[[ALLOCATED:.+]] = llvm.call @malloc
//         CHECK:   llvm.urem
//         CHECK:   %[[START:.+]] = llvm.inttoptr
//         CHECK:   llvm.insertvalue %[[ALLOCATED]], %{{.+}}[0]
//         CHECK:   llvm.insertvalue %[[START]], %{{.+}}[1]
//         CHECK:   %[[FREED:.+]] = llvm.extractvalue %{{.+}}[0]
//         CHECK:   llvm.call @free(%[[FREED]])
// ALIGNED-LABEL: func.func @heap
//       ALIGNED:   llvm.urem
//       ALIGNED:   llvm.call @_mlir_memref_to_llvm_aligned_alloc
//       ALIGNED:   llvm.call @_mlir_memref_to_llvm_free
func.func @heap(%x: f32) -> f32 {
  %c2 = arith.constant 2 : index
  %m = memref.alloc() {alignment = 64} : memref<3xf32>
  memref.store %x, %m[%c2] : memref<3xf32>
  %0 = memref.load %m[%c2] : memref<3xf32>
  memref.dealloc %m : memref<3xf32>
  return %0 : f32
}

// -----

// A load assumes a vector's own alignment, so the buffer gets that even if the op asks for less.
// CHECK-LABEL: func.func @wide_vectors
//       CHECK:   llvm.alloca %{{.+}} x vector<16xf32> {alignment = 64 : i64}
func.func @wide_vectors() {
  %0 = memref.alloca() {alignment = 8} : memref<2xvector<16xf32>>
  return
}

// -----

// CHECK-LABEL: func.func @copies
//       CHECK:   "llvm.intr.memcpy"
//       CHECK:   %[[TOP:.+]] = llvm.intr.stacksave
//       CHECK:   llvm.call @memrefCopy
//  CHECK-NEXT:   llvm.intr.stackrestore %[[TOP]]
func.func @copies(%a: memref<1x3xi32>, %row: memref<1x3xi32, strided<[8, 1], offset: 2>>,
                  %spaced: memref<1x3xi32, strided<[8, 2]>>) {
  memref.copy %a, %row : memref<1x3xi32> to memref<1x3xi32, strided<[8, 1], offset: 2>>
  memref.copy %a, %spaced : memref<1x3xi32> to memref<1x3xi32, strided<[8, 2]>>
  return
}

// -----

// LLVM has no atomic product, and exchanges only integers.
// CHECK-LABEL: func.func @atomic_product
//       CHECK: ^bb1(%[[BITS:.+]]: i32):
//       CHECK:   %[[OLD:.+]] = llvm.bitcast %[[BITS]] : i32 to f32
//       CHECK:   llvm.fmul %[[OLD]], %arg1
//       CHECK:   llvm.cmpxchg %{{.+}}, %[[BITS]]
//       CHECK:   llvm.cond_br %{{.+}}, ^bb2, ^bb1
func.func @atomic_product(%m: memref<f32>, %x: f32) -> f32 {
  %0 = memref.atomic_rmw mulf %x, %m[] : (f32, memref<f32>) -> f32
  return %0 : f32
}

// -----

// CHECK-LABEL: func.func @scope
//       CHECK:   %[[TOP:.+]] = llvm.intr.stacksave
//       CHECK:   llvm.alloca
//       CHECK:   %[[X:.+]] = llvm.load
//  CHECK-NEXT:   llvm.intr.stackrestore %[[TOP]]
//       CHECK:   return %[[X]]
func.func @scope(%x: f32) -> f32 {
  %0 = memref.alloca_scope -> f32 {
    %m = memref.alloca() : memref<f32>
    memref.store %x, %m[] : memref<f32>
    %1 = memref.load %m[] : memref<f32>
    memref.alloca_scope.return %1 : f32
  }
  return %0 : f32
}

// -----

// The slot for the sizes is made once, and not in the loop.
// CHECK-LABEL: func.func @dimension_in_a_loop
//       CHECK:   %[[SLOT:.+]] = llvm.alloca
//       CHECK: ^bb1:
//       CHECK:   llvm.getelementptr %[[SLOT]][0,
func.func @dimension_in_a_loop(%m: memref<?x?xf32>, %dim: index) -> index {
  cf.br ^loop
^loop:
  %size = memref.dim %m, %dim : memref<?x?xf32>
  %again = arith.cmpi slt, %size, %size : index
  cf.cond_br %again, ^loop, ^exit
^exit:
  return %size : index
}

// -----

// CHECK-LABEL: func.func @promises
//       CHECK:   llvm.intr.assume %{{.+}} ["align"(%{{.+}}, %{{.+}} : !llvm.ptr, i64)] : i1
//       CHECK:   memref.subview
func.func @promises(%m: memref<4xf32>) -> memref<2xf32, strided<[1]>> {
  %0 = memref.assume_alignment %m, 4 : memref<4xf32>
  %1 = memref.subview %0[0] [2] [1] : memref<4xf32> to memref<2xf32, strided<[1]>>
  return %1 : memref<2xf32, strided<[1]>>
}
