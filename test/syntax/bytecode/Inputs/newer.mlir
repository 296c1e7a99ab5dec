// What the MLIR in today's IREE encodes, and MLIR 22 keeps as text.
module attributes {
  a.maps = [affine_map<(i, j)[n] -> (j, n, -7, i + 5, i * 3, i mod 4, i floordiv 6, i ceildiv n)>, affine_map<() -> ()>,
            affine_map<(i, j) -> (i, j)>, affine_map<(i, j, k) -> (k, i, j)>, affine_map<(i, j, k) -> (k, i)>],
  a.set = affine_set<(i)[n] : (i >= 0, n == 0)>,
  a.strides = strided<[?, 3], offset: 4>,
  a.floats = [tf32, f8E5M2, f8E4M3, f8E4M3FN, f8E5M2FNUZ, f8E4M3FNUZ, f8E4M3B11FNUZ, f8E3M4, f4E2M1FN, f6E2M3FN,
              f6E3M2FN, f8E8M0FNU]
} {}
