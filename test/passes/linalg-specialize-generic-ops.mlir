// RUN: pyopt %s --linalg-generalize-named-ops --linalg-specialize-generic-ops --check-semantics | FileCheck %s

!m = memref<2x2xf32>
#same = affine_map<(i, j) -> (i, j)>
#binary = {indexing_maps = [#same, #same, #same], iterator_types = ["parallel", "parallel"]}

// CHECK-LABEL: func.func @round_trips(
//       CHECK:   linalg.fill
//  CHECK-NEXT:   linalg.copy
//  CHECK-NEXT:   linalg.transpose {{.+}} permutation = [1, 0]
//  CHECK-NEXT:   linalg.broadcast {{.+}} dimensions = [1]
//  CHECK-NEXT:   linalg.reciprocal
//  CHECK-NEXT:   linalg.max
//  CHECK-NEXT:   linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
func.func @round_trips(%s: f32, %a: !m {llvm.noalias}, %b: !m {llvm.noalias}, %v: memref<2xf32>, %bytes: memref<2x2xi8>) {
  linalg.fill ins(%s : f32) outs(%a : !m)
  linalg.copy ins(%a : !m) outs(%b : !m)
  linalg.transpose ins(%a : !m) outs(%b : !m) permutation = [1, 0]
  linalg.broadcast ins(%v : memref<2xf32>) outs(%a : !m) dimensions = [1]
  linalg.reciprocal ins(%a : !m) outs(%a : !m)
  linalg.max ins(%a, %b : !m, !m) outs(%b : !m)
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes, %bytes : memref<2x2xi8>, memref<2x2xi8>) outs(%b : !m)
  return
}

// CHECK-LABEL: func.func @windows(
//  CHECK-NEXT:   linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<3> : tensor<1xi64>}
//  CHECK-NEXT:   linalg.pooling_nwc_max {dilations = dense<1> : tensor<1xi64>, strides = dense<1> : tensor<1xi64>}
func.func @windows(%image: tensor<1x6x2xf32>, %filter: tensor<2x2x2xf32>, %window: tensor<3xf32>, %out: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x6x2xf32>, tensor<2x2x2xf32>) outs(%out : tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  %1 = linalg.pooling_nwc_max ins(%image, %window : tensor<1x6x2xf32>, tensor<3xf32>) outs(%0 : tensor<1x2x2xf32>) -> tensor<1x2x2xf32>
  return %1 : tensor<1x2x2xf32>
}

// CHECK-LABEL: func.func @operands_and_flags(
//  CHECK-SAME:     %[[A:.+]]: memref<2x2xf32>, %[[B:.+]]: memref<2x2xf32>)
//  CHECK-NEXT:   linalg.sub ins(%[[B]], %[[A]] :
//  CHECK-NEXT:   linalg.generic
func.func @operands_and_flags(%a: !m, %b: !m) {
  linalg.generic #binary ins(%a, %b : !m, !m) outs(%a : !m) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.subf %y, %x : f32
    linalg.yield %z : f32
  }
  linalg.generic #binary ins(%a, %b : !m, !m) outs(%a : !m) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.addf %x, %y fastmath<contract> : f32
    linalg.yield %z : f32
  }
  return
}

// CHECK-LABEL: func.func @loops_in_another_order(
//  CHECK-NEXT:   linalg.matmul indexing_maps =
func.func @loops_in_another_order(%a: tensor<3x2xi32>, %b: tensor<3x4xi32>, %c: tensor<2x4xi32>) -> tensor<2x4xi32> {
  %0 = linalg.generic {
      indexing_maps = [affine_map<(k, n, m) -> (k, m)>, affine_map<(k, n, m) -> (k, n)>, affine_map<(k, n, m) -> (m, n)>],
      iterator_types = ["reduction", "parallel", "parallel"]} ins(%a, %b : tensor<3x2xi32>, tensor<3x4xi32>) outs(%c : tensor<2x4xi32>) {
  ^bb0(%x: i32, %y: i32, %total: i32):
    %term = arith.muli %y, %x : i32
    %sum = arith.addi %term, %total : i32
    linalg.yield %sum : i32
  } -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}

// CHECK-LABEL: func.func @broadcast_input(
//       CHECK:   %[[WIDE:.+]] = linalg.broadcast {{.+}} dimensions = [0]
//  CHECK-NEXT:   linalg.mul ins(%{{.+}}, %[[WIDE]] :
func.func @broadcast_input(%a: tensor<2x3xf32>, %scale: tensor<3xf32>) -> tensor<2x3xf32> {
  %0 = linalg.generic {indexing_maps = [#same, affine_map<(i, j) -> (j)>, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a, %scale : tensor<2x3xf32>, tensor<3xf32>) outs(%a : tensor<2x3xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.mulf %x, %y : f32
    linalg.yield %z : f32
  } -> tensor<2x3xf32>
  return %0 : tensor<2x3xf32>
}
