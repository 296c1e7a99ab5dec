// RUN: pyopt %s --split-input-file --one-shot-bufferize=bufferize-function-boundaries | FileCheck %s

// CHECK-LABEL: func @chain_in_place
//  CHECK-SAME:     (%[[T:.+]]: memref<4xf32, strided<[?], offset: ?>>, %{{.+}}: f32, %{{.+}}: index)
//   CHECK-NOT:   memref.alloc
//       CHECK:   linalg.fill {{.*}} outs(%[[T]] :
//  CHECK-NEXT:   memref.store %{{.+}}, %[[T]][
//  CHECK-NEXT:   return %[[T]]
func.func @chain_in_place(%t: tensor<4xf32>, %x: f32, %i: index) -> tensor<4xf32> {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @read_after_write
//  CHECK-SAME:     (%[[T:[^:]+]]:
//  CHECK-SAME:     -> (memref<4xf32>, f32)
//       CHECK:   %[[NEW:.+]] = memref.alloc() {alignment = 64 : i64} : memref<4xf32>
//  CHECK-NEXT:   memref.copy %[[T]], %[[NEW]]
//  CHECK-NEXT:   memref.store %{{.+}}, %[[NEW]][
//  CHECK-NEXT:   memref.load %[[T]][
func.func @read_after_write(%t: tensor<4xf32>, %x: f32) -> (tensor<4xf32>, f32) {
  %i = arith.constant 1 : index
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  %1 = tensor.extract %t[%i] : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, f32
}

// -----

// A constant is never written, and a fill doesn't need its contents.
//       CHECK: memref.global "private" constant @__constant_2xi32 : memref<2xi32> = dense<[1, 2]>
//   CHECK-NOT: memref.global
// CHECK-LABEL: func @overwritten_constant
//       CHECK:   %[[NEW:.+]] = memref.alloc()
//  CHECK-NEXT:   linalg.fill {{.*}} outs(%[[NEW]] :
func.func @overwritten_constant(%x: i32) -> (tensor<2xi32>, tensor<2xi32>) {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %1 = arith.constant dense<[1, 2]> : tensor<2xi32>
  %2 = linalg.fill ins(%x : i32) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
  return %1, %2 : tensor<2xi32>, tensor<2xi32>
}

// -----

// The payload ignores the output, but the elements off the diagonal stay.
// CHECK-LABEL: func @diagonal
//       CHECK:   %[[NEW:.+]] = memref.alloc()
//  CHECK-NEXT:   memref.copy %{{.+}}, %[[NEW]]
func.func @diagonal(%t: tensor<2x2xf32> {bufferization.writable = false}, %x: f32) -> tensor<2x2xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%t : tensor<2x2xf32>) {
  ^bb0(%old: f32):
    linalg.yield %x : f32
  } -> tensor<2x2xf32>
  return %0 : tensor<2x2xf32>
}

// -----

// CHECK-LABEL: func @tiles_in_place
//   CHECK-NOT:   memref.alloc
//       CHECK:   scf.for {{.*}} iter_args(%[[WHOLE:.+]] = %{{.+}})
//       CHECK:     %[[TILE:.+]] = memref.subview %[[WHOLE]]
//  CHECK-NEXT:     linalg.fill {{.*}} outs(%[[TILE]] :
func.func @tiles_in_place(%t: tensor<8xf32>, %x: f32) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %0 = scf.for %i = %c0 to %c8 step %c2 iter_args(%whole = %t) -> tensor<8xf32> {
    %tile = tensor.extract_slice %whole[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
    %filled = linalg.fill ins(%x : f32) outs(%tile : tensor<2xf32>) -> tensor<2xf32>
    %next = tensor.insert_slice %filled into %whole[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
    scf.yield %next : tensor<8xf32>
  }
  return %0 : tensor<8xf32>
}

// -----

// Filling the shared tensor would overwrite what other trips have inserted.
// CHECK-LABEL: func @trip_writes_beyond_its_slice
//       CHECK:   scf.forall
//       CHECK:     %[[OWN:.+]] = memref.alloc()
//  CHECK-NEXT:     linalg.fill {{.*}} outs(%[[OWN]] :
func.func @trip_writes_beyond_its_slice(%t: tensor<2xindex>) -> tensor<2xindex> {
  %0 = scf.forall (%i) in (2) shared_outs(%shared = %t) -> tensor<2xindex> {
    %all = linalg.fill ins(%i : index) outs(%shared : tensor<2xindex>) -> tensor<2xindex>
    %one = tensor.extract_slice %all[0] [1] [1] : tensor<2xindex> to tensor<1xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %shared[%i] [1] [1] : tensor<1xindex> into tensor<2xindex>
    }
  }
  return %0 : tensor<2xindex>
}

// -----

