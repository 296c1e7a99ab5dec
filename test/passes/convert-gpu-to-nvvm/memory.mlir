// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm | FileCheck %s

// CHECK-LABEL: llvm.func @elements
//       CHECK:   %[[FROM:.+]] = llvm.getelementptr inbounds|nuw %{{.+}}[%arg5]
//       CHECK:   %[[X:.+]] = llvm.load %[[FROM]] : !llvm.ptr -> f32
//       CHECK:   %[[TARGET:.+]] = llvm.getelementptr %{{.+}}[%arg5]
//       CHECK:   %[[OLD:.+]] = llvm.atomicrmw fadd %[[TARGET]], %[[X]] acq_rel
//       CHECK:   llvm.store %[[OLD]]
gpu.module @m {
  gpu.func @elements(%m: memref<?xf32>, %i: index) {
    %x = memref.load %m[%i] : memref<?xf32>
    %old = memref.atomic_rmw addf %x, %m[%i] : (f32, memref<?xf32>) -> f32
    memref.store %old, %m[%i] : memref<?xf32>
    gpu.return
  }
}

// -----

// A step backward would wrap as an unsigned number, so it is not marked `nuw`.
// CHECK-LABEL: llvm.func @negative_stride
//       CHECK:   %[[STRIDE:.+]] = llvm.mlir.constant(-1 : index)
//       CHECK:   %[[DISTANCE:.+]] = llvm.mul %arg5, %[[STRIDE]] overflow<nsw> : i64
//       CHECK:   llvm.getelementptr inbounds %{{.+}}[%[[DISTANCE]]]
gpu.module @m {
  gpu.func @negative_stride(%m: memref<4xf32, strided<[-1], offset: 3>>, %i: index) -> f32 {
    %x = memref.load %m[%i] : memref<4xf32, strided<[-1], offset: 3>>
    gpu.return %x : f32
  }
}

// -----

// CHECK-LABEL: llvm.func @vectors_are_aligned_as_elements
//       CHECK:   %[[V:.+]] = llvm.load %{{.+}} {alignment = 2 : i64} : !llvm.ptr -> vector<8xf16>
//       CHECK:   llvm.store %[[V]], %{{.+}} {alignment = 16 : i64}
gpu.module @m {
  gpu.func @vectors_are_aligned_as_elements(%m: memref<?xf16>, %i: index, %j: index) {
    %v = vector.load %m[%i] : memref<?xf16>, vector<8xf16>
    vector.store %v, %m[%j] {alignment = 16} : memref<?xf16>, vector<8xf16>
    gpu.return
  }
}

// -----

// CHECK-LABEL: llvm.func @dynamic_alloca
//       CHECK:   %[[THREE:.+]] = llvm.mlir.constant(3 : index)
//       CHECK:   %[[ONE:.+]] = llvm.mlir.constant(1 : index)
//       CHECK:   %[[COUNT:.+]] = llvm.mul %arg0, %[[THREE]]
//       CHECK:   llvm.alloca %[[COUNT]] x f32 {alignment = 8 : i64}
//       CHECK:   llvm.insertvalue %[[THREE]], %{{.+}}[3, 0]
//       CHECK:   llvm.insertvalue %arg0, %{{.+}}[3, 1]
//       CHECK:   llvm.insertvalue %arg0, %{{.+}}[4, 0]
//       CHECK:   llvm.insertvalue %[[ONE]], %{{.+}}[4, 1]
gpu.module @m {
  gpu.func @dynamic_alloca(%n: index) -> memref<3x?xf32> {
    %m = memref.alloca(%n) {alignment = 8} : memref<3x?xf32>
    gpu.return %m : memref<3x?xf32>
  }
}

// -----

//       CHECK: llvm.mlir.global private @tile() {addr_space = 3 : i32} : !llvm.array<4 x array<8 x f32>> {
//  CHECK-NEXT:   llvm.mlir.undef
//       CHECK: llvm.mlir.global external constant @table(dense<[1, 2]> : tensor<2xi64>)
//       CHECK: llvm.mlir.global external @counter(5 : i32)
//       CHECK: llvm.mlir.global external @elsewhere()
// CHECK-LABEL: llvm.func @globals
//       CHECK:   %[[ARRAY:.+]] = llvm.mlir.addressof @tile : !llvm.ptr<3>
//       CHECK:   %[[START:.+]] = llvm.getelementptr %[[ARRAY]][0, 0, 0]
//       CHECK:   llvm.insertvalue %[[START]], %{{.+}}[1]
gpu.module @m {
  memref.global "private" @tile : memref<4x8xf32, 3> = uninitialized
  memref.global constant @table : memref<2xindex> = dense<[1, 2]>
  memref.global @counter : memref<i32> = dense<5>
  memref.global "private" @elsewhere : memref<2xi32>
  gpu.func @globals() -> memref<4x8xf32, 3> {
    %tile = memref.get_global @tile : memref<4x8xf32, 3>
    gpu.return %tile : memref<4x8xf32, 3>
  }
}

