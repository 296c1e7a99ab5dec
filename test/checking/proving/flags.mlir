// REQUIRES: z3
// RUN: pyopt %s --canonicalize --check-semantics --prove -o %t.mlir 2>&1 | FileCheck %s --check-prefix=PASS
// RUN: pyopt %s --equivalent-to %t.mlir --prove 2>&1 | FileCheck %s
// RUN: pyopt %s --convert-to-llvm --reconcile-unrealized-casts -o %t.llvm.mlir
// RUN: pyopt %s --equivalent-to %t.llvm.mlir --prove --prove-limit=2 | FileCheck %s --check-prefix=LLVM

// PASS-NOT: @undone
// PASS: warning: @dynamic is not proved after {{.*}}canonicalize{{.*}}: it has a value of type 'tensor<?xi8>'

// CHECK: @undone: proved
// LLVM: @undone: proved
func.func @undone(%m: memref<4xi32>, %i: index, %y: i32) -> (i32, i32) {
  %x = memref.load %m[%i] : memref<4xi32>
  %sum = arith.addi %x, %y : i32
  %difference = arith.subi %sum, %y : i32
  memref.store %difference, %m[%i] : memref<4xi32>
  return %sum, %difference : i32, i32
}

// CHECK: @dynamic: same on
// CHECK: note: @dynamic: not proved: it has a value of type 'tensor<?xi8>', whose size is not fixed
func.func @dynamic(%t: tensor<?xi8>) -> tensor<?xi8> {
  %same = arith.andi %t, %t : tensor<?xi8>
  return %same : tensor<?xi8>
}
