// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --inline | FileCheck %s

// Callees come first, and a private one goes with its last call.
//   CHECK-NOT: @double
//   CHECK-NOT: @quadruple
// CHECK-LABEL: func.func @nested_calls
//  CHECK-SAME:   (%[[N:.+]]: i32)
//  CHECK-NEXT:   %[[TWO:.+]] = arith.addi %[[N]], %[[N]]
//  CHECK-NEXT:   %[[FOUR:.+]] = arith.addi %[[TWO]], %[[TWO]]
//  CHECK-NEXT:   return %[[FOUR]]
func.func private @double(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
func.func private @quadruple(%x: i32) -> i32 {
  %two = call @double(%x) : (i32) -> i32
  %four = call @double(%two) : (i32) -> i32
  return %four : i32
}
func.func @nested_calls(%n: i32) -> i32 {
  %0 = call @quadruple(%n) : (i32) -> i32
  return %0 : i32
}

// -----

// CHECK-LABEL: func.func @public_callee_stays
// CHECK-LABEL: func.func @indirect_call_of_constant
//  CHECK-NEXT:   %[[FOLDED:.+]] = arith.constant 49 : i32
//  CHECK-NEXT:   return %[[FOLDED]]
func.func @public_callee_stays(%x: i32) -> i32 {
  %square = arith.muli %x, %x : i32
  return %square : i32
}
func.func @indirect_call_of_constant() -> i32 {
  %f = func.constant @public_callee_stays : (i32) -> i32
  %c7 = arith.constant 7 : i32
  %0 = func.call_indirect %f(%c7) : (i32) -> i32
  return %0 : i32
}

// -----

func.func private @share(%x: i32, %parts: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %none = arith.cmpi eq, %parts, %c0 : i32
  cf.cond_br %none, ^whole, ^split
^whole:
  return %x : i32
^split:
  %part = arith.divui %x, %parts : i32
  return %part : i32
}
// CHECK-LABEL: func.func @returns_become_jumps
//  CHECK-SAME:   (%[[X:.+]]: i32, %[[PARTS:.+]]: i32)
//       CHECK:   cf.cond_br %{{.+}}, ^bb2(%[[X]] : i32), ^bb1
//       CHECK:   %[[PART:.+]] = arith.divui %[[X]], %[[PARTS]]
//  CHECK-NEXT:   cf.br ^bb2(%[[PART]] : i32)
//  CHECK-NEXT: ^bb2(%[[RESULT:.+]]: i32):
//  CHECK-NEXT:   return %[[RESULT]]
func.func @returns_become_jumps(%x: i32, %parts: i32) -> i32 {
  %0 = call @share(%x, %parts) : (i32, i32) -> i32
  return %0 : i32
}
// CHECK-LABEL: func.func @loop_takes_one_block_only
//       CHECK:   func.call @share
func.func @loop_takes_one_block_only(%x: i32, %n: i32) -> i32 {
  %c1 = arith.constant 1 : i32
  %0 = scf.for %i = %c1 to %n step %c1 iter_args(%rest = %x) -> i32 : i32 {
    %1 = func.call @share(%rest, %i) : (i32, i32) -> i32
    scf.yield %1 : i32
  }
  return %0 : i32
}

// -----

func.func private @read(%buffer: memref<8xf32>, %at: index) -> f32 {
  %0 = affine.load %buffer[%at] : memref<8xf32>
  return %0 : f32
}
// CHECK-LABEL: func.func @affine_operands_stay_valid
//  CHECK-SAME:   (%[[BUFFER:[^:]+]]:
//       CHECK:   affine.for
//  CHECK-NEXT:     affine.load %[[BUFFER]][
//       CHECK:     func.call @read
func.func @affine_operands_stay_valid(%buffer: memref<8xf32>, %places: memref<8xindex>, %fixed: index) {
  affine.for %i = 0 to 8 {
    %direct = func.call @read(%buffer, %fixed) : (memref<8xf32>, index) -> f32
    %place = affine.load %places[%i] : memref<8xindex>
    %gathered = func.call @read(%buffer, %place) : (memref<8xf32>, index) -> f32
    %sum = arith.addf %direct, %gathered : f32
    affine.store %sum, %buffer[%i] : memref<8xf32>
  }
  return
}

// -----

func.func private @declared()
func.func private @marked() attributes {no_inline} { return }
func.func private @plain() { return }
func.func private @unknown_ops() {
  "other.op"() : () -> ()
  return
}
func.func private @recursive() {
  call @recursive() : () -> ()
  return
}
// CHECK-LABEL: func.func @calls_that_stay
//  CHECK-NEXT:   call @declared
//  CHECK-NEXT:   call @marked
//  CHECK-NEXT:   call @plain
//  CHECK-NEXT:   call @unknown_ops
//  CHECK-NEXT:   call @recursive
func.func @calls_that_stay() {
  call @declared() : () -> ()
  call @marked() : () -> ()
  call @plain() {no_inline} : () -> ()
  call @unknown_ops() : () -> ()
  call @recursive() : () -> ()
  return
}

// -----

// CHECK-LABEL: func.func @ping
//  CHECK-NEXT:   call @pong
// CHECK-LABEL: func.func @pong
//  CHECK-NEXT:   call @ping
func.func @ping() {
  call @pong() : () -> ()
  return
}
func.func @pong() {
  call @ping() : () -> ()
  return
}
