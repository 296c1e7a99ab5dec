// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK: llvm.mlir.global internal constant @text("abc") {addr_space = 0 : i32}
// CHECK: llvm.mlir.global private thread_local unnamed_addr @computed() {addr_space = 3 : i32} : i32 {
// CHECK: llvm.func @variadic(!llvm.struct<"pair", packed (ptr<1>, array<2 x f32>)>, ...)
llvm.mlir.global internal constant @text("abc")
llvm.mlir.global private thread_local unnamed_addr @computed() {addr_space = 3 : i32} : i32 {
  %zero = llvm.mlir.zero : i32
  llvm.return %zero : i32
}
llvm.func @variadic(!llvm.struct<"pair", packed (ptr<1>, array<2 x f32>)>, ...)

// CHECK-LABEL: llvm.func internal @flags
//  CHECK-NEXT:   llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
//  CHECK-NEXT:   llvm.udiv exact %arg0, %arg0 : i32
//  CHECK-NEXT:   llvm.or disjoint %arg0, %arg0 : i32
//  CHECK-NEXT:   llvm.zext nneg %arg0 : i32 to i64
//  CHECK-NEXT:   llvm.fcmp "_true" %arg1, %arg1 {fastmathFlags = #llvm.fastmath<fast>} : f32
//  CHECK-NEXT:   llvm.intr.sqrt(%arg1) : (f32) -> f32
llvm.func internal @flags(%n: i32, %x: f32) {
  %0 = llvm.add %n, %n overflow<nuw, nsw> : i32
  %1 = llvm.udiv exact %n, %n : i32
  %2 = llvm.or disjoint %n, %n : i32
  %3 = llvm.zext nneg %n : i32 to i64
  %4 = llvm.fcmp "_true" %x, %x {fastmathFlags = #llvm.fastmath<fast>} : f32
  %5 = llvm.intr.sqrt(%x) : (f32) -> f32
  llvm.return
}

// CHECK-LABEL: llvm.func @memory
//  CHECK-NEXT:   %[[SLOT:.+]] = llvm.alloca %arg0 x !llvm.struct<(i32, f32)> {alignment = 8 : i64} : (i32) -> !llvm.ptr
//  CHECK-NEXT:   %[[FIELD:.+]] = llvm.getelementptr inbounds|nuw %[[SLOT]][%arg0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
//  CHECK-NEXT:   %[[X:.+]] = llvm.load volatile %[[FIELD]] : !llvm.ptr -> f32
//  CHECK-NEXT:   llvm.store %[[X]], %[[FIELD]] atomic syncscope("block") release {alignment = 4 : i64} : f32, !llvm.ptr
//  CHECK-NEXT:   %[[SELF:.+]] = llvm.mlir.addressof @memory : !llvm.ptr
//  CHECK-NEXT:   llvm.call %[[SELF]](%arg0) : !llvm.ptr, (i32) -> ()
llvm.func @memory(%n: i32) {
  %slot = llvm.alloca %n x !llvm.struct<(i32, f32)> {alignment = 8} : (i32) -> !llvm.ptr
  %field = llvm.getelementptr inbounds|nuw %slot[%n, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  %x = llvm.load volatile %field : !llvm.ptr -> f32
  llvm.store %x, %field atomic syncscope("block") release {alignment = 4} : f32, !llvm.ptr
  %self = llvm.mlir.addressof @memory : !llvm.ptr
  llvm.call %self(%n) : !llvm.ptr, (i32) -> ()
  llvm.unreachable
}

// CHECK-LABEL: llvm.func @members
//  CHECK-NEXT:   %[[V:.+]] = llvm.extractvalue %arg0[1, 0] : !llvm.struct<(i32, array<2 x vector<2xf32>>)>
//  CHECK-NEXT:   %[[SWAPPED:.+]] = llvm.shufflevector %[[V]], %[[V]] [1, -1] : vector<2xf32>
//  CHECK-NEXT:   llvm.insertvalue %[[SWAPPED]], %arg0[1, 1]
//  CHECK-NEXT:   llvm.switch %arg1 : i8, ^bb1 [
//  CHECK-NEXT:     3: ^bb1
llvm.func @members(%s: !llvm.struct<(i32, array<2 x vector<2xf32>>)>, %flag: i8) {
  %v = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x vector<2xf32>>)>
  %swapped = llvm.shufflevector %v, %v [1, -1] : vector<2xf32>
  %changed = llvm.insertvalue %swapped, %s[1, 1] : !llvm.struct<(i32, array<2 x vector<2xf32>>)>
  llvm.switch %flag : i8, ^done [3: ^done]
^done:
  llvm.return
}
