// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @constant_conditions(
//  CHECK-SAME:   %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32)
//  CHECK-NEXT:   return %[[B]]
func.func @constant_conditions(%a: i32, %b: i32) -> i32 {
  %true = arith.constant true
  %c2 = arith.constant 2 : i32
  cf.assert %true, "holds"
  cf.cond_br %true, ^choose, ^end(%a : i32)
^choose:
  cf.switch %c2 : i32, [default: ^end(%a : i32), 2: ^end(%b : i32)]
^end(%result: i32):
  return %result : i32
}

// -----

// CHECK-LABEL: func.func @diamond_of_jumps(
//  CHECK-SAME:   %[[C:[^:]+]]: i1, %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32)
//  CHECK-NEXT:   %[[PICKED:.+]] = arith.select %[[C]], %[[A]], %[[B]]
//  CHECK-NEXT:   return %[[PICKED]]
func.func @diamond_of_jumps(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^end(%a : i32)
^right:
  cf.br ^end(%b : i32)
^end(%result: i32):
  return %result : i32
}

// -----

// CHECK-LABEL: func.func @repeated_condition(
//  CHECK-SAME:   %[[C:[^:]+]]: i1, %[[D:[^:]+]]: i1)
//   CHECK-DAG:   %[[NO:.+]] = arith.constant false
//       CHECK:   cf.cond_br %[[C]], ^bb1, ^bb2
//  CHECK-NEXT:   ^bb1:
//  CHECK-NEXT:   return %[[D]]
//  CHECK-NEXT:   ^bb2:
//  CHECK-NEXT:   return %[[NO]]
func.func @repeated_condition(%c: i1, %d: i1) -> i1 {
  cf.cond_br %c, ^again, ^other
^again:
  cf.cond_br %c, ^end, ^other
^end:
  return %d : i1
^other:
  return %c : i1
}

// -----

// CHECK-LABEL: func.func @one_way_is_unreachable(
//  CHECK-SAME:   %[[C:[^:]+]]: i1, %[[N:[^:]+]]: i32)
//  CHECK-NEXT:   return %[[N]]
func.func @one_way_is_unreachable(%c: i1, %n: i32) -> i32 {
  cf.cond_br %c, ^never, ^end
^never:
  ub.unreachable
^end:
  return %n : i32
}

// -----

// CHECK-LABEL: func.func @circle_of_jumps_comes_to_rest(
//  CHECK-SAME:   %[[C:[^:]+]]: i1)
//  CHECK-NEXT:   cf.cond_br %[[C]], ^bb1, ^bb2
func.func @circle_of_jumps_comes_to_rest(%c: i1) {
  cf.cond_br %c, ^ping, ^pong
^ping:
  cf.br ^pong
^pong:
  cf.br ^ping
}

// -----

// CHECK-LABEL: func.func @cases_like_the_default(
//  CHECK-SAME:   %[[N:[^:]+]]: i32)
//  CHECK-NEXT:   return %[[N]]
func.func @cases_like_the_default(%n: i32) -> i32 {
  cf.switch %n : i32, [default: ^end, 1: ^end, 2: ^hop]
^hop:
  cf.br ^end
^end:
  return %n : i32
}

// -----

// CHECK-LABEL: func.func @repeated_flag(
//  CHECK-SAME:   %[[N:[^:]+]]: i32, %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32)
//  CHECK-NEXT:   cf.switch %[[N]]
//  CHECK-NEXT:   default: ^bb2,
//  CHECK-NEXT:   1: ^bb1
//  CHECK-NEXT:   ]
//  CHECK-NEXT:   ^bb1:
//  CHECK-NEXT:   return %[[A]]
//  CHECK-NEXT:   ^bb2:
//  CHECK-NEXT:   return %[[B]]
//  CHECK-NEXT:   }
func.func @repeated_flag(%n: i32, %a: i32, %b: i32) -> i32 {
  cf.switch %n : i32, [default: ^not_one, 1: ^one]
^one:
  cf.switch %n : i32, [default: ^never, 1: ^first]
^not_one:
  cf.switch %n : i32, [default: ^second, 1: ^never]
^first:
  return %a : i32
^second:
  return %b : i32
^never:
  return %n : i32
}
