// RUN: pyopt %s --split-input-file --iree-linalg-ext-to-loops | FileCheck %s

// CHECK-LABEL: func.func @reverse_columns
//       CHECK:   scf.for %[[I:.+]] = %c0 to %c3
//       CHECK:     scf.for %[[J:.+]] = %c0 to %c8
//       CHECK:       %[[MIRRORED:.+]] = arith.subi %c7, %[[J]]
//       CHECK:       %[[ELEMENT:.+]] = memref.load %arg0[%[[I]], %[[J]]]
//       CHECK:       memref.store %[[ELEMENT]], %arg1[%[[I]], %[[MIRRORED]]]
func.func @reverse_columns(%in: memref<3x8xf32>, %out: memref<3x8xf32>) {
  linalg_ext.reverse dimensions(dense<1> : tensor<1xi64>) ins(%in : memref<3x8xf32>) outs(%out : memref<3x8xf32>)
  return
}

// -----

// Stage 2 needs two of the eight coefficients.
// CHECK-LABEL: func.func @longer_table
//       CHECK:   scf.for %{{.+}} = %c0 to %c16 step %c4
//       CHECK:     %[[COSINES:.+]] = memref.subview %arg2[0] [%c2]
//       CHECK:     %[[SINES:.+]] = memref.subview %arg3[0] [%c2]
//       CHECK:     linalg.generic {{.*}} ins(%[[COSINES]], %[[SINES]] :
func.func @longer_table(%real: memref<16xf32>, %imaginary: memref<16xf32>, %cos: memref<8xf32>, %sin: memref<8xf32>) {
  %stage = arith.constant 2 : index
  linalg_ext.fft ins(%stage, %cos, %sin : index, memref<8xf32>, memref<8xf32>)
      outs(%real, %imaginary : memref<16xf32>, memref<16xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @tensors_stay
//  CHECK-NEXT:   linalg_ext.reverse
func.func @tensors_stay(%in: tensor<8xf32>) -> tensor<8xf32> {
  %out = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%in : tensor<8xf32>) outs(%in : tensor<8xf32>) : tensor<8xf32>
  return %out : tensor<8xf32>
}
