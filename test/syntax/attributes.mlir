// RUN: pyopt %s --allow-unregistered-dialect --verify-roundtrip --mlir-print-local-scope | FileCheck %s

// CHECK: [1, -1 : i8, 255 : ui8, 16 : index, true, 18446744073709551616 : i128]
"test.integers"() {v = [1 : i64, 255 : i8, 0xFF : ui8, 0x10 : index, 1 : i1, 18446744073709551616 : i128]} : () -> ()

// Six digits if they read back, else all digits, else bits.
// CHECK: [1.000000e-01 : f32, 3.14159274 : f32, 0x4B800000 : f32, 1.2345678000000001E-4, -0.000000e+00 : f16, 0x7FC00123 : f32]
"test.floats"() {v = [0.1 : f32, 3.14159265 : f32, 16777216.0 : f32, 0.00012345678, -0.0 : f16, 0x7FC00123 : f32]} : () -> ()

// CHECK: [1.000980e-01 : bf16, 0x7C00 : f16, 4.480000e+02 : f8E4M3FN, 6.000000e+00 : f4E2M1FN]
"test.rounding"() {v = [0.1 : bf16, 1.0e9 : f16, 450.0 : f8E4M3FN, 7.0 : f4E2M1FN]} : () -> ()

// CHECK: {"a key" = "q\22\0A\\\C3\A9\FF\00", ref = @a::@"b c", unit}
"test.text"() {unit = unit, ref = @"a"::@"b c", "a key" = "q\"\n\\é\ff\00"} : () -> ()

// CHECK: [dense<7> : tensor<2x2xi8>, dense<[1, -2]> : tensor<2xi16>, dense<> : tensor<0xf32>, dense<[true, false]> : vector<2xi1>]
"test.dense"() {v = [dense<[[7, 7], [7, 7]]> : tensor<2x2xi8>, dense<"0x0100FEFF"> : tensor<2xi16>, dense<> : tensor<0xf32>, dense<[true, false]> : vector<2xi1>]} : () -> ()

// CHECK: [array<i32: 1, -2>, array<f32>, sparse<1, 2.000000e+00> : tensor<4xf32>, #other.thing<"a>", [1]>]
"test.others"() {v = [array<i32: 1, -2>, array<f32>, sparse<[[1]], [2.0]> : tensor<4xf32>, #other.thing<"a>", [1]>]} : () -> ()

// CHECK: () -> (memref<?x4xf32, strided<[4, 1], offset: ?>, 3>, memref<2xi1>, tensor<*xcomplex<f32>>, vector<[4]x2xsi8>, tuple<>, (i1) -> (() -> ()))
%types:6 = "test.types"() : () -> (memref<? x 4 x f32, strided<[4, 1], offset: ?>, 3>, memref<2xi1, affine_map<(i) -> (i)>, 0>, tensor<*xcomplex<f32>>, vector<[4]x2xsi8>, tuple<>, (i1) -> (() -> ()))

// The least integer is written as a minus and a number that alone is too large.
// CHECK: affine_map<(d0, d1) -> (-9223372036854775808, d0 - 9223372036854775808, d0 - d1 * 9223372036854775808)>
"test.least"() {v = affine_map<(i, j) -> (-9223372036854775807 - 1, i - 9223372036854775808, i + j * -9223372036854775808)>} : () -> ()