// -----

// CHECK-LABEL: llvm.func @subview_drops_a_dimension
//       CHECK:   %[[ROW:.+]] = llvm.mlir.constant(32 : index)
//       CHECK:   %[[ROWS:.+]] = llvm.mul %arg7, %[[ROW]]
//       CHECK:   %[[FIVE:.+]] = llvm.mlir.constant(5 : index)
//       CHECK:   %[[OFFSET:.+]] = llvm.add %[[ROWS]], %[[FIVE]]
//       CHECK:   llvm.insertvalue %[[OFFSET]], %{{.+}}[2]
//       CHECK:   llvm.insertvalue %arg8, %{{.+}}[3, 0]
//       CHECK:   %[[STRIDE:.+]] = llvm.mlir.constant(2 : index)
//       CHECK:   llvm.insertvalue %[[STRIDE]], %{{.+}}[4, 0]
!Row = memref<?xf32, strided<[2], offset: ?>>
gpu.module @m {
  gpu.func @subview_drops_a_dimension(%m: memref<8x32xf32>, %i: index, %n: index) -> !Row {
    %row = memref.subview %m[%i, 5] [1, %n] [1, 2] : memref<8x32xf32> to !Row
    gpu.return %row : !Row
  }
}

// -----

// CHECK-LABEL: llvm.func @dimension_chosen_at_run_time
//       CHECK:   %[[SLOT:.+]] = llvm.alloca {{.*}} x !llvm.array<2 x i64>
//       CHECK:   %[[PLACE:.+]] = llvm.getelementptr %[[SLOT]][0, %arg7]
//       CHECK:   llvm.load %[[PLACE]]
gpu.module @m {
  gpu.func @dimension_chosen_at_run_time(%m: memref<?x4xf32>, %dim: index) -> index {
    %size = memref.dim %m, %dim : memref<?x4xf32>
    gpu.return %size : index
  }
}

// -----

// CHECK-LABEL: llvm.func @chain_of_views
//       CHECK:   %[[START:.+]] = llvm.getelementptr %{{.+}}[%arg5] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, i8
//       CHECK:   llvm.insertvalue %[[START]], %{{.+}}[1] : !llvm.struct<(ptr<3>, ptr<3>, i64, array<1 x i64>
//       CHECK:   llvm.insertvalue {{.*}}[4, 1] : !llvm.struct<(ptr<3>, ptr<3>, i64, array<2 x i64>
// CHECK-COUNT-2: llvm.addrspacecast {{.*}} : !llvm.ptr<3> to !llvm.ptr
//       CHECK:   llvm.insertvalue %arg5, %{{.+}}[2] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>
//       CHECK:   %[[TAIL:.+]] = llvm.insertvalue {{.*}}[4, 0]
//  CHECK-NEXT:   llvm.return %[[TAIL]]
gpu.module @m {
  gpu.func @chain_of_views(%bytes: memref<256xi8, 3>, %shift: index) -> memref<?xf32, strided<[1], offset: ?>> {
    %flat = memref.view %bytes[%shift][] : memref<256xi8, 3> to memref<32xf32, 3>
    %tile = memref.expand_shape %flat [[0, 1]] output_shape [4, 8] : memref<32xf32, 3> into memref<4x8xf32, 3>
    %generic = memref.memory_space_cast %tile : memref<4x8xf32, 3> to memref<4x8xf32>
    %aligned = memref.assume_alignment %generic, 16 : memref<4x8xf32>
    %tail = memref.reinterpret_cast %aligned to offset: [%shift], sizes: [4], strides: [1]
        : memref<4x8xf32> to memref<4xf32, strided<[1], offset: ?>>
    %any = memref.cast %tail : memref<4xf32, strided<[1], offset: ?>> to memref<?xf32, strided<[1], offset: ?>>
    gpu.return %any : memref<?xf32, strided<[1], offset: ?>>
  }
}

// -----

// An element has 3 bytes, but an alignment must be a power of two.
// CHECK-LABEL: llvm.func @odd_elements
//       CHECK:   llvm.load %{{.+}} {alignment = 4 : i64} : !llvm.ptr -> vector<4xi24>
gpu.module @m {
  gpu.func @odd_elements(%rows: memref<2xvector<4xi24>>, %i: index) -> vector<4xi24> {
    %0 = vector.load %rows[%i] : memref<2xvector<4xi24>>, vector<4xi24>
    gpu.return %0 : vector<4xi24>
  }
}
