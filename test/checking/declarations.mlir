// RUN: sed -e 's/call @note(%%a)/call @note(%%b)/' -e '/once more$/d' -e 's/return %%after/return %%before/' \
// RUN:   -e 's/addi %%made, %%x/addi %%x, %%made/' %s > %t.mlir
// RUN: not pyopt %s --equivalent-to %t.mlir 2>&1 | FileCheck %s

// A declared function is observed from outside, writes to its buffers, and gives the same results in both runs.
//      CHECK: @other_argument: different
// CHECK-NEXT: @lost_call: different
// CHECK-NEXT: @stale_load: different
// CHECK-NEXT: @commuted: same
//      CHECK: @other_argument: argument 0 of call 1, to @note, was
//      CHECK: @lost_call: the list of calls to declarations was @make @make, and now is @make
//      CHECK: @stale_load: result 0 was
func.func private @note(i32)
func.func private @make() -> i32
func.func private @update(memref<i32>)

func.func @other_argument(%a: i32, %b: i32) {
  call @note(%a) : (i32) -> ()
  return
}

func.func @lost_call() {
  %first = call @make() : () -> i32
  %second = call @make() : () -> i32  // once more
  return
}

func.func @stale_load(%cell: memref<i32>) -> i32 {
  %before = memref.load %cell[] : memref<i32>
  call @update(%cell) : (memref<i32>) -> ()
  %after = memref.load %cell[] : memref<i32>
  return %after : i32
}

func.func @commuted(%x: i32) -> i32 {
  %made = call @make() : () -> i32
  %sum = arith.addi %made, %x : i32
  return %sum : i32
}
