// RUN: pyopt %s --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope | FileCheck %s

#trait = {
  indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> ()>, affine_map<(i, j) -> (i)>],
  iterator_types = ["parallel", "reduction"],
  doc = "sums columns"
}

// CHECK-LABEL: func.func @generic
//  CHECK-NEXT:   linalg.generic {doc = "sums columns", indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>,
//  CHECK-SAME:       iterator_types = ["parallel", "reduction"]}
//  CHECK-SAME:       ins(%arg0, %arg1 : tensor<2x3xi64>, i64) outs(%arg2 : tensor<3xi64>) attrs = {tag} {
//  CHECK-NEXT:   ^bb0(%in: i64, %in_0: i64, %out: i64):
//  CHECK-NEXT:     linalg.index 1 : index
//       CHECK:     linalg.yield %{{.+}} : i64
//  CHECK-NEXT:   } -> tensor<3xi64>
func.func @generic(%x: tensor<2x3xi64>, %scalar: i64, %init: tensor<3xi64>) -> tensor<3xi64> {
  %0 = linalg.generic #trait ins(%x, %scalar : tensor<2x3xi64>, i64) outs(%init : tensor<3xi64>) attrs = {tag} {
  ^bb0(%element: i64, %unused: i64, %total: i64):
    %j = linalg.index 1 : index
    %sum = arith.addi %element, %total : i64
    linalg.yield %sum : i64
  } -> tensor<3xi64>
  return %0 : tensor<3xi64>
}

// -----

#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>

