// C += A * B on halves, summed in f32. On an NVIDIA GPU it runs on tensor cores:
//
//   pyopt examples/half-matmul.mlir --linalg-to-nvvm-pipeline | pyopt-translate --mlir-to-ptx

func.func @matmul(%a: memref<256x512xf16>, %b: memref<512x384xf16>, %c: memref<256x384xf32>) {
  linalg.matmul ins(%a, %b : memref<256x512xf16>, memref<512x384xf16>) outs(%c : memref<256x384xf32>)
  return
}
