// CHECK: func.func private @declared(i32) -> i32
func.func private @declared(!fixed.number<4>) -> !fixed.number<4>

//      CHECK: func.func @branches(%[[X:.+]]: i32, %[[C:.+]]: i1) -> i32
// CHECK-NEXT:   cf.cond_br %[[C]], ^bb1(%[[X]] : i32), ^bb2
// CHECK-NEXT: ^bb1(%[[Y:.+]]: i32)
// CHECK-NEXT:   return %[[Y]] : i32
//      CHECK:   %[[CALLED:.+]] = call @declared(%[[X]]) : (i32) -> i32
// CHECK-NEXT:   cf.br ^bb1(%[[CALLED]] : i32)
func.func @branches(%x: !fixed.number<4>, %c: i1) -> !fixed.number<4> {
  cf.cond_br %c, ^done(%x : !fixed.number<4>), ^call
^done(%y: !fixed.number<4>):
  return %y : !fixed.number<4>
^call:
  %called = call @declared(%x) : (!fixed.number<4>) -> !fixed.number<4>
  cf.br ^done(%called : !fixed.number<4>)
}
