// y += a * x, as loops that --gpu-map-parallel-loops gives to blocks and to their threads.

func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  %length = memref.dim %y, %c0 : memref<?xf32>
  scf.parallel (%start) = (%c0) to (%length) step (%c64) {
    %size = affine.min affine_map<(start)[length] -> (64, length - start)>(%start)[%length]
    scf.parallel (%offset) = (%c0) to (%size) step (%c1) {
      %i = arith.addi %start, %offset : index
      %factor = memref.load %x[%i] : memref<?xf32>
      %old = memref.load %y[%i] : memref<?xf32>
      %product = arith.mulf %a, %factor : f32
      %new = arith.addf %old, %product : f32
      memref.store %new, %y[%i] : memref<?xf32>
    }
  }
  return
}