func.func private @table() -> tensor<2xi32> {
  %0 = arith.constant dense<[1, 2]> : tensor<2xi32>
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: func @callee_returns_a_constant
//       CHECK:   %[[TABLE:.+]] = call @table() : () -> memref<2xi32>
//       CHECK:   memref.copy %[[TABLE]], %[[NEW:.+]] :
//  CHECK-NEXT:   memref.store %{{.+}}, %[[NEW]][
func.func @callee_returns_a_constant(%x: i32, %i: index) -> tensor<2xi32> {
  %0 = call @table() : () -> tensor<2xi32>
  %1 = tensor.insert %x into %0[%i] : tensor<2xi32>
  return %1 : tensor<2xi32>
}

// -----

// The argument is written in one block, and read in the next.
// CHECK-LABEL: func @conflict_across_blocks
//       CHECK: ^bb1:
//       CHECK:   memref.copy
func.func @conflict_across_blocks(%t: tensor<2xi32>, %x: i32, %i: index) -> (tensor<2xi32>, i32) {
  cf.br ^write
^write:
  %0 = tensor.insert %x into %t[%i] : tensor<2xi32>
  cf.br ^read
^read:
  %1 = tensor.extract %t[%i] : tensor<2xi32>
  return %0, %1 : tensor<2xi32>, i32
}

// -----

// The buffer is still in use when the tensor is updated.
// CHECK-LABEL: func @buffer_outlives_its_bridge
//  CHECK-SAME:     (%[[T:[^:]+]]:
//       CHECK:   memref.copy %[[T]], %[[NEW:.+]] :
//  CHECK-NEXT:   memref.store %{{.+}}, %[[NEW]][
//  CHECK-NEXT:   memref.load %[[T]][
func.func @buffer_outlives_its_bridge(%t: tensor<2xi32>, %x: i32, %i: index) -> (tensor<2xi32>, i32) {
  %m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
  %0 = tensor.insert %x into %t[%i] : tensor<2xi32>
  %1 = memref.load %m[%i] : memref<2xi32, strided<[?], offset: ?>>
  return %0, %1 : tensor<2xi32>, i32
}

// -----

// CHECK-LABEL: func @masked_write
//       CHECK:   memref.copy %{{.+}}, %[[NEW:.+]] :
//  CHECK-NEXT:   vector.mask %{{.+}} { vector.transfer_write %{{.+}}, %[[NEW]][
func.func @masked_write(%t: tensor<4xf32> {bufferization.writable = false}, %v: vector<4xf32>, %m: vector<4xi1>)
    -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.mask %m { vector.transfer_write %v, %t[%c0] : vector<4xf32>, tensor<4xf32> }
      : vector<4xi1> -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// A reversal can't overwrite its own input, and doesn't need the old output.
// CHECK-LABEL: func @reversal
//  CHECK-SAME:     (%[[T:[^:]+]]:
//  CHECK-NEXT:   %[[NEW:.+]] = memref.alloc()
//  CHECK-NEXT:   linalg_ext.reverse {{.*}} ins(%[[T]] : {{.*}}) outs(%[[NEW]] :
func.func @reversal(%t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>)
      ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func @index_cast
//       CHECK:   %[[NEW:.+]] = memref.alloc() {{.*}} : memref<4xindex>
//  CHECK-NEXT:   linalg.map { arith.index_cast } ins(%{{.+}}) outs(%[[NEW]] :
func.func @index_cast(%t: tensor<4xi32>) -> tensor<4xindex> {
  %0 = arith.index_cast %t : tensor<4xi32> to tensor<4xindex>
  return %0 : tensor<4xindex>
}

// -----

// Neither needs what the empty tensor holds, but the fill would wipe what earlier trips have inserted.
// CHECK-LABEL: func @loop_and_its_scratch
//       CHECK:   %[[SCRATCH:.+]] = memref.alloc()
//  CHECK-NEXT:   %[[CARRIED:.+]] = memref.alloc()
//  CHECK-NEXT:   scf.for {{.*}} iter_args(%{{.+}} = %[[CARRIED]])
//       CHECK:     linalg.fill {{.*}} outs(%[[SCRATCH]] :
func.func @loop_and_its_scratch(%x: f32) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %empty = tensor.empty() : tensor<2xf32>
  %0 = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = %empty) -> tensor<2xf32> {
    %filled = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
    %element = tensor.extract %filled[%i] : tensor<2xf32>
    %next = tensor.insert %element into %t[%i] : tensor<2xf32>
    scf.yield %next : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}

// -----

// The two blocks of the loop can each be entered first, and the last block is never reached.
// CHECK-LABEL: func @irreducible_loop
//       CHECK: ^bb2:
//  CHECK-NEXT:   %[[NEW:.+]] = memref.alloc()
//  CHECK-NEXT:   memref.copy %{{.+}}, %[[NEW]]
//  CHECK-NEXT:   memref.store %{{.+}}, %[[NEW]]
//       CHECK: ^bb4:
//  CHECK-NEXT:   memref.store
func.func @irreducible_loop(%t: tensor<f32>, %x: f32, %c: i1) -> f32 {
  cf.cond_br %c, ^read, ^write
^read:
  %old = tensor.extract %t[] : tensor<f32>
  cf.cond_br %c, ^end(%old : f32), ^write
^write:
  %0 = tensor.insert %x into %t[] : tensor<f32>
  %new = tensor.extract %0[] : tensor<f32>
  cf.cond_br %c, ^read, ^end(%new : f32)
^end(%result: f32):
  return %result : f32
^never:
  %1 = tensor.insert %x into %t[] : tensor<f32>
  cf.br ^read
}
