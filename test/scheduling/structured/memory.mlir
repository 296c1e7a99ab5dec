// RUN: pyopt %s --split-input-file --transform-interpreter --check-semantics=quick | FileCheck %s

// CHECK-LABEL: func.func @full_tiles
//       CHECK:   %[[BYTES:.+]] = memref.alloc() : memref<16xi8>
//       CHECK:   %[[WHOLE:.+]] = memref.view %[[BYTES]]
//       CHECK:   linalg.fill {{.*}} outs(%[[WHOLE]] :
//       CHECK:   linalg.matvec ins(%[[WHOLE]],
//       CHECK:   memref.dealloc %[[BYTES]]
func.func @full_tiles(%a: memref<3x3xi32>, %b: memref<3xi32>, %c: memref<3xi32>) {
  linalg.matvec ins(%a, %b : memref<3x3xi32>, memref<3xi32>) outs(%c : memref<3xi32>)
  return
}

// Zeros would change a maximum, so the op works on just the part that was copied.
// CHECK-LABEL: func.func @partial_tiles
//   CHECK-NOT:   linalg.fill
//       CHECK:   linalg.copy ins(%{{.+}}) outs(%[[PART:[a-z_0-9]+]] :
//       CHECK:   linalg.reduce {{.*}} ins(%[[PART]] :
func.func @partial_tiles(%a: memref<3x3xi32>, %c: memref<3xi32>) {
  linalg.reduce { arith.maxsi } ins(%a : memref<3x3xi32>) outs(%c : memref<3xi32>) dimensions = [1]
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %ops = transform.structured.match interface{LinalgOp} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %loops:2 = transform.structured.tile_using_for %ops tile_sizes [2, 2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %0 = transform.structured.promote %tiles {use_full_tiles_by_default} : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

//       CHECK: memref.global "private" @alloca : memref<i32> = uninitialized
// CHECK-LABEL: func.func @in_workgroup_memory
//       CHECK:   %[[BUFFER:.+]] = memref.alloc() : memref<2x2xi32, #gpu.address_space<workgroup>>
//       CHECK:   gpu.barrier
//  CHECK-NEXT:   memref.copy %arg0, %[[BUFFER]]
//  CHECK-NEXT:   gpu.barrier
//  CHECK-NEXT:   linalg.matvec ins(%[[BUFFER]], %arg1
func.func @in_workgroup_memory(%a: memref<2x2xi32>, %b: memref<2xi32>, %c: memref<2xi32>) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    linalg.matvec ins(%a, %b : memref<2x2xi32>, memref<2xi32>) outs(%c : memref<2xi32>)
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func.func @buffers_for_tensors
//       CHECK:   %[[PADDED:.+]] = memref.alloc(%{{.+}}) : memref<?xindex, 3>
//       CHECK:   linalg.generic {{.*}} outs(%[[PADDED]] :
//       CHECK:   %[[UPDATED:.+]] = memref.alloc(%{{.+}}) : memref<?xindex, 3>
//       CHECK:   memref.store %arg1, %[[UPDATED]]
func.func @buffers_for_tensors(%a: tensor<?xindex>, %x: index) -> tensor<?xindex> {
  %c0 = arith.constant 0 : index
  %0 = tensor.pad %a low[2] high[1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } {allocated} : tensor<?xindex> to tensor<?xindex>
  %1 = tensor.insert %x into %0[%c0] {allocated} : tensor<?xindex>
  return %1 : tensor<?xindex>
}

// CHECK-LABEL: func.func @promoted_tensor
//       CHECK:   %[[ROOM:.+]] = bufferization.alloc_tensor(%{{.+}}) {memory_space = 1 : i64}
//       CHECK:   %[[COPY:.+]] = bufferization.materialize_in_destination %arg0 in %[[ROOM]]
//       CHECK:   linalg.negf ins(%[[COPY]] :
func.func @promoted_tensor(%a: tensor<?xf32>) -> tensor<?xf32> {
  %0 = linalg.negf ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// CHECK-LABEL: func.func @double_buffering
//       CHECK:   %[[BOTH:.+]] = memref.alloc() : memref<2x4xi32>
//       CHECK:     %[[TURN:.+]] = affine.apply
//       CHECK:     %[[ONE:.+]] = memref.subview %[[BOTH]][%[[TURN]], 0] [1, 4] [1, 1]
//       CHECK:     memref.copy %arg0, %[[ONE]]
//       CHECK:   memref.dealloc %[[BOTH]]
func.func @double_buffering(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %stage = memref.alloc() {doubled} : memref<4xi32>
  scf.for %i = %c0 to %c3 step %c1 {
    memref.copy %a, %stage : memref<4xi32> to memref<4xi32>
    %tail = memref.subview %stage[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
    %x = memref.load %tail[%i] : memref<3xi32, strided<[1], offset: 1>>
    memref.store %x, %a[%i] : memref<4xi32>
  }
  memref.dealloc %stage : memref<4xi32>
  return
}

// The rows of the larger buffer are longer, so a subview wouldn't have the old layout.
// CHECK-LABEL: func.func @independent_sizes
//       CHECK:   %[[LARGEST:.+]] = memref.alloca() : memref<2x3xindex>
//       CHECK:   memref.reinterpret_cast %[[LARGEST]]
//       CHECK:   tensor.pad %arg0 low[3] high[0]
func.func @independent_sizes(%a: tensor<2xindex>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%sum = %c0) -> (index) {
    %size = affine.apply affine_map<(i) -> (3 - i)>(%i)
    %buffer = memref.alloca(%size) {independent_buffer} : memref<2x?xindex>
    %padded = tensor.pad %a low[%size] high[0] {
    ^bb0(%j: index):
      tensor.yield %sum : index
    } {independent_tensor} : tensor<2xindex> to tensor<?xindex>
    %x = tensor.extract %padded[%c1] : tensor<?xindex>
    memref.store %x, %buffer[%c1, %c0] : memref<2x?xindex>
    %y = memref.load %buffer[%c1, %c0] : memref<2x?xindex>
    scf.yield %y : index
  }
  return %0 : index
}

// The store in between may change the argument, but not the new buffer.
// CHECK-LABEL: func.func @dead_buffer
//   CHECK-NOT:   memref.alloc
//       CHECK:   %[[READ:.+]] = vector.transfer_read %arg1
//       CHECK:   return %arg0, %[[READ]]
func.func @dead_buffer(%v: vector<2xi32>, %a: memref<2xi32>, %b: memref<2xi32>, %x: i32) -> (vector<2xi32>, vector<2xi32>)
    attributes {tidied} {
  %c0 = arith.constant 0 : index
  %buffer = memref.alloc() : memref<2xi32>
  vector.transfer_write %v, %buffer[%c0] {in_bounds = [true]} : vector<2xi32>, memref<2xi32>
  vector.transfer_write %v, %a[%c0] {in_bounds = [true]} : vector<2xi32>, memref<2xi32>
  memref.store %x, %b[%c0] : memref<2xi32>
  %0 = vector.transfer_read %buffer[%c0], %x {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  %1 = vector.transfer_read %a[%c0], %x {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  memref.dealloc %buffer : memref<2xi32>
  return %0, %1 : vector<2xi32>, vector<2xi32>
}

// CHECK-LABEL: func.func @as_global
//       CHECK:   memref.get_global @alloca : memref<i32>
func.func @as_global(%x: i32) -> i32 {
  %cell = memref.alloca() {global} : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %0 = memref.load %cell[] : memref<i32>
  return %0 : i32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %matvec = transform.structured.match ops{["linalg.matvec"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.promote %matvec {operands_to_promote = [0], mapping = [#gpu.memory_space<workgroup>]}
        : (!transform.any_op) -> !transform.any_op
    %allocated = transform.structured.match attributes {allocated} in %root : (!transform.any_op) -> !transform.any_op
    %buffers, %new = transform.structured.bufferize_to_allocation %allocated {memory_space = 3} : !transform.any_op
    %negation = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    %input = transform.get_operand %negation[0] : (!transform.any_op) -> !transform.any_value
    %1 = transform.structured.promote_tensor to 1 %input : !transform.any_value
    %doubled = transform.structured.match attributes {doubled} in %root : (!transform.any_op) -> !transform.any_op
    %2 = transform.memref.multibuffer %doubled {factor = 2} : (!transform.any_op) -> !transform.any_op
    %buffer = transform.structured.match attributes {independent_buffer} in %root
        : (!transform.any_op) -> !transform.any_op
    %3 = transform.memref.make_loop_independent %buffer {num_loops = 1} : (!transform.any_op) -> !transform.any_op
    %tensor = transform.structured.match attributes {independent_tensor} in %root
        : (!transform.any_op) -> !transform.any_op
    %4 = transform.tensor.make_loop_independent %tensor {num_loops = 1} : (!transform.any_op) -> !transform.any_op
    %tidied = transform.structured.match attributes {tidied} in %root : (!transform.any_op) -> !transform.any_op
    transform.memref.erase_dead_alloc_and_stores %tidied : (!transform.any_op) -> ()
    %global = transform.structured.match attributes {global} in %root : (!transform.any_op) -> !transform.any_op
    %5:2 = transform.memref.alloca_to_global %global : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
