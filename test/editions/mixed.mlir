// RUN: pyopt %s 2>&1 | FileCheck %s

// CHECK: mixed.mlir:8:10: warning: the file mixes editions of MLIR: this spelling ended on 2021-10-13
// CHECK: mixed.mlir:7:1: note: this spelling began on 2022-03-16
// CHECK: func.func @double
// CHECK: arith.addf
func.func @double(%x: f32) -> f32 {
  %sum = addf %x, %x : f32
  return %sum : f32
}
