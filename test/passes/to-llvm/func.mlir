// RUN: pyopt %s --split-input-file --finalize-memref-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts \
// RUN:   | FileCheck %s

// CHECK-LABEL: llvm.func @wrapped(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64) -> !llvm.struct<(i64, i64)>
//       CHECK: llvm.func @_mlir_ciface_wrapped(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64)
//       CHECK:   llvm.load %arg1 : !llvm.ptr -> !llvm.struct<(ptr, ptr, i64)>
//       CHECK:   %[[RESULTS:.+]] = llvm.call @wrapped
//       CHECK:   llvm.store %[[RESULTS]], %arg0
func.func @wrapped(%m: memref<f32>, %n: index) -> (index, index) attributes {llvm.emit_c_interface} {
  return %n, %n : index, index
}

// -----

// The descriptor of an unranked result outlives the callee's stack on the heap, and the caller frees it.
// CHECK-LABEL: llvm.func @forget
//       CHECK:   %[[HEAP:.+]] = llvm.call @malloc
//       CHECK:   "llvm.intr.memcpy"(%[[HEAP]],
// CHECK-LABEL: llvm.func @rank_of_forgotten
//       CHECK:   llvm.call @forget
//       CHECK:   "llvm.intr.memcpy"(%{{.+}}, %[[OLD:.+]], %{{.+}})
//       CHECK:   llvm.call @free(%[[OLD]])
func.func private @forget(%m: memref<2xf32>) -> memref<*xf32> {
  %0 = memref.cast %m : memref<2xf32> to memref<*xf32>
  return %0 : memref<*xf32>
}
func.func @rank_of_forgotten(%m: memref<2xf32>) -> index {
  %0 = call @forget(%m) : (memref<2xf32>) -> memref<*xf32>
  %1 = memref.rank %0 : memref<*xf32>
  return %1 : index
}

// -----

// A bare result points to the first element, which need not be the start of the allocation.
// CHECK-LABEL: llvm.func @bare() -> !llvm.ptr
//       CHECK:   %[[ALIGNED:.+]] = llvm.extractvalue %{{.+}}[1]
//  CHECK-NEXT:   llvm.return %[[ALIGNED]]
// CHECK-LABEL: llvm.func @calls_bare
//       CHECK:   %[[POINTER:.+]] = llvm.call @bare() : () -> !llvm.ptr
//       CHECK:   llvm.insertvalue %[[POINTER]], %{{.+}}[1]
func.func private @bare() -> memref<4xf32> attributes {llvm.bareptr} {
  %0 = memref.alloc() {alignment = 64} : memref<4xf32>
  return %0 : memref<4xf32>
}
func.func @calls_bare() -> memref<4xf32> {
  %0 = call @bare() : () -> memref<4xf32>
  return %0 : memref<4xf32>
}

// -----

// CHECK-LABEL: llvm.func linkonce_odr @same
// CHECK-LABEL: llvm.func @indirect
//       CHECK:   %[[F:.+]] = llvm.mlir.addressof @same
//       CHECK:   llvm.call %[[F]](%arg0) : !llvm.ptr, (i32) -> i32
//       CHECK: llvm.func @variadic(i32, ...)
func.func @same(%x: i32) -> i32 attributes {llvm.linkage = #llvm.linkage<linkonce_odr>} {
  return %x : i32
}
func.func @indirect(%x: i32) -> i32 {
  %f = constant @same : (i32) -> i32
  %0 = call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}
func.func private @variadic(i32) attributes {func.varargs = true}

// -----

// A struct that holds itself has no size, but may stand in a declaration.
// CHECK: llvm.func @endless(!llvm.struct<"node", (struct<"node">, i32)>)
func.func private @endless(!llvm.struct<"node", (struct<"node">, i32)>)

// CHECK-LABEL: func.func @on_tensors
//  CHECK-NEXT:   return
func.func @on_tensors(%t: tensor<2xf32>) {
  return
}
