// RUN: not pyopt %s --tile=sizes=4,-1 2>&1 | FileCheck %s --check-prefix=NEGATIVE
// RUN: not pyopt %s --tile=sizes=4294967296 2>&1 | FileCheck %s --check-prefix=HUGE
// RUN: not pyopt %s --tile='sizes=4 op=arith.addi' 2>&1 | FileCheck %s --check-prefix=NAME
// RUN: not pyopt %s --tile='sizes=4 op=linalg.pooling_sum' 2>&1 | FileCheck %s --check-prefix=PADDED
// RUN: pyopt %s --tile='sizes=4 op=linalg.copy' | FileCheck %s --check-prefix=COPY

// NEGATIVE: options.mlir:{{[0-9]+}}:3: error: {{.*}} can't have the negative tile size -1
//     HUGE: error: {{.*}} can't have the tile size 4294967296
//     NAME: takes an op that can be tiled, like linalg.matmul, not 'arith.addi'
//   PADDED: error: 'linalg.pooling_sum' op can't be tiled along loop #0: {{.*}} is padded

// Only the named op is tiled.
//      COPY: scf.for
//      COPY:   linalg.copy
// COPY-NEXT: }
// COPY-NEXT: linalg.pooling_sum(%arg0, %arg1, %arg2)
func @smooth(%signal: memref<8xf32>, %window: memref<3xf32>, %sums: memref<8xf32>) {
  linalg.copy(%signal, %sums) : memref<8xf32>, memref<8xf32>
  linalg.pooling_sum(%signal, %window, %sums) {padding = dense<1> : tensor<1x2xi64>}
      : memref<8xf32>, memref<3xf32>, memref<8xf32>
  return
}
