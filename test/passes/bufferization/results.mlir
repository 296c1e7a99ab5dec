// RUN: pyopt %s --drop-equivalent-buffer-results --buffer-results-to-out-params | FileCheck %s --check-prefixes=CHECK,COPY
// RUN: pyopt %s --drop-equivalent-buffer-results --buffer-results-to-out-params=hoist-static-allocs \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HOIST

//     CHECK: func private @callee(%{{.+}}: memref<2xf32>, %[[X:.+]]: f32, %[[OUT:.+]]: memref<2xf32>) -> f32
//      COPY:   memref.copy %{{.+}}, %[[OUT]]
// HOIST-NEXT:   linalg.fill {{.*}} outs(%[[OUT]] :
// CHECK-NEXT:   return %[[X]] : f32
func.func private @callee(%m: memref<2xf32>, %x: f32) -> (memref<2xf32>, memref<2xf32>, f32) {
  %new = memref.alloc() : memref<2xf32>
  linalg.fill ins(%x : f32) outs(%new : memref<2xf32>)
  return %m, %new, %x : memref<2xf32>, memref<2xf32>, f32
}

// A public function keeps its signature.
//      CHECK: func @caller(%[[M:.+]]: memref<2xf32>, %[[Y:.+]]: f32) -> (memref<2xf32>, memref<2xf32>, f32)
// CHECK-NEXT:   %[[NEW:.+]] = memref.alloc()
// CHECK-NEXT:   %[[Z:.+]] = call @callee(%[[M]], %[[Y]], %[[NEW]])
// CHECK-NEXT:   return %[[M]], %[[NEW]], %[[Z]]
func.func @caller(%m: memref<2xf32>, %x: f32) -> (memref<2xf32>, memref<2xf32>, f32) {
  %0:3 = call @callee(%m, %x) : (memref<2xf32>, f32) -> (memref<2xf32>, memref<2xf32>, f32)
  return %0#0, %0#1, %0#2 : memref<2xf32>, memref<2xf32>, f32
}
