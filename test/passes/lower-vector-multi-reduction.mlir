// RUN: pyopt %s --lower-vector-multi-reduction | FileCheck %s
// RUN: pyopt %s --lower-vector-multi-reduction=lowering-strategy=inner-reduction | FileCheck %s --check-prefix=INNER

//         CHECK: vector.transpose %{{.+}}, [1, 0]
// CHECK-COUNT-3: arith.addf {{.+}} : vector<2xf32>

//     INNER-NOT: vector.transpose
// INNER-COUNT-2: vector.reduction <add>, %{{.+}}, %{{.+}} : vector<3xf32>
func.func @row_sums(%matrix: vector<2x3xf32>, %acc: vector<2xf32>) -> vector<2xf32> {
  %sums = vector.multi_reduction <add>, %matrix, %acc [1] : vector<2x3xf32> to vector<2xf32>
  return %sums : vector<2xf32>
}
