// RUN: sed 's/%%upper\[%%c0\] : memref<4/%%whole[%%c4] : memref<8/' %s > %t.same.mlir
// RUN: pyopt %s --equivalent-to %t.same.mlir | FileCheck %s --check-prefix=SAME
// RUN: sed 's/constant 16 :/constant 12 :/' %s > %t.moved.mlir
// RUN: not pyopt %s --equivalent-to %t.moved.mlir | FileCheck %s --check-prefix=MOVED

// Byte 16 of the buffer is its element 4.
//  SAME: @fifth: same
// MOVED: @fifth: different
func.func @fifth() -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %offset = arith.constant 16 : index
  %whole = hal.interface.binding.subspan @io::@data[%c0] : memref<8xf32>
  %upper = hal.interface.binding.subspan @io::@data[%offset] : memref<4xf32>
  %element = memref.load %upper[%c0] : memref<4xf32>
  return %element : f32
}
