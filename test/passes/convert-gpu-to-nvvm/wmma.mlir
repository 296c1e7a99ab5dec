// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm | FileCheck %s

// The address follows the memref's offset and strides. The leading dimension only separates the matrix's rows.
// CHECK-LABEL: llvm.func @load_through_strides
//  CHECK-SAME:     %[[I:arg9]]: i64, %[[J:arg10]]: i64)
//       CHECK:   %[[BASE:.+]] = llvm.extractvalue %[[M:.+]][1]
//       CHECK:   %[[OFFSET:.+]] = llvm.mlir.constant(64 : index) : i64
//       CHECK:   %[[START:.+]] = llvm.getelementptr %[[BASE]][%[[OFFSET]]] : (!llvm.ptr<3>, i64) -> !llvm.ptr<3>, f32
//       CHECK:   %[[PLANE:.+]] = llvm.extractvalue %[[M]][4, 0]
//       CHECK:   %[[PLANES:.+]] = llvm.mul %[[I]], %[[PLANE]]
//       CHECK:   %[[ROW:.+]] = llvm.mlir.constant(32 : index) : i64
//       CHECK:   %[[ROWS:.+]] = llvm.mul %[[I]], %[[ROW]]
//       CHECK:   %[[SUM:.+]] = llvm.add %[[PLANES]], %[[ROWS]]
//       CHECK:   %[[DISTANCE:.+]] = llvm.add %[[SUM]], %[[J]]
//       CHECK:   %[[ADDRESS:.+]] = llvm.getelementptr %[[START]][%[[DISTANCE]]]
//       CHECK:   %[[STRIDE:.+]] = llvm.mlir.constant(96 : index) : i32
//       CHECK:   nvvm.wmma.load %[[ADDRESS]], %[[STRIDE]] {eltype = #nvvm.mma_type<f32>, frag = #nvvm.mma_frag<c>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32}
//  CHECK-SAME:     -> !llvm.struct<(f32, f32, f32, f32, f32, f32, f32, f32)>
!Planes = memref<?x?x32xf32, strided<[?, 32, 1], offset: 64>, #gpu.address_space<workgroup>>
gpu.module @m {
  gpu.func @load_through_strides(%m: !Planes, %i: index, %j: index) -> !gpu.mma_matrix<16x16xf32, "COp"> {
    %c = gpu.subgroup_mma_load_matrix %m[%i, %i, %j] {leadDimension = 96 : index} : !Planes -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.return %c : !gpu.mma_matrix<16x16xf32, "COp">
  }
}

// -----

// CHECK-LABEL: llvm.func @store_transposed
//  CHECK-SAME:     (%[[C:.+]]: !llvm.struct<(f64, f64)>,
//       CHECK:   %[[C0:.+]] = llvm.extractvalue %[[C]][0]
//       CHECK:   %[[C1:.+]] = llvm.extractvalue %[[C]][1]
//       CHECK:   %[[ADDRESS:.+]] = llvm.getelementptr
//       CHECK:   %[[STRIDE:.+]] = llvm.mlir.constant(8 : index) : i32
//       CHECK:   nvvm.wmma.store %[[ADDRESS]], %[[STRIDE]], %[[C0]], %[[C1]] {eltype = #nvvm.mma_type<f64>, k = 4 : i32, layout = #nvvm.mma_layout<col>, m = 8 : i32, n = 8 : i32}
gpu.module @m {
  gpu.func @store_transposed(%c: !gpu.mma_matrix<8x8xf64, "COp">, %m: memref<64xf64>, %i: index) {
    gpu.subgroup_mma_store_matrix %c, %m[%i] {leadDimension = 8 : index, transpose} : !gpu.mma_matrix<8x8xf64, "COp">, memref<64xf64>
    gpu.return
  }
}

// -----

// A load takes the size that its matrix doesn't show from the table of variants.
// CHECK-LABEL: llvm.func @third_size
//       CHECK:   nvvm.wmma.load {{.*}}<f16>, frag = #nvvm.mma_frag<a>, k = 16 : i32, layout = #nvvm.mma_layout<col>, m = 32 : i32, n = 8 : i32}
//       CHECK:   nvvm.wmma.load {{.*}}<u8>, frag = #nvvm.mma_frag<b>, k = 16 : i32, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 32 : i32}
//  CHECK-SAME:     -> !llvm.struct<(i32, i32, i32, i32)>
//       CHECK:   nvvm.wmma.load {{.*}}<tf32>, frag = #nvvm.mma_frag<b>, k = 8 : i32, layout = #nvvm.mma_layout<row>, m = 16 : i32, n = 16 : i32}
//       CHECK:   nvvm.wmma.load {{.*}}<f64>, frag = #nvvm.mma_frag<a>, k = 4 : i32, layout = #nvvm.mma_layout<row>, m = 8 : i32, n = 8 : i32} : (!llvm.ptr) -> f64
!Halves = !gpu.mma_matrix<32x16xf16, "AOp">
!Bytes = !gpu.mma_matrix<16x32xui8, "BOp">
!Singles = !gpu.mma_matrix<8x16xf32, "BOp">
!Doubles = !gpu.mma_matrix<8x4xf64, "AOp">
gpu.module @m {
  gpu.func @third_size(%h: memref<?xf16>, %b: memref<?xi8>, %s: memref<?xf32>, %d: memref<?xf64>, %i: index) -> (!Halves, !Bytes, !Singles, !Doubles) {
    %0 = gpu.subgroup_mma_load_matrix %h[%i] {leadDimension = 32 : index, transpose} : memref<?xf16> -> !Halves
    %1 = gpu.subgroup_mma_load_matrix %b[%i] {leadDimension = 32 : index} : memref<?xi8> -> !Bytes
    %2 = gpu.subgroup_mma_load_matrix %s[%i] {leadDimension = 32 : index} : memref<?xf32> -> !Singles
    %3 = gpu.subgroup_mma_load_matrix %d[%i] {leadDimension = 32 : index} : memref<?xf64> -> !Doubles
    gpu.return %0, %1, %2, %3 : !Halves, !Bytes, !Singles, !Doubles
  }
}

