// RUN: pyopt-run %s | FileCheck %s --strict-whitespace
// RUN: pyopt %s --lower-to-llvm-pipeline -o %t.mlir
// RUN: pyopt-run %t.mlir | FileCheck %s --strict-whitespace
// RUN: %if llvmlite %{ pyopt-run %t.mlir --device cpu | FileCheck %s --strict-whitespace %}

// The interpreter, before and after the lowering, and the CPU print what mlir-runner prints.

func.func private @printMemrefF32(tensor<*xf32>)
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemref1dI32(memref<?xi32, strided<[?], offset: ?>>) attributes {llvm.emit_c_interface}
func.func private @printMemrefInd(memref<*xindex>)
func.func private @verifyMemRefInd(memref<*xindex>, memref<*xindex>) -> i64
func.func private @printI64(i64)
func.func private @printNewline()
func.func private @rtclock() -> f64

memref.global constant @letters : memref<2xi8> = dense<[65, 66]>
memref.global constant @numbers : memref<5xi32> = dense<[1, -2, 3, -4, 5]>
memref.global constant @minus_one : memref<index> = dense<-1>

func.func @main() -> i1 {
  %start = call @rtclock() : () -> f64

  //      CHECK:Unranked Memref base@ = 0x{{[0-9a-f]+}} rank = 3 offset = 0 sizes = [2, 1, 3] strides = [3, 3, 1] data =
  // CHECK-NEXT:{{^..}}[1,    nan,    -nan]],
  // CHECK-NEXT:{{^ .}}[-inf,    1e-07,    1.23457e+06]]]
  %floats = arith.constant dense<[[[1.0, 0x7FC00000, 0xFFC00000]], [[0xFF800000, 1.0e-7, 1234567.0]]]> : tensor<2x1x3xf32>
  %any = tensor.cast %floats : tensor<2x1x3xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()

  // CHECK:[A,  B]
  %letters = memref.get_global @letters : memref<2xi8>
  %bytes = memref.cast %letters : memref<2xi8> to memref<*xi8>
  call @printMemrefI8(%bytes) : (memref<*xi8>) -> ()

  // CHECK-NEXT:{{^}}Memref base@ = 0x{{[0-9a-f]+}} rank = 1 offset = 1 sizes = [2] strides = [2] data =
  // CHECK-NEXT:[-2,  -4]
  %numbers = memref.get_global @numbers : memref<5xi32>
  %odd = memref.subview %numbers[1] [2] [2] : memref<5xi32> to memref<2xi32, strided<[2], offset: 1>>
  %row = memref.cast %odd : memref<2xi32, strided<[2], offset: 1>> to memref<?xi32, strided<[?], offset: ?>>
  call @printMemref1dI32(%row) : (memref<?xi32, strided<[?], offset: ?>>) -> ()

  // CHECK-NEXT:rank = 0 offset = 0 sizes = [] strides = [] data =
  // CHECK-NEXT:[18446744073709551615]
  // CHECK-NEXT:{{^}}0{{$}}
  %minus_one = memref.get_global @minus_one : memref<index>
  %scalar = memref.cast %minus_one : memref<index> to memref<*xindex>
  call @printMemrefInd(%scalar) : (memref<*xindex>) -> ()
  %mismatches = call @verifyMemRefInd(%scalar, %scalar) : (memref<*xindex>, memref<*xindex>) -> i64
  call @printI64(%mismatches) : (i64) -> ()
  call @printNewline() : () -> ()

  // CHECK-NEXT:result0: i1 = True
  %end = call @rtclock() : () -> f64
  %is_later = arith.cmpf oge, %end, %start : f64
  return %is_later : i1
}
