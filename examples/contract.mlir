// C += A * B, with one block for each 16 x 16 tile of C. It is written for one thread in a block, and
// --convert-vector-to-gpu hands that thread's work to a warp and its tensor cores.

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @matmul(%A: memref<32x64xf16>, %B: memref<64x48xf16>, %C: memref<32x48xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c16 = arith.constant 16 : index
  %c64 = arith.constant 64 : index
  %half = arith.constant 0.0 : f16
  %single = arith.constant 0.0 : f32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c2, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %i = arith.muli %by, %c16 : index
    %j = arith.muli %bx, %c16 : index
    %c = vector.transfer_read %C[%i, %j], %single {in_bounds = [true, true]} : memref<32x48xf32>, vector<16x16xf32>
    %total = scf.for %k = %c0 to %c64 step %c16 iter_args(%sum = %c) -> vector<16x16xf32> {
      %a = vector.transfer_read %A[%i, %k], %half {in_bounds = [true, true]} : memref<32x64xf16>, vector<16x16xf16>
      %b = vector.transfer_read %B[%k, %j], %half {in_bounds = [true, true]} : memref<64x48xf16>, vector<16x16xf16>
      %more = vector.contract #matmul %a, %b, %sum : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
      scf.yield %more : vector<16x16xf32>
    }
    vector.transfer_write %total, %C[%i, %j] {in_bounds = [true, true]} : vector<16x16xf32>, memref<32x48xf32>
    gpu.terminator
  }
  return
}
