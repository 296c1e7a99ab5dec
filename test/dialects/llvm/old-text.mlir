// RUN: pyopt %s | FileCheck %s

// CHECK-LABEL: llvm.func @typed_pointers(%arg0: !llvm.ptr<f32>, %arg1: i32, %arg2: !llvm.struct<(vector<2xf32>)>)
//  CHECK-NEXT:   llvm.mlir.null : !llvm.ptr<f32, 3>
//  CHECK-NEXT:   %[[NEXT:.+]] = llvm.getelementptr %arg0[%arg1] : (!llvm.ptr<f32>, i32) -> !llvm.ptr<f32>
//  CHECK-NEXT:   %[[X:.+]] = llvm.load %[[NEXT]] : !llvm.ptr<f32>
//  CHECK-NEXT:   llvm.store %[[X]], %arg0 : !llvm.ptr<f32>
//  CHECK-NEXT:   llvm.atomicrmw fadd %arg0, %[[X]] acq_rel : f32
//  CHECK-NEXT:   %[[V:.+]] = llvm.extractvalue %arg2[0 : i32]
//  CHECK-NEXT:   llvm.shufflevector %[[V]], %[[V]] [0 : i32, 3 : i32] : vector<2xf32>, vector<2xf32>
//  CHECK-NEXT:   llvm.switch %arg1, ^bb1 [
llvm.func @typed_pointers(%p: !llvm.ptr<f32>, %n: i32, %s: !llvm.struct<(vector<2xf32>)>) {
  %null = llvm.mlir.null : !llvm.ptr<f32, 3>
  %next = llvm.getelementptr %p[%n] : (!llvm.ptr<f32>, i32) -> !llvm.ptr<f32>
  %x = llvm.load %next : !llvm.ptr<f32>
  llvm.store %x, %p : !llvm.ptr<f32>
  %old = llvm.atomicrmw fadd %p, %x acq_rel : f32
  %v = llvm.extractvalue %s[0 : i32] : !llvm.struct<(vector<2xf32>)>
  %ends = llvm.shufflevector %v, %v [0 : i32, 3 : i32] : vector<2xf32>, vector<2xf32>
  llvm.switch %n, ^done [1: ^done]
^done:
  llvm.return
}
