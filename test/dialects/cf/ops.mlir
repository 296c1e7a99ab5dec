// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: func.func @branches
//  CHECK-NEXT:   cf.assert %arg0, "must hold"
//  CHECK-NEXT:   cf.cond_br %arg0 weights([9, 1]), ^bb1, ^bb2(%arg1 : i8)
//       CHECK:   cf.switch %arg1 : i8, [
//  CHECK-NEXT:     default: ^bb3,
//  CHECK-NEXT:     255: ^bb2(%arg1 : i8),
//  CHECK-NEXT:     7: ^bb3
//  CHECK-NEXT:   ]
//       CHECK:   cf.br ^bb3
func.func @branches(%c: i1, %n: i8) {
  cf.assert %c, "must hold"
  cf.cond_br %c weights([9, 1]), ^choose, ^take(%n : i8)
^choose:
  cf.switch %n : i8, [default: ^end, -1: ^take(%n : i8), 7: ^end]
^take(%taken: i8):
  cf.br ^end
^end:
  return
}
