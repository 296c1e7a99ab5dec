// Until December 2023, `conv_2d_ngchw_fgchw` took its filter as GFCHW. With two groups of two filters, no shape tells.
// RUN: pyopt %s | FileCheck %s --check-prefix=OLD
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s --check-prefix=OLD
// RUN: pyopt %s --upgrade | FileCheck %s --check-prefix=NEW
// RUN: pyopt %s --edition 22 | FileCheck %s --check-prefix=NEW
// RUN: pyopt %s --upgrade | pyopt --edition 16 | FileCheck %s --check-prefix=OLD

// OLD: linalg.conv_2d_ngchw_fgchw
// NEW: linalg.conv_2d_ngchw_gfchw
func.func @grouped(%image: tensor<1x2x1x4x4xf32>, %filter: tensor<2x2x1x1x1xf32>) -> tensor<1x2x2x4x4xf32> {
  %empty = linalg.init_tensor [1, 2, 2, 4, 4] : tensor<1x2x2x4x4xf32>
  %0 = linalg.conv_2d_ngchw_fgchw ins(%image, %filter : tensor<1x2x1x4x4xf32>, tensor<2x2x1x1x1xf32>)
      outs(%empty : tensor<1x2x2x4x4xf32>) -> tensor<1x2x2x4x4xf32>
  return %0 : tensor<1x2x2x4x4xf32>
}