// Default maps are left out, except by linalg.contract, which has none.
// CHECK-LABEL: func.func @products
//  CHECK-NEXT:   linalg.matmul ins(
//  CHECK-NEXT:   linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, {{.*}}] {tag} ins(
//  CHECK-NEXT:   linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, {{.*}}] ins(
func.func @products(%a: memref<4x4xf32>, %c: memref<4x4xf32>) {
  linalg.matmul indexing_maps = [#mk, #kn, #mn]
      ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  linalg.matmul indexing_maps = [#km, #kn, #mn] {tag}
      ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  linalg.contract indexing_maps = [#mk, #kn, #mn]
      ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @sliding_windows
//  CHECK-NEXT:   linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>} ins(%arg0, %arg1 :
//  CHECK-NEXT:   linalg.pooling_nwc_max {dilations = dense<3> : vector<1xi64>} ins(%arg0, %arg2 :
func.func @sliding_windows(%x: memref<1x9x2xf32>, %filter: memref<3x2x2xf32>, %window: memref<2xf32>,
                           %y: memref<1x4x2xf32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
      ins(%x, %filter : memref<1x9x2xf32>, memref<3x2x2xf32>) outs(%y : memref<1x4x2xf32>)
  linalg.pooling_nwc_max <{dilations = dense<3> : vector<1xi64>}>
      ins(%x, %window : memref<1x9x2xf32>, memref<2xf32>) outs(%y : memref<1x4x2xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @pointwise
//  CHECK-NEXT:   %[[A:.+]] = linalg.fill ins(%arg0 : f32) outs(%arg1 : tensor<4xf32>) -> tensor<4xf32>
//  CHECK-NEXT:   %[[B:.+]] = linalg.add ins(%[[A]], %[[A]] : tensor<4xf32>, tensor<4xf32>) outs(
//  CHECK-NEXT:   %[[C:.+]] = linalg.elementwise kind=#linalg.elementwise_kind<tanh> ins(%[[B]] :
//  CHECK-NEXT:   linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%[[C]] : tensor<4xf32>) outs(%arg2 :
func.func @pointwise(%value: f32, %init: tensor<4xf32>, %bytes: tensor<4xi8>) -> tensor<4xi8> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.add ins(%0, %0 : tensor<4xf32>, tensor<4xf32>) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  %2 = linalg.elementwise kind=#linalg.elementwise_kind<tanh>
      ins(%1 : tensor<4xf32>) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  %3 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>}
      ins(%2 : tensor<4xf32>) outs(%bytes : tensor<4xi8>) -> tensor<4xi8>
  return %3 : tensor<4xi8>
}

// -----

// A payload of one op prints short only if that op takes the arguments in the usual order.
// CHECK-LABEL: func.func @map_and_reduce
//  CHECK-NEXT:   %mapped = linalg.map { arith.addi {overflowFlags = #arith.overflow<none>} } ins(%arg0, %arg0 :
//  CHECK-NEXT:   %reduced = linalg.reduce { arith.maxsi } ins(%mapped : {{.*}} dimensions = [0]
//  CHECK-NEXT:   linalg.reduce ins(%mapped : tensor<4xi32>) outs(%reduced : tensor<i32>) dimensions = [0]
//  CHECK-NEXT:     (%in: i32, %init: i32) {
//  CHECK-NEXT:       arith.subi %in, %init
func.func @map_and_reduce(%x: tensor<4xi32>, %init: tensor<i32>) -> tensor<i32> {
  %0 = linalg.map ins(%x, %x : tensor<4xi32>, tensor<4xi32>) outs(%x : tensor<4xi32>) (%a: i32, %b: i32, %old: i32) {
    %sum = arith.addi %a, %b : i32
    linalg.yield %sum : i32
  }
  %1 = linalg.reduce { arith.maxsi } ins(%0 : tensor<4xi32>) outs(%init : tensor<i32>) dimensions = [0]
  %2 = linalg.reduce ins(%0 : tensor<4xi32>) outs(%1 : tensor<i32>) dimensions = [0] (%a: i32, %total: i32) {
    %difference = arith.subi %a, %total : i32
    linalg.yield %difference : i32
  }
  return %2 : tensor<i32>
}

// -----

// CHECK-LABEL: func.func @rearranging
//  CHECK-NEXT:   %broadcasted = linalg.broadcast ins(%arg0 : tensor<2xf32>) {{.*}} dimensions = [1]
//  CHECK-NEXT:   %transposed = linalg.transpose ins(%broadcasted : {{.*}} permutation = [1, 0] {tag}
func.func @rearranging(%x: tensor<2xf32>, %wide: tensor<2x3xf32>, %tall: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = linalg.broadcast ins(%x : tensor<2xf32>) outs(%wide : tensor<2x3xf32>) dimensions = [1]
  %1 = linalg.transpose ins(%0 : tensor<2x3xf32>) outs(%tall : tensor<3x2xf32>) permutation = [1, 0] {tag}
  return %1 : tensor<3x2xf32>
}

// -----

// CHECK-LABEL: func.func @packing
//  CHECK-NEXT:   %pack = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0]
//  CHECK-SAME:       inner_tiles = [4] into %arg1 : tensor<7x3xf32> -> tensor<3x2x4xf32>
//  CHECK-NEXT:   %unpack = linalg.unpack %pack outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] into %arg0
func.func @packing(%x: tensor<7x3xf32>, %tiles: tensor<3x2x4xf32>, %zero: f32) -> tensor<7x3xf32> {
  %0 = linalg.pack %x padding_value(%zero : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4]
      into %tiles : tensor<7x3xf32> -> tensor<3x2x4xf32>
  %1 = linalg.unpack %0 outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4]
      into %x : tensor<3x2x4xf32> -> tensor<7x3xf32>
  return %1 : tensor<7x3xf32>
}

// -----

// CHECK-LABEL: func.func @composites
//  CHECK-NEXT:   linalg.softmax dimension(3) ins(%arg0 : tensor<1x4x4x1xf32>) outs(%arg0 : {{.*}}) -> tensor<1x4x4x1xf32>
//  CHECK-NEXT:   linalg.winograd_filter_transform fmr(F_2_3) ins(%arg1 :
//  CHECK-NEXT:   %[[TILES:.+]] = linalg.winograd_input_transform fmr(F_2_3) ins(%arg0 :
//  CHECK-NEXT:   linalg.winograd_output_transform fmr(F_2_3) ins(%[[TILES]] :
func.func @composites(%x: tensor<1x4x4x1xf32>, %filter: tensor<1x3x3x1xf32>, %a: tensor<4x4x1x1xf32>,
                      %b: tensor<4x4x1x1x1x1xf32>, %y: tensor<1x2x2x1xf32>) {
  %0 = linalg.softmax dimension(3) ins(%x : tensor<1x4x4x1xf32>) outs(%x : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  %1 = linalg.winograd_filter_transform fmr(F_2_3)
      ins(%filter : tensor<1x3x3x1xf32>) outs(%a : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  %2 = linalg.winograd_input_transform fmr(F_2_3)
      ins(%x : tensor<1x4x4x1xf32>) outs(%b : tensor<4x4x1x1x1x1xf32>) -> tensor<4x4x1x1x1x1xf32>
  %3 = linalg.winograd_output_transform fmr(F_2_3)
      ins(%2 : tensor<4x4x1x1x1x1xf32>) outs(%y : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return
}
