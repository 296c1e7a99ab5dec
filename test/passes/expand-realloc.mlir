// RUN: pyopt %s --expand-realloc | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: pyopt %s --expand-realloc=emit-deallocs=false | FileCheck %s --check-prefixes=CHECK,KEEP

// CHECK-LABEL: func.func @resize
//       CHECK:   %[[OLD:.+]] = memref.alloc() : memref<2xi32>
//       CHECK:   scf.if
//       CHECK:     %[[NEW:.+]] = memref.alloc(%arg1)
//       CHECK:     %[[FRONT:.+]] = memref.subview %[[NEW]][0] [2] [1]
//       CHECK:     memref.copy %[[OLD]], %[[FRONT]]
//        FREE:     memref.dealloc %[[OLD]]
//    KEEP-NOT:     memref.dealloc
//       CHECK:   } else {
//       CHECK:     memref.reinterpret_cast %[[OLD]]
func.func @resize(%data: memref<2xi32>, %size: index) -> memref<?xi32> {
  %old = memref.alloc() : memref<2xi32>
  memref.copy %data, %old : memref<2xi32> to memref<2xi32>
  %new = memref.realloc %old(%size) : memref<2xi32> to memref<?xi32>
  return %new : memref<?xi32>
}
