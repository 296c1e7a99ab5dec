// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: llvm.func @extract_of_insert
//  CHECK-SAME: (%[[ARG0:[a-z0-9]+]]: i32, %[[ARG1:[a-z0-9]+]]: i32) -> i32 {
//       CHECK: llvm.return %[[ARG0]] : i32
llvm.func @extract_of_insert(%x: i32, %y: i32) -> i32 {
  %0 = llvm.mlir.poison : !llvm.struct<(i32, i32)>
  %1 = llvm.insertvalue %x, %0[0] : !llvm.struct<(i32, i32)>
  %2 = llvm.insertvalue %y, %1[1] : !llvm.struct<(i32, i32)>
  %3 = llvm.extractvalue %2[0] : !llvm.struct<(i32, i32)>
  llvm.return %3 : i32
}

// -----

// CHECK-LABEL: llvm.func @extract_of_extract
//  CHECK-SAME: (%[[ARG0:.+]]: !llvm.array<2 x array<3 x i32>>) -> i32 {
//       CHECK: %[[V0:.+]] = llvm.extractvalue %[[ARG0]][1, 2] : !llvm.array<2 x array<3 x i32>>
//       CHECK: llvm.return %[[V0]] : i32
llvm.func @extract_of_extract(%nested: !llvm.array<2 x array<3 x i32>>) -> i32 {
  %0 = llvm.extractvalue %nested[1] : !llvm.array<2 x array<3 x i32>>
  %1 = llvm.extractvalue %0[2] : !llvm.array<3 x i32>
  llvm.return %1 : i32
}

// -----

// CHECK-LABEL: llvm.func @extract_of_constant
//  CHECK-SAME: () -> i32 {
//       CHECK: %[[V0:.+]] = llvm.mlir.constant(2 : i32) : i32
//       CHECK: llvm.return %[[V0]] : i32
llvm.func @extract_of_constant() -> i32 {
  %0 = llvm.mlir.constant([1 : i16, 2 : i32]) : !llvm.struct<(i16, i32)>
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i16, i32)>
  llvm.return %1 : i32
}

// -----

// CHECK-LABEL: llvm.func @extract_of_poison
//  CHECK-SAME: () -> i32 {
//       CHECK: %[[V0:.+]] = llvm.mlir.poison : i32
//       CHECK: llvm.return %[[V0]] : i32
llvm.func @extract_of_poison() -> i32 {
  %0 = llvm.mlir.poison : !llvm.struct<(i16, i32)>
  %1 = llvm.extractvalue %0[1] : !llvm.struct<(i16, i32)>
  llvm.return %1 : i32
}

// -----

// CHECK-LABEL: llvm.func @chain_of_casts
//  CHECK-SAME: (%[[ARG0:.+]]: i32) -> vector<2xi16> {
//       CHECK: %[[V0:.+]] = llvm.bitcast %[[ARG0]] : i32 to vector<2xi16>
//       CHECK: llvm.return %[[V0]] : vector<2xi16>
llvm.func @chain_of_casts(%x: i32) -> vector<2xi16> {
  %0 = llvm.bitcast %x : i32 to f32
  %1 = llvm.bitcast %0 : f32 to vector<2xi16>
  llvm.return %1 : vector<2xi16>
}

// -----

// CHECK-LABEL: llvm.func @constant_steps
//  CHECK-SAME: (%[[ARG0:.+]]: !llvm.ptr) -> !llvm.ptr {
//       CHECK: %[[V0:.+]] = llvm.getelementptr %[[ARG0]][4] : (!llvm.ptr) -> !llvm.ptr, f32
//       CHECK: llvm.return %[[V0]] : !llvm.ptr
llvm.func @constant_steps(%p: !llvm.ptr) -> !llvm.ptr {
  %c0 = llvm.mlir.constant(0 : index) : i64
  %c4 = llvm.mlir.constant(4 : index) : i64
  %0 = llvm.getelementptr %p[%c0] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %1 = llvm.getelementptr %0[%c4] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.return %1 : !llvm.ptr
}

// -----

// CHECK-LABEL: llvm.func @constant_bits
//  CHECK-SAME: () -> i32 {
//       CHECK: %[[V0:.+]] = llvm.mlir.constant(65535 : i32) : i32
//       CHECK: llvm.return %[[V0]] : i32
llvm.func @constant_bits() -> i32 {
  %byte = llvm.mlir.constant(-1 : i8) : i8
  %c8 = llvm.mlir.constant(8 : i32) : i32
  %0 = llvm.zext %byte : i8 to i32
  %1 = llvm.shl %0, %c8 : i32
  %2 = llvm.or %0, %1 : i32
  llvm.return %2 : i32
}

