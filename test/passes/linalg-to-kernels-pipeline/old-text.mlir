// RUN: pyopt %s --linalg-to-kernels-pipeline=promote | FileCheck %s

// The text of 2021 is upgraded first, and the private function is inlined.
// CHECK-LABEL: func.func @product(
//  CHECK-COUNT-3: gpu.launch_func
//   CHECK-NOT:   linalg.
//       CHECK:   #gpu.address_space<workgroup>
//   CHECK-NOT:   linalg.
func @product(%a: memref<9x5xf32>, %b: memref<5x9xf32>, %c: memref<9x9xf32>) {
  %sums = memref.alloc() : memref<9x9xf32>
  call @clear(%sums) : (memref<9x9xf32>) -> ()
  linalg.matmul ins(%a, %b : memref<9x5xf32>, memref<5x9xf32>) outs(%sums : memref<9x9xf32>)
  linalg.copy(%sums, %c) : memref<9x9xf32>, memref<9x9xf32>
  memref.dealloc %sums : memref<9x9xf32>
  return
}

func private @clear(%out: memref<9x9xf32>) {
  %zero = constant 0.0 : f32
  linalg.fill(%zero, %out) : f32, memref<9x9xf32>
  return
}
