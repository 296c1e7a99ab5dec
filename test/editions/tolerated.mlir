// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s

// mlir-opt 22 still reads these older spellings, so they don't date the file. Before, `assign` had the number 2.
// CHECK: %{{.+}} = "memref.assume_alignment"
// CHECK: "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}>
// CHECK: "memref.atomic_rmw"({{.+}}) <{kind = 3 : i64}>
func.func @f(%m: memref<1xi32>, %i: index, %x: i32) {
  memref.assume_alignment %m, 64 : memref<1xi32>
  %stack = "memref.alloca"() {operand_segment_sizes = array<i32: 0, 0>} : () -> memref<1xi32>
  %old = memref.atomic_rmw assign %x, %m[%i] : (i32, memref<1xi32>) -> i32
  return
}

// CHECK: known_block_size = array<i32: 32, 1, 1>
gpu.module @kernels {
  gpu.func @kernel() kernel attributes {known_block_size = [32 : i32, 1 : i32, 1 : i32]} {
    gpu.return
  }
}
