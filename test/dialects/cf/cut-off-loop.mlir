// RUN: pyopt %s --canonicalize | FileCheck %s
// RUN: pyopt %s --canonicalize=top-down=false | FileCheck %s

// If the blocks of the dead loop were merged, its product would come to use itself.
// CHECK-LABEL: func.func @loop_behind_a_dead_block
//  CHECK-NEXT:   return %arg0
func.func @loop_behind_a_dead_block(%x: i32, %done: i1) -> i32 {
  %false = arith.constant false
  %three = arith.constant 3 : i32
  cf.cond_br %false, ^before, ^end(%x : i32)
^before:
  cf.cond_br %done, ^head(%x : i32), ^end(%three : i32)
^head(%power: i32):
  cf.cond_br %done, ^end(%power : i32), ^body
^body:
  %next = arith.muli %power, %three : i32
  cf.br ^head(%next : i32)
^end(%result: i32):
  return %result : i32
}
