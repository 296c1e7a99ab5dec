// RUN: pyopt %s --split-input-file --verify-diagnostics --decompose-linalg-ops --fuse-into-kernels | FileCheck %s
// RUN: pyopt %s --split-input-file --verify-diagnostics --convert-elementwise-to-linalg --decompose-linalg-ops \
// RUN:   --fuse-into-kernels=apart=contractions | FileCheck %s --check-prefix=APART

// A fill, a contraction and what follows are one kernel, and so is a softmax. The buffer between them is freed.
//      CHECK: memref.global "private" constant @[[WEIGHTS:.+]] : memref<2x3xf32> = dense<
//      CHECK: func.func @layer(%[[X:.+]]: tensor<4x3xf32>) -> tensor<4x2xf32>
//  CHECK-DAG:   %[[IN:.+]] = bufferization.to_buffer %[[X]] read_only
//  CHECK-DAG:   %[[W:.+]] = memref.get_global @[[WEIGHTS]]
//      CHECK:   %[[SCORES:.+]] = memref.alloc() : memref<4x2xf32>
//      CHECK:   gpu.launch_func @layer_0::@layer_0 {{.*}} args(%[[W]] : {{.*}}, %[[IN]] : {{.*}}, %[[SCORES]] :
//      CHECK:   %[[SHARES:.+]] = memref.alloc()
//      CHECK:   gpu.launch_func @layer_1::@layer_1 {{.*}} args(%[[SCORES]] : {{.*}}, %[[SHARES]] :
// CHECK-NEXT:   memref.dealloc %[[SCORES]]
// CHECK-NEXT:   %[[RESULT:.+]] = bufferization.to_tensor %[[SHARES]]
// CHECK-NEXT:   return %[[RESULT]]
//      CHECK: gpu.func @layer_0
//      CHECK:   linalg.transpose
//      CHECK:   linalg.fill
//      CHECK:   %[[PRODUCT:.+]] = linalg.matmul
//      CHECK:   %[[NEGATED:.+]] = linalg.negf ins(%[[PRODUCT]]
//      CHECK:   bufferization.materialize_in_destination %[[NEGATED]]
//      CHECK: gpu.func @layer_1
//  CHECK-NOT: gpu.func

//      APART: gpu.func @layer_2({{.*}}) kernel {
// APART-NEXT:   linalg.matmul {{.*}} outs(%{{.+}} : memref<4x2xf32>)
func.func @layer(%x: tensor<4x3xf32>) -> tensor<4x2xf32> {
  %zero = arith.constant 0.0 : f32
  %weights = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %room = tensor.empty() : tensor<3x2xf32>
  %turned = linalg.transpose ins(%weights : tensor<2x3xf32>) outs(%room : tensor<3x2xf32>) permutation = [1, 0]
  %empty = tensor.empty() : tensor<4x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x2xf32>) -> tensor<4x2xf32>
  %product = linalg.matmul ins(%x, %turned : tensor<4x3xf32>, tensor<3x2xf32>)
                           outs(%zeros : tensor<4x2xf32>) -> tensor<4x2xf32>
  %scores = linalg.negf ins(%product : tensor<4x2xf32>) outs(%empty : tensor<4x2xf32>) -> tensor<4x2xf32>
  %shares = linalg.softmax dimension(1) ins(%scores : tensor<4x2xf32>) outs(%empty : tensor<4x2xf32>) -> tensor<4x2xf32>
  return %shares : tensor<4x2xf32>
}

// -----

// The matmul would compute each exponential four times.
// CHECK-LABEL: gpu.func @repeated_0
//       CHECK:   linalg.exp
//       CHECK: gpu.func @repeated_1
//       CHECK:   linalg.matmul
func.func @repeated(%a: tensor<4x4xf32>, %b: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %powers = linalg.exp ins(%a : tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  %r = linalg.matmul ins(%powers, %b : tensor<4x4xf32>, tensor<4x4xf32>) outs(%b : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}

// -----

// Each element is checked, though only some are read.
// CHECK-LABEL: gpu.func @partly_read_0
//       CHECK:   cf.assert
//       CHECK: gpu.func @partly_read_1
//       CHECK:   tensor.extract_slice
func.func @partly_read(%flags: tensor<4xi1>) -> tensor<2xi1> {
  %checked = linalg.map ins(%flags : tensor<4xi1>) outs(%flags : tensor<4xi1>) (%flag: i1, %unused: i1) {
    cf.assert %flag, "is not set"
    linalg.yield %flag : i1
  }
  %half = tensor.extract_slice %checked[0] [2] [1] : tensor<4xi1> to tensor<2xi1>
  return %half : tensor<2xi1>
}

// -----

// The size of a tensor that is never stored comes from the argument, and a reshape of a buffer takes no kernel.
// CHECK-LABEL: func.func @sizes(
//       CHECK:   %[[ROWS:.+]] = tensor.dim %arg0
//       CHECK:   %[[COUNT:.+]] = arith.muli %[[ROWS]], %c2
//   CHECK-NOT:   gpu.launch_func
//       CHECK:   return %{{.+}}, %[[COUNT]]
func.func @sizes(%x: tensor<?x2xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %x [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  %count = tensor.dim %flat, %c0 : tensor<?xf32>
  return %flat, %count : tensor<?xf32>, index
}

// -----

func.func @control_flow(%which: i1, %a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{can't become part of a kernel}}
  %r = scf.if %which -> tensor<4xf32> {
    scf.yield %a : tensor<4xf32>
  } else {
    scf.yield %b : tensor<4xf32>
  }
  return %r : tensor<4xf32>
}

// -----

func.func @unranked(%x: tensor<*xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{kernels take only tensors with a rank}}
  %r = tensor.cast %x : tensor<*xf32> to tensor<4xf32>
  return %r : tensor<4xf32>
}
