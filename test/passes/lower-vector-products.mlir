// RUN: pyopt %s --lower-vector-products | filecheck %s

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // CHECK-LABEL: gpu.func @product
    // CHECK-NOT: vector.contract
    // CHECK-COUNT-4: vector.fma {{.*}} : vector<4xf32>
    gpu.func @product(%a: memref<2x2xf32>, %b: memref<2x4xf32>, %c: memref<2x4xf32>) kernel {
      %c0 = arith.constant 0 : index
      %zero = arith.constant 0.0 : f32
      %left = vector.transfer_read %a[%c0, %c0], %zero : memref<2x2xf32>, vector<2x2xf32>
      %right = vector.transfer_read %b[%c0, %c0], %zero : memref<2x4xf32>, vector<2x4xf32>
      %start = vector.transfer_read %c[%c0, %c0], %zero : memref<2x4xf32>, vector<2x4xf32>
      %sum = vector.contract {
        indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]
      } %left, %right, %start : vector<2x2xf32>, vector<2x4xf32> into vector<2x4xf32>
      vector.transfer_write %sum, %c[%c0, %c0] : vector<2x4xf32>, memref<2x4xf32>
      gpu.return
    }
  }

  // CHECK-LABEL: func.func @host
  // CHECK: vector.transpose
  func.func @host(%a: memref<2x2xf32>, %b: memref<2x4xf32>, %c: memref<2x4xf32>, %v: vector<2x2xf32>) -> vector<2x2xf32> {
    %c1 = arith.constant 1 : index
    gpu.launch_func @kernels::@product blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%a : memref<2x2xf32>, %b : memref<2x4xf32>, %c : memref<2x4xf32>)
    %turned = vector.transpose %v, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
    return %turned : vector<2x2xf32>
  }
}
