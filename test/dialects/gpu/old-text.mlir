// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --edition=22 | FileCheck %s --check-prefix=TODAY

// CHECK: %0 = "gpu.block_id"() {dimension = "y"} : () -> index
// TODAY: %block_id_y = gpu.block_id y
func @id_in_generic_form() -> index {
  %0 = "gpu.block_id"() {dimension = "y"} : () -> index
  return %0 : index
}
