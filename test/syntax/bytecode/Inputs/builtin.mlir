// One of each attribute, type and location that the builtin dialect encodes, and each shape of op.
module @sample attributes {
  a.numbers = [true, -1 : i8, 200 : ui8, -3 : si16, -5 : i32, -9223372036854775808, 7 : index, -2 : i128, 0 : i65,
               18446744073709551616 : ui100, 0 : i0],
  a.floats = [1.5 : f16, -0.0 : f32, 0x7FF8000000000001 : f64, 2.0 : bf16, 3.0 : f80, -4.0 : f128, 1.0 : f8E4M3FN,
              1.0 : tf32],
  a.strings = ["", "a\00\FF\22", "typed" : i8, @flat, @a::@"b c"::@d, unit, {k = {}}],
  a.arrays = [array<i1: true, false>, array<i8: -1>, array<f32: 1.0, 2.0>, array<i64>],
  a.dense = [dense<[true, false, true]> : vector<3xi1>, dense<true> : tensor<100xi1>, dense<> : tensor<0xf32>,
             dense<[1, -2]> : tensor<2xi4>, dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>,
             dense<7> : tensor<1000000000x1000000000xindex>, dense<["a", "b"]> : tensor<2x!llvm.ptr>,
             dense<"s"> : tensor<9x!llvm.ptr>, sparse<[[0, 1], [2, 2]], [1.0, 2.0]> : tensor<3x3xf32>,
             sparse<> : tensor<4xi8>],
  a.resources = [dense_resource<weights> : tensor<2xi32>, dense_resource<absent> : tensor<2xi32>],
  a.distinct = [distinct[0]<>, distinct[1]<>, distinct[0]<>, distinct[2]<1 : i8>],
  a.types = [none, tuple<>, tuple<i1, complex<f64>>, () -> (), (index) -> (f32, f32), tensor<?x0xf32>, tensor<*xi8>,
             tensor<2xf32, "encoding">, vector<f32>, vector<2x[4]xi1>, memref<f32>, memref<?xf32, strided<[?]>, 3>,
             memref<2x2xf32, affine_map<(i, j) -> (j, i)>>, memref<*xf32>, memref<*xf32, #gpu.address_space<private>>],
  a.set = affine_set<(i)[n] : (n - i >= 0)>
} {
  func.func private @declared(i32 {a.b}) loc("f":1:2 to :9)
  func.func @shapes(%m: memref<8x?xf32> loc("m"), %n: index loc(unknown)) -> index attributes {no_inline} {
    cf.br ^second loc("f":1:2 to 3:4)
  ^first(%given: index loc("given"("f":5:6))):
    %size = memref.dim %view, %given : memref<4x?xf32, strided<[?, 1]>> loc(callsite("callee" at "f":7:8))
    %sum = scf.for %i = %given to %n step %size iter_args(%acc = %size) -> index {
      %next = affine.linearize_index disjoint [%acc, %i] by (4, %size) : index loc(fused["a", "b"])
      scf.yield %next : index loc(fused<"why">["a"])
    }
    affine.for %j loc("j") = 0 to 4 {
    }
    return %sum : index
  ^second:
    %view = memref.subview %m[0, 0] [4, %n] [1, 1] : memref<8x?xf32> to memref<4x?xf32, strided<[?, 1]>>
    %word = arith.index_cast %n : index to i32
    %low, %high = arith.mulsi_extended %word, %word : i32
    %wide = llvm.add %high, %low overflow<nsw> : i32
    cf.br ^first(%n : index)
  }
}
{-# dialect_resources: {builtin: {weights: "0x080000000100000002000000"}} #-}
