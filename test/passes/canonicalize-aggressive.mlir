// RUN: pyopt %s --split-input-file --canonicalize=region-simplify=aggressive | FileCheck %s

// Where the blocks differ in a value, the merged one takes an argument.
// CHECK-LABEL: llvm.func @different_values
//  CHECK-SAME:     (%[[C:.+]]: i1, %[[X:.+]]: i32, %[[Y:.+]]: i32)
//       CHECK:   llvm.cond_br %[[C]], ^bb1(%[[X]] : i32), ^bb1(%[[Y]] : i32)
//       CHECK: ^bb1(%[[EITHER:.+]]: i32):
//  CHECK-NEXT:   llvm.mul %[[EITHER]], %[[EITHER]]
//   CHECK-NOT:   llvm.mul
llvm.func @different_values(%c: i1, %x: i32, %y: i32) -> i32 {
  llvm.cond_br %c, ^left, ^right
^left:
  %0 = llvm.mul %x, %x : i32
  llvm.return %0 : i32
^right:
  %1 = llvm.mul %y, %y : i32
  llvm.return %1 : i32
}

// -----

// CHECK-LABEL: func.func @cases_of_a_switch
//  CHECK-SAME:     (%[[FLAG:.+]]: i32, %[[X:.+]]: i32)
//       CHECK:     default: ^bb1(%[[FLAG]] : i32),
//  CHECK-NEXT:     1: ^bb2,
//  CHECK-NEXT:     2: ^bb1(%[[X]] : i32)
func.func @cases_of_a_switch(%flag: i32, %x: i32) -> i32 {
  cf.switch %flag : i32, [default: ^a, 1: ^b, 2: ^c]
^a:
  return %flag : i32
^b:
  %0 = arith.muli %x, %x : i32
  return %0 : i32
^c:
  return %x : i32
}

// -----

// Every branch passes the same step.
// CHECK-LABEL: func.func @fixed_argument
//  CHECK-SAME:     (%[[STEP:.+]]: i8)
//       CHECK: ^bb1(%[[SUM:[0-9]+]]: i8):
//  CHECK-NEXT:   arith.addi %[[SUM]], %[[STEP]]
func.func @fixed_argument(%step: i8) -> i8 {
  cf.br ^loop(%step, %step : i8, i8)
^loop(%sum: i8, %same: i8):
  %next = arith.addi %sum, %same : i8
  %more = arith.cmpi ugt, %next, %sum : i8
  cf.cond_br %more, ^loop(%next, %step : i8, i8), ^exit
^exit:
  return %next : i8
}

// -----

// Merged, the two sums would be over all invocations, and not over those of each side.
// CHECK-LABEL: func.func @convergent_ops
// CHECK-COUNT-2: gpu.subgroup_reduce
func.func @convergent_ops(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = gpu.subgroup_reduce add %x : (i32) -> i32
  return %0 : i32
^right:
  %1 = gpu.subgroup_reduce add %x : (i32) -> i32
  return %1 : i32
}

// -----

// Only a constant can choose a member of a struct.
// CHECK-LABEL: func.func @operand_must_be_constant
// CHECK-COUNT-2: spirv.AccessChain
!pair = !spirv.ptr<!spirv.struct<(i32, i32)>, Function>
func.func @operand_must_be_constant(%c: i1, %p: !pair) -> !spirv.ptr<i32, Function> {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  cf.cond_br %c, ^left, ^right
^left:
  %0 = spirv.AccessChain %p[%zero] : !pair, i32 -> !spirv.ptr<i32, Function>
  return %0 : !spirv.ptr<i32, Function>
^right:
  %1 = spirv.AccessChain %p[%one] : !pair, i32 -> !spirv.ptr<i32, Function>
  return %1 : !spirv.ptr<i32, Function>
}
