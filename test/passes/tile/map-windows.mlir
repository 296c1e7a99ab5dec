// RUN: pyopt %s --split-input-file --tile='sizes=0,4,8 distribute=workgroups' --iree-codegen-convert-to-gpu \
// RUN:   | FileCheck %s

// With stride 2, a tile of 4 by 8 reads 9 by 17 pixels, from twice its own offsets.
//       CHECK: #[[$TWICE:.+]] = affine_map<{{.*}} -> ({{[ds]}}0 * 2)>
// CHECK-LABEL: func.func @convolution
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 2, 4, 1>
//  CHECK-SAME:     workgroup_size = [8, 4, 1]
//       CHECK:   scf.for %[[I:.+]] = %{{.+}} to %c16
//       CHECK:     scf.for %[[J:.+]] = %{{.+}} to %c16
//       CHECK:       %[[ROW:.+]] = affine.apply #[[$TWICE]]{{.*}}%[[I]]
//       CHECK:       %[[COLUMN:.+]] = affine.apply #[[$TWICE]]{{.*}}%[[J]]
//       CHECK:       %[[PATCH:.+]] = memref.subview %arg0[0, %[[ROW]], %[[COLUMN]], 0] [1, 9, 17, 3]
//       CHECK:       gpu.thread_id
//       CHECK:       scf.if
//       CHECK:         memref.load %[[PATCH]]
//       CHECK:         memref.load %arg1
func.func @convolution(%image: memref<1x33x33x3xf32>, %filter: memref<3x3x3x2xf32>, %out: memref<1x16x16x2xf32>) {
  linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
      ins(%image, %filter : memref<1x33x33x3xf32>, memref<3x3x3x2xf32>) outs(%out : memref<1x16x16x2xf32>)
  return
}

// -----

// With dilation 3, the window reaches 3 pixels past the tile.
// CHECK-LABEL: func.func @pooling
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 1, 2, 1>
//       CHECK:   %[[PATCH:.+]] = memref.subview %arg0[0, %{{.+}}, %{{.+}}, 0] [1, 7, 11, 1]
//       CHECK:   scf.if
//       CHECK:     %[[PIXEL:.+]] = memref.load %[[PATCH]]
//       CHECK:     arith.maximumf %{{.+}}, %[[PIXEL]]
func.func @pooling(%image: memref<1x11x11x1xf32>, %window: memref<2x2xf32>, %out: memref<1x8x8x1xf32>) {
  linalg.pooling_nhwc_max {dilations = dense<3> : tensor<2xi64>}
      ins(%image, %window : memref<1x11x11x1xf32>, memref<2x2xf32>) outs(%out : memref<1x8x8x1xf32>)
  return
}
