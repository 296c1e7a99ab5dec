// RUN: pyopt %s --allow-unregistered-dialect --canonicalize --check-semantics -o %t 2>&1 | FileCheck %s
// RUN: not pyopt %s --allow-unregistered-dialect --canonicalize --check-semantics=strict 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STRICT
// RUN: pyopt %s --allow-unregistered-dialect --canonicalize --check-semantics=quick 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUICK

// Each function has a dead constant, so that the pass changes it.
// QUICK-NOT: warning
//     QUICK: func.func @no_meaning

//  CHECK: warning: @no_meaning is not checked after pass 'canonicalize': 'some.op' op has no meaning yet
// STRICT: error: @no_meaning is not checked after pass 'canonicalize': 'some.op' op has no meaning yet
func.func @no_meaning() {
  %dead = arith.constant 0 : index
  "some.op"() : () -> ()
  return
}

// CHECK: warning: @never_defined is not checked {{.*}}: the original is undefined on every input tried: 'memref.load'
func.func @never_defined(%data: memref<4xf32>) -> f32 {
  %dead = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %element = memref.load %data[%c4] : memref<4xf32>
  return %element : f32
}

// CHECK: warning: @endless is not checked {{.*}} was still running after the limit of {{[0-9]+}} steps
func.func @endless() {
  %dead = arith.constant 0 : index
  cf.br ^again
^again:
  cf.br ^again
}

// CHECK: warning: @huge is not checked {{.*}} needs an input of 1000000000 elements, and the limit is
func.func @huge(%data: memref<1000000000xf32>) {
  %dead = arith.constant 0 : index
  return
}

// CHECK-NOT: @unchanged_needs_no_run
func.func @unchanged_needs_no_run() {
  "some.op"() : () -> ()
  return
}

// CHECK: warning: @vast_argument is not checked {{.*}} has an integer of 100000 bits, and the interpreter's limit is
func.func @vast_argument(%x: vector<2xi100000>) {
  %dead = arith.constant 0 : index
  return
}

// CHECK: warning: @vast_step is not checked {{.*}} has an integer of 100000 bits
func.func @vast_step(%x: i8) -> i8 {
  %dead = arith.constant 0 : index
  %wide = arith.extsi %x : i8 to i100000
  %shifted = arith.shli %wide, %wide : i100000
  %low = arith.trunci %shifted : i100000 to i8
  return %low : i8
}
