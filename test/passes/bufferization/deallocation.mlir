// RUN: pyopt %s --split-input-file --verify-diagnostics --buffer-deallocation-pipeline \
// RUN:   --convert-bufferization-to-memref | FileCheck %s

// CHECK-LABEL: func @frees_what_it_keeps_to_itself
//       CHECK:   %[[A:.+]] = memref.alloc()
//       CHECK:   %[[B:.+]] = memref.alloc()
//       CHECK:   memref.copy
//  CHECK-NEXT:   memref.dealloc %[[A]]
//  CHECK-NEXT:   return %[[B]]
func.func @frees_what_it_keeps_to_itself(%x: f32) -> memref<2xf32> {
  %a = memref.alloc() : memref<2xf32>
  %b = memref.alloc() : memref<2xf32>
  linalg.fill ins(%x : f32) outs(%a : memref<2xf32>)
  memref.copy %a, %b : memref<2xf32> to memref<2xf32>
  return %b : memref<2xf32>
}

// -----

// CHECK-LABEL: func @owned_on_one_path
//       CHECK:   %[[M:.+]] = scf.if %[[C:.+]] -> (memref<f32>)
//       CHECK:   %[[BASE:[^,]+]], %{{.+}} = memref.extract_strided_metadata %[[M]]
//       CHECK:   scf.if %[[C]] {
//  CHECK-NEXT:     memref.dealloc %[[BASE]]
func.func @owned_on_one_path(%c: i1, %given: memref<f32>, %x: f32) -> f32 {
  %m = scf.if %c -> memref<f32> {
    %new = memref.alloc() : memref<f32>
    memref.store %x, %new[] : memref<f32>
    scf.yield %new : memref<f32>
  } else {
    scf.yield %given : memref<f32>
  }
  %0 = memref.load %m[] : memref<f32>
  return %0 : f32
}

// -----

// The caller frees the result, so it must be a copy, and one with the stated strides.
// CHECK-LABEL: func @returns_a_view_of_an_argument
//       CHECK:   %[[ROW:.+]] = memref.alloc
//       CHECK:   memref.reinterpret_cast %[[ROW]] to offset: [1], sizes: [2], strides: [2]
//       CHECK:   memref.copy
func.func @returns_a_view_of_an_argument(%m: memref<4xf32>) -> memref<2xf32, strided<[2], offset: 1>> {
  %0 = memref.subview %m[1] [2] [2] : memref<4xf32> to memref<2xf32, strided<[2], offset: 1>>
  return %0 : memref<2xf32, strided<[2], offset: 1>>
}

// -----

// Each way out of the switch frees the buffer once: right away, or after its last use.
// CHECK-LABEL: func @switch
//       CHECK:   %[[M:.+]] = memref.alloc()
//       CHECK:   cf.switch
//   CHECK-NOT:   memref.dealloc
//       CHECK:   memref.load %[[M]]
//  CHECK-NEXT:   memref.dealloc %[[M]]
//  CHECK-NEXT:   return
//  CHECK-NEXT: ^bb2:
//  CHECK-NEXT:   memref.dealloc %[[M]]
//  CHECK-NEXT:   return
func.func @switch(%k: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.store %k, %m[] : memref<i32>
  cf.switch %k : i32, [default: ^unused, 1: ^used]
^unused:
  return %k : i32
^used:
  %0 = memref.load %m[] : memref<i32>
  return %0 : i32
}

// -----

// The loop is given a buffer that it doesn't own, and then owns the one of each trip.
// CHECK-LABEL: func @while_loop
//       CHECK:   %[[R:.+]]:3 = scf.while ({{.*}}, %{{.+}} = %false) : (memref<f32>, index, i1)
//       CHECK:     memref.alloc
//       CHECK:     scf.if
//  CHECK-NEXT:       memref.dealloc
//       CHECK:     scf.yield {{.*}}, %true
//       CHECK:   scf.if %[[R]]#2
//  CHECK-NEXT:     memref.dealloc
func.func @while_loop(%given: memref<f32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.while (%m = %given, %i = %c0) : (memref<f32>, index) -> (memref<f32>, index) {
    %goes_on = arith.cmpi ne, %i, %c3 : index
    scf.condition(%goes_on) %m, %i : memref<f32>, index
  } do {
  ^bb0(%m: memref<f32>, %i: index):
    %new = memref.alloc() : memref<f32>
    memref.copy %m, %new : memref<f32> to memref<f32>
    %next = arith.addi %i, %c1 : index
    scf.yield %new, %next : memref<f32>, index
  }
  %0 = memref.load %r#0[] : memref<f32>
  return %0 : f32
}

// -----

// CHECK-LABEL: func @grows
//       CHECK:   scf.if
//       CHECK:     memref.alloc
//       CHECK:     memref.copy
//       CHECK:   } else {
//       CHECK:     memref.reinterpret_cast
//       CHECK:   call @dealloc_helper
//       CHECK: func private @dealloc_helper
func.func @grows(%x: f32, %c: i1) -> f32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.select %c, %c1, %c4 : index
  %old = memref.alloc() : memref<2xf32>
  linalg.fill ins(%x : f32) outs(%old : memref<2xf32>)
  %new = memref.realloc %old(%n) : memref<2xf32> to memref<?xf32>
  %c0 = arith.constant 0 : index
  %0 = memref.load %new[%c0] : memref<?xf32>
  return %0 : f32
}

// -----

func.func @frees_by_itself(%m: memref<f32>) {
  // expected-error @+1 {{frees a buffer itself, which only a 'memref.dealloc' with 'bufferization.manual_deallocation'}}
  memref.dealloc %m : memref<f32>
  return
}
