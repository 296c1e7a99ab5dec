// RUN: %python -c "import numpy; numpy.save('%t.npy', numpy.float32([1, 2])); numpy.save('%t.i.npy', [1, 2])"
// RUN: pyopt-run %s --input -2.5 --input %t.npy --save %t.saved | FileCheck %s
// RUN: pyopt-run %s --input 0 --input %t.saved/arg1.npy | FileCheck %s --check-prefix=SAVED
// RUN: not pyopt-run %s --input 1 --input %t.i.npy 2>&1 | FileCheck %s --check-prefix=DTYPE

// CHECK: result0: f32 = 1.0
// SAVED: result0: f32 = -2.5
// DTYPE: argument 1 is 'memref<?xf32>': it needs the dtype float32, but '{{.*}}' has int64
func.func @exchange(%new: f32, %data: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %old = memref.load %data[%c0] : memref<?xf32>
  memref.store %new, %data[%c0] : memref<?xf32>
  return %old : f32
}
