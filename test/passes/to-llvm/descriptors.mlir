// RUN: pyopt-run %s | FileCheck %s
// RUN: pyopt %s --convert-to-llvm --reconcile-unrealized-casts -o %t.mlir
// RUN: not grep -E "(memref|arith|func)\.[a-z]" %t.mlir
// RUN: pyopt-run %t.mlir | FileCheck %s
// RUN: %if llvmlite %{ pyopt-run %t.mlir --device cpu | FileCheck %s %}
// RUN: pyopt %s --memref-expand | FileCheck %s --check-prefix=EXPAND

// Views whose descriptors are built at run time show the same elements before and after the lowering.

func.func private @printMemrefI32(memref<*xi32>)

memref.global "private" constant @numbers : memref<6xi32> = dense<[1, 2, 3, 4, 5, 6]>
memref.global "private" constant @shape : memref<2xi16> = dense<[3, 2]>

func.func private @in_any_rank(%shape: memref<?xi16>) -> memref<*xi32> {
  %numbers = memref.get_global @numbers : memref<6xi32>
  %0 = memref.reshape %numbers(%shape) : (memref<6xi32>, memref<?xi16>) -> memref<*xi32>
  return %0 : memref<*xi32>
}

func.func @main() {
  %shape = memref.get_global @shape : memref<2xi16>
  %sizes = memref.cast %shape : memref<2xi16> to memref<?xi16>

  //      CHECK: sizes = [3, 2] strides = [2, 1]
  // CHECK-NEXT: [1, 2],
  // CHECK-NEXT: [3, 4],
  %any = call @in_any_rank(%sizes) : (memref<?xi16>) -> memref<*xi32>
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()

  //      CHECK: sizes = [2, 3] strides = [1, 2]
  // CHECK-NEXT: [1, 3, 5],
  //     EXPAND: %[[COLUMNS:.+]] = arith.index_cast
  //     EXPAND: memref.reinterpret_cast %{{.+}} to offset: [0], sizes: [3, %[[COLUMNS]]]
  %matrix = memref.reshape %any(%shape) : (memref<*xi32>, memref<2xi16>) -> memref<3x?xi32>
  %turned = memref.transpose %matrix (i, j) -> (j, i) : memref<3x?xi32> to memref<?x3xi32, strided<[1, ?]>>
  %any_turned = memref.cast %turned : memref<?x3xi32, strided<[1, ?]>> to memref<*xi32>
  call @printMemrefI32(%any_turned) : (memref<*xi32>) -> ()

  //      CHECK: sizes = [2, 3] strides = [3, 1]
  // CHECK-NEXT: [1, 3, 5],
  // CHECK-NEXT: [2, 4, 6]
  %c0 = arith.constant 0 : index
  %rows = memref.dim %any_turned, %c0 : memref<*xi32>
  %copy = memref.alloc(%rows) : memref<?x3xi32>
  %any_copy = memref.cast %copy : memref<?x3xi32> to memref<*xi32>
  memref.copy %any_turned, %any_copy : memref<*xi32> to memref<*xi32>
  call @printMemrefI32(%any_copy) : (memref<*xi32>) -> ()
  memref.dealloc %any_copy : memref<*xi32>
  return
}
