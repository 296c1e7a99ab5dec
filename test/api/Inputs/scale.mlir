func.func @scale(%buffer: memref<?xf32>, %factor: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %old = memref.load %buffer[%c0] : memref<?xf32>
  %new = arith.mulf %old, %factor : f32
  memref.store %new, %buffer[%c0] : memref<?xf32>
  return %old : f32
}
