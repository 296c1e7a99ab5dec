// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --edition 13 | pyopt --upgrade | FileCheck %s --check-prefix=NEW

// NEW: tensor.cast %{{.+}} : tensor<2xf32> to tensor<?xf32>

// CHECK-LABEL: func @insertion_says_more_than_its_sizes(
//       CHECK:   subtensor_insert %{{.+}} : tensor<2xf32> into tensor<8xf32>
func @insertion_says_more_than_its_sizes(%part: tensor<2xf32>, %whole: tensor<8xf32>, %n: index) -> tensor<8xf32> {
  %0 = subtensor_insert %part into %whole[0] [%n] [1] : tensor<2xf32> into tensor<8xf32>
  return %0 : tensor<8xf32>
}
