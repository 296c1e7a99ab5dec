// RUN: pyopt %s --split-input-file --convert-cf-to-llvm --convert-ub-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @branch
//       CHECK:   %[[POISON:.+]] = llvm.mlir.poison : i64
//       CHECK:   llvm.cond_br %arg0, ^bb1(%{{.+}} : i64), ^bb1(%{{.+}} : i64)
//       CHECK: ^bb1(%{{.+}}: i64):
func.func @branch(%c: i1, %n: index) -> index {
  %poison = ub.poison : index
  cf.cond_br %c, ^exit(%n : index), ^exit(%poison : index)
^exit(%result: index):
  return %result : index
}

// -----

// The program's own declaration of `puts` is used.
//       CHECK: llvm.mlir.global private constant @assert_msg(dense<[110, 111, 0]> : tensor<3xi8>)
// CHECK-LABEL: func.func @assertion
//       CHECK:   llvm.cond_br %arg0, ^bb1, ^bb2
//       CHECK: ^bb2:
//       CHECK:   llvm.call @puts(%{{.+}}) : (!llvm.ptr) -> i32
//  CHECK-NEXT:   llvm.call @abort()
//  CHECK-NEXT:   llvm.unreachable
llvm.func @puts(!llvm.ptr) -> i32
func.func @assertion(%c: i1) {
  cf.assert %c, "no"
  return
}

// -----

// CHECK-LABEL: func.func @assertion_in_a_region_of_one_block
//       CHECK:   scf.if
//  CHECK-NEXT:     cf.assert
func.func @assertion_in_a_region_of_one_block(%c: i1, %d: i1) {
  scf.if %c {
    cf.assert %d, "no"
  }
  return
}
