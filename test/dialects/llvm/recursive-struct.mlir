// RUN: pyopt %s | FileCheck %s

// With typed pointers, a struct names itself.
// CHECK: llvm.func @next(!llvm.struct<"node", (i32, ptr<struct<"node">>)>)
llvm.func @next(!llvm.struct<"node", (i32, ptr<struct<"node">>)>)
