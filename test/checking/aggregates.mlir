// RUN: pyopt %s --cse --check-semantics=strict -o /dev/null
// RUN: sed 's/%%x, %%zero\[1, 1\]/%%x, %%zero[1, 0]/; s/constant @first/constant @second/' %s > %t.mlir
// RUN: not pyopt %s --equivalent-to %t.mlir 2>&1 | FileCheck %s

// A struct is compared scalar by scalar, however it nests.
// CHECK: @nested: different
llvm.func @nested(%x: i32) -> !llvm.struct<(i32, array<2 x i32>)> {
  %unused = llvm.add %x, %x : i32
  %zero = llvm.mlir.zero : !llvm.struct<(i32, array<2 x i32>)>
  %filled = llvm.insertvalue %x, %zero[1, 1] : !llvm.struct<(i32, array<2 x i32>)>
  llvm.return %filled : !llvm.struct<(i32, array<2 x i32>)>
}

// A function as a value is compared by its name.
// CHECK: @callback: different
// CHECK: note: @callback: result 0 was @first, and now is @second
func.func @callback() -> (() -> ()) {
  %unused = arith.constant 1 : i32
  %chosen = func.constant @first : () -> ()
  return %chosen : () -> ()
}

func.func private @first()
func.func private @second()