// -----

// CHECK-LABEL: llvm.func @halves_into_singles
// CHECK-COUNT-8: llvm.extractvalue %arg0
// CHECK-COUNT-8: llvm.extractvalue %arg1
// CHECK-COUNT-8: llvm.extractvalue %arg2
//       CHECK:   nvvm.wmma.mma {{.*}} {eltypeA = #nvvm.mma_type<f16>, eltypeB = #nvvm.mma_type<f32>, k = 16 : i32, layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, m = 8 : i32, n = 32 : i32}
!A = !gpu.mma_matrix<8x16xf16, "AOp">
!B = !gpu.mma_matrix<16x32xf16, "BOp">
!C = !gpu.mma_matrix<8x32xf32, "COp">
gpu.module @m {
  gpu.func @halves_into_singles(%a: !A, %b: !B, %c: !C) -> !C {
    %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !A, !B -> !C
    gpu.return %d : !C
  }
}

// -----

// CHECK-LABEL: llvm.func @singles_multiply_as_tf32
//  CHECK-SAME:     (%{{.+}}: !llvm.struct<(i32, i32, i32, i32)>, %{{.+}}: !llvm.struct<(i32, i32, i32, i32)>,
//       CHECK:   nvvm.wmma.mma {{.*}} {eltypeA = #nvvm.mma_type<tf32>, eltypeB = #nvvm.mma_type<f32>, k = 8 : i32,
!A = !gpu.mma_matrix<16x8xf32, "AOp">
!B = !gpu.mma_matrix<8x16xf32, "BOp">
!C = !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @m {
  gpu.func @singles_multiply_as_tf32(%a: !A, %b: !B, %c: !C) -> !C {
    %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
    gpu.return %d : !C
  }
}

// -----

// CHECK-LABEL: llvm.func @doubles_need_no_struct
//  CHECK-SAME:     (%[[A:.+]]: f64, %[[B:.+]]: f64, %[[C:.+]]: !llvm.struct<(f64, f64)>)
//       CHECK:   %[[C0:.+]] = llvm.extractvalue %[[C]][0]
//       CHECK:   %[[C1:.+]] = llvm.extractvalue %[[C]][1]
//       CHECK:   nvvm.wmma.mma %[[A]], %[[B]], %[[C0]], %[[C1]] {eltypeA = #nvvm.mma_type<f64>
!A = !gpu.mma_matrix<8x4xf64, "AOp">
!B = !gpu.mma_matrix<4x8xf64, "BOp">
!C = !gpu.mma_matrix<8x8xf64, "COp">
gpu.module @m {
  gpu.func @doubles_need_no_struct(%a: !A, %b: !B, %c: !C) -> !C {
    %d = gpu.subgroup_mma_compute %a, %b, %c : !A, !B -> !C
    gpu.return %d : !C
  }
}

// -----

// A loop that is not lowered yet keeps its types, behind casts.
// CHECK-LABEL: llvm.func @inside_a_loop
//       CHECK:   scf.for {{.*}} iter_args(%[[CARRIED:.+]] = %{{.+}}) -> (!gpu.mma_matrix<8x8xf64, "COp">)
//       CHECK:     builtin.unrealized_conversion_cast %[[CARRIED]] : !gpu.mma_matrix<8x8xf64, "COp"> to !llvm.struct<(f64, f64)>
//       CHECK:     llvm.fmul
!C = !gpu.mma_matrix<8x8xf64, "COp">
gpu.module @m {
  gpu.func @inside_a_loop(%c: !C, %from: index, %to: index, %step: index) -> !C {
    %power = scf.for %i = %from to %to step %step iter_args(%carried = %c) -> !C {
      %square = gpu.subgroup_mma_elementwise mulf %carried, %carried : (!C, !C) -> !C
      scf.yield %square : !C
    }
    gpu.return %power : !C
  }
}
