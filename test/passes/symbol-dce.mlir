// RUN: pyopt %s --split-input-file --symbol-dce | FileCheck %s
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(builtin.module(symbol-dce))' | FileCheck %s --check-prefix=INNER

// CHECK-LABEL: module @reachable
//  CHECK-NEXT:   memref.global "private" @table
//  CHECK-NEXT:   func.func private @in_attribute
//  CHECK-NEXT:   func.func private @helper
//       CHECK:   func.func @main
module @reachable {
  memref.global "private" @spare : memref<4xf32>
  memref.global "private" @table : memref<4xf32>
  func.func private @unused()
  func.func private @in_attribute()
  func.func private @helper() {
    %0 = memref.get_global @table : memref<4xf32>
    return
  }
  func.func @main() attributes {my.hooks = [{first = @in_attribute}]} {
    call @helper() : () -> ()
    return
  }
}

// -----

// CHECK-LABEL: module @dead_cycle {
//  CHECK-NEXT: }
module @dead_cycle {
  func.func private @ping() {
    call @pong() : () -> ()
    return
  }
  func.func private @pong() {
    call @ping() : () -> ()
    return
  }
}

// -----

// A nested symbol goes only if the pass sees all that could refer to it.
// CHECK-LABEL: module @library {
//  CHECK-NEXT:   func.func nested @wanted
//  CHECK-NEXT: }
// INNER-LABEL: module @library {
//  INNER-NEXT:   func.func nested @wanted
//  INNER-NEXT:   func.func nested @unwanted
//  INNER-NEXT: }
module @library {
  func.func nested @wanted()
  func.func nested @unwanted()
  func.func private @own()
}
func.func @main() attributes {my.uses = @library::@wanted} {
  return
}
