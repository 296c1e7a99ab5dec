// RUN: pyopt %s --gpu-decompose-memrefs --check-semantics | FileCheck %s

!any = memref<?x?xf32, strided<[?, ?], offset: ?>>
!row = memref<2xf32, strided<[?], offset: ?>>

// CHECK-LABEL: func @views
//       CHECK:   %[[BASE:[^,]+]], %{{.+}} = memref.extract_strided_metadata %arg0
//       CHECK:   memref.store %{{.+}}, %arg0[
//       CHECK:   gpu.launch
//   CHECK-NOT:     memref.subview
//       CHECK:     memref.reinterpret_cast %[[BASE]] to offset: [%{{.+}}], sizes: [2]
//       CHECK:     memref.load %{{.+}}[] : memref<f32, strided<[], offset: ?>>
//       CHECK:     memref.store %{{.+}}, %{{.+}}[] : memref<f32, strided<[], offset: ?>>
func.func @views(%a: !any, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  memref.store %x, %a[%c0, %c0] : !any
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %row = memref.subview %a[%c1, %tx] [1, 2] [1, 1] : !any to !row
    affine.for %i = 0 to 2 {
      %y = memref.load %row[%i] : !row
      memref.store %y, %a[%tx, %i] : !any
    }
    gpu.terminator
  }
  return
}
