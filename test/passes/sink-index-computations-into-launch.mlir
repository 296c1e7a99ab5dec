// RUN: pyopt %s --gpu-launch-sink-index-computations | FileCheck %s

// CHECK-LABEL: func.func @constant
//       CHECK:   gpu.launch
//       CHECK:     %[[AT:.+]] = arith.constant 3 : index
//       CHECK:     memref.store %arg1, %arg0[%[[AT]]]
func.func @constant(%data: memref<4xi32>, %x: i32) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %x, %data[%c3] : memref<4xi32>
    gpu.terminator
  }
  return
}
