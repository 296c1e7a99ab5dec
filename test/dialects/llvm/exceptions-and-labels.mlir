// RUN: pyopt %s --split-input-file | FileCheck %s

// CHECK-LABEL: llvm.func @unwinding
//  CHECK-SAME: (%[[ARG0:.+]]: !llvm.ptr) attributes {personality = @unwinding} {
//       CHECK: %[[V0:.+]] = llvm.mlir.zero : !llvm.ptr
//       CHECK: llvm.invoke @unwinding(%[[ARG0]]) to ^bb1 unwind ^bb2 : (!llvm.ptr) -> ()
//       CHECK: ^bb1:
//       CHECK: llvm.blocktag <id = 1>
//       CHECK: %[[V1:.+]] = llvm.blockaddress <function = @unwinding, tag = <id = 1>> : !llvm.ptr
//       CHECK: %[[V2:.+]] = llvm.dso_local_equivalent @unwinding : !llvm.ptr
//       CHECK: ^bb2:
//       CHECK: %[[V3:.+]] = llvm.landingpad cleanup (catch %[[V0]] : !llvm.ptr) : !llvm.struct<(ptr, i32)>
//       CHECK: llvm.resume %[[V3]] : !llvm.struct<(ptr, i32)>
llvm.func @unwinding(%p: !llvm.ptr) attributes {personality = @unwinding} {
  %null = llvm.mlir.zero : !llvm.ptr
  llvm.invoke @unwinding(%p) to ^returned unwind ^thrown : (!llvm.ptr) -> ()
^returned:
  llvm.blocktag <id = 1>
  %label = llvm.blockaddress <function = @unwinding, tag = <id = 1>> : !llvm.ptr
  %local = llvm.dso_local_equivalent @unwinding : !llvm.ptr
  llvm.return
^thrown:
  %exception = llvm.landingpad cleanup (catch %null : !llvm.ptr) : !llvm.struct<(ptr, i32)>
  llvm.resume %exception : !llvm.struct<(ptr, i32)>
}
