// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// A switch said where the operands of each case start.
// CHECK-LABEL: func @offsets(
//  CHECK-SAME:   %[[X:[a-z0-9]+]]: i32, %[[Y:[a-z0-9]+]]: i32
//       CHECK:   1: ^bb2(%[[X]], %[[Y]] : i32, i32),
//  CHECK-NEXT:   2: ^bb3,
//  CHECK-NEXT:   3: ^bb1(%[[Y]] : i32)
//     GENERIC: {case_operand_offsets = dense<[0, 2, 2]> : vector<3xi32>, case_values
//     GENERIC: "std.switch"({{.+}})[^bb3] {operand_segment_sizes
func @offsets(%x: i32, %y: i32) {
  "std.switch"(%x, %x, %x, %y, %y)[^one, ^two, ^none, ^one] {case_operand_offsets = dense<[0, 2, 2]> : vector<3xi32>,
      case_values = dense<[1, 2, 3]> : vector<3xi32>, operand_segment_sizes = dense<[1, 1, 3]> : vector<3xi32>}
      : (i32, i32, i32, i32, i32) -> ()
^one(%a: i32):
  "std.switch"(%a)[^none] {operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>} : (i32) -> ()
^two(%b: i32, %c: i32):
  return
^none:
  return
}

// The padding counted an output operand.
//   CHECK: linalg.pad_tensor %{{.+}} low[0] high[4]
// GENERIC: operand_segment_sizes = dense<[1, 0, 0, 0]> : vector<4xi32>
func @padding(%t: tensor<4xf32>, %x: f32) {
  %0 = "linalg.pad_tensor"(%t) ({
  ^bb0(%i: index):
    linalg.yield %x : f32
  }) {operand_segment_sizes = dense<[1, 0, 0, 0]> : vector<4xi32>, static_high = [4], static_low = [0]}
      : (tensor<4xf32>) -> tensor<8xf32>
  return
}

// The reductions of a loop are one op in memory, which has the attributes of all.
// CHECK: scf.reduce({{.+}}) {my.first, my.second}
func @reductions(%n: index) {
  %r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n, %n) -> (index, index) {
    scf.reduce(%i) {my.first} : index {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }
    scf.reduce(%i) {my.second} : index {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  return
}