// -----

// CHECK-LABEL: llvm.func @slot_is_not_null
//  CHECK-SAME: (%[[ARG0:.+]]: i32) -> i1 {
//       CHECK: %[[V0:.+]] = llvm.mlir.constant(true) : i1
//       CHECK: llvm.return %[[V0]] : i1
llvm.func @slot_is_not_null(%n: i32) -> i1 {
  %null = llvm.mlir.zero : !llvm.ptr
  %slot = llvm.alloca %n x i32 : (i32) -> !llvm.ptr
  %0 = llvm.icmp "ne" %null, %slot : !llvm.ptr
  llvm.return %0 : i1
}

// -----

// CHECK-LABEL: llvm.func @shuffle_of_one_lane
//  CHECK-SAME: (%[[ARG0:[a-z0-9]+]]: vector<1xf32>, %[[ARG1:[a-z0-9]+]]: vector<1xf32>) -> vector<1xf32> {
//       CHECK: llvm.return %[[ARG0]] : vector<1xf32>
llvm.func @shuffle_of_one_lane(%a: vector<1xf32>, %b: vector<1xf32>) -> vector<1xf32> {
  %0 = llvm.shufflevector %a, %b [0] : vector<1xf32>
  llvm.return %0 : vector<1xf32>
}

// -----

// Directly in a module, inserts may feed each other. None of them sets the member.
// CHECK-LABEL: module @ring_of_inserts
//       CHECK:   llvm.extractvalue %{{.+}}[1]
module @ring_of_inserts {
  %true = llvm.mlir.constant(true) : i1
  %a = llvm.insertvalue %true, %b[0] : !llvm.array<2 x i1>
  %b = llvm.insertvalue %true, %a[0] : !llvm.array<2 x i1>
  %member = llvm.extractvalue %a[1] : !llvm.array<2 x i1>
  llvm.intr.assume %member : i1
}

// -----

// CHECK-LABEL: llvm.func @member_of_an_inserted_struct
//  CHECK-SAME:     %[[INNER:[a-z0-9]+]]: !llvm.struct<(i8, i32)>
//       CHECK:   %[[MEMBER:.+]] = llvm.extractvalue %[[INNER]][1]
//       CHECK:   llvm.return %[[MEMBER]]
llvm.func @member_of_an_inserted_struct(%inner: !llvm.struct<(i8, i32)>) -> i32 {
  %0 = llvm.mlir.undef : !llvm.array<2 x struct<(i8, i32)>>
  %1 = llvm.insertvalue %inner, %0[0] : !llvm.array<2 x struct<(i8, i32)>>
  %2 = llvm.extractvalue %1[0, 1] : !llvm.array<2 x struct<(i8, i32)>>
  llvm.return %2 : i32
}

// -----

// The arrays are nested otherwise than the constant's dimensions.
// CHECK-LABEL: llvm.func @element_of_a_constant
//       CHECK:   %[[FOUR:.+]] = llvm.mlir.constant(4 : i32)
//       CHECK:   llvm.return %[[FOUR]]
llvm.func @element_of_a_constant() -> i32 {
  %0 = llvm.mlir.constant(dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>) : !llvm.array<3 x array<2 x i32>>
  %1 = llvm.extractvalue %0[1, 1] : !llvm.array<3 x array<2 x i32>>
  llvm.return %1 : i32
}

// -----

// CHECK-LABEL: llvm.func @elements_of_a_sparse_constant
//   CHECK-DAG:   %[[LISTED:.+]] = llvm.mlir.constant(7 : i32)
//   CHECK-DAG:   %[[OTHER:.+]] = llvm.mlir.constant(0 : i32)
//       CHECK:   llvm.sub %[[LISTED]], %[[OTHER]]
llvm.func @elements_of_a_sparse_constant() -> i32 {
  %0 = llvm.mlir.constant(sparse<[[1, 0]], [7]> : tensor<2x2xi32>) : !llvm.array<2 x array<2 x i32>>
  %1 = llvm.extractvalue %0[1, 0] : !llvm.array<2 x array<2 x i32>>
  %2 = llvm.extractvalue %0[0, 1] : !llvm.array<2 x array<2 x i32>>
  %3 = llvm.sub %1, %2 : i32
  llvm.return %3 : i32
}
