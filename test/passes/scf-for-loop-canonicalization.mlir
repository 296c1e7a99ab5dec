// RUN: pyopt %s --split-input-file --scf-for-loop-canonicalization | FileCheck %s

// CHECK-LABEL: func.func @same_size(
//  CHECK-SAME:   %[[INIT:[a-z0-9_]+]]: tensor<?xindex>
//       CHECK:   scf.for
//  CHECK-NEXT:   tensor.dim %[[INIT]],
//       CHECK:   %[[TOTAL:[a-z0-9_]+]] = tensor.dim %[[INIT]],
//  CHECK-NEXT:   return %[[TOTAL]]
func.func @same_size(%init: tensor<?xindex>, %n: index) -> (index, tensor<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %init) -> (tensor<?xindex>) {
    %size = tensor.dim %t, %c0 : tensor<?xindex>
    %next = scf.for %j = %c0 to %i step %c1 iter_args(%u = %t) -> (tensor<?xindex>) {
      %updated = tensor.insert %size into %u[%j] : tensor<?xindex>
      scf.yield %updated : tensor<?xindex>
    }
    scf.yield %next : tensor<?xindex>
  }
  %total = tensor.dim %r, %c0 : tensor<?xindex>
  return %total, %r : index, tensor<?xindex>
}

// -----

// CHECK-LABEL: func.func @growing(
//       CHECK:   %[[LAST:[a-z0-9_]+]] = scf.for {{.*}} iter_args(%[[T:[a-z0-9_]+]] =
//  CHECK-NEXT:   tensor.dim %[[T]],
//       CHECK:   tensor.dim %[[LAST]],
func.func @growing(%init: tensor<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%t = %init) -> (tensor<?xf32>) {
    %size = tensor.dim %t, %c0 : tensor<?xf32>
    %more = arith.addi %size, %c1 : index
    %next = tensor.empty(%more) : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  %total = tensor.dim %r, %c0 : tensor<?xf32>
  return %total : index
}

// -----

// The last trip starts at 12: it has 4 left of 16, but not of 15.
// CHECK-LABEL: func.func @tiles(
//       CHECK:   %[[FOUR:[a-z0-9_]+]] = arith.constant 4
//       CHECK:   scf.for
//  CHECK-NEXT:   %[[PARTIAL:[a-z0-9_]+]] = affine.min
//  CHECK-NEXT:   memref.store %[[FOUR]]
//  CHECK-NEXT:   memref.store %[[PARTIAL]]
func.func @tiles(%out: memref<index>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c15 = arith.constant 15 : index
  scf.for %i = %c0 to %c15 step %c4 {
    %full = affine.min affine_map<(i) -> (4, 16 - i)>(%i)
    %partial = affine.min affine_map<(i) -> (4, 15 - i)>(%i)
    memref.store %full, %out[] : memref<index>
    memref.store %partial, %out[] : memref<index>
  }
  return
}

// -----

// Unknown bounds cancel out.
// CHECK-LABEL: func.func @unknown_bounds(
//       CHECK:   %[[ONE:[a-z0-9_]+]] = arith.constant 1
//       CHECK:   scf.parallel (%[[I:[a-z0-9_]+]])
//  CHECK-NEXT:   memref.store %[[ONE]]
//  CHECK-NEXT:   memref.store %[[I]]
func.func @unknown_bounds(%lb: index, %ub: index, %s: index, %out: memref<index>) {
  scf.parallel (%i) = (%lb) to (%ub) step (%s) {
    %one = affine.min affine_map<(i)[ub] -> (1, ub - i)>(%i)[%ub]
    %same = affine.max affine_map<(i)[lb] -> (lb, i)>(%i)[%lb]
    memref.store %one, %out[] : memref<index>
    memref.store %same, %out[] : memref<index>
  }
  return
}

// -----

// Both branches update the tensor in place.
// CHECK-LABEL: func.func @updates(
//  CHECK-SAME:   %[[INIT:[a-z0-9_]+]]: tensor<?xf32>
//       CHECK:   %[[TOTAL:[a-z0-9_]+]] = tensor.dim %[[INIT]],
//  CHECK-NEXT:   return %[[TOTAL]]
func.func @updates(%init: tensor<?xf32>, %x: f32, %v: vector<4xf32>, %c: i1, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%t = %init) -> (tensor<?xf32>) {
    %next = scf.if %c -> (tensor<?xf32>) {
      %filled = linalg.fill ins(%x : f32) outs(%t : tensor<?xf32>) -> tensor<?xf32>
      scf.yield %filled : tensor<?xf32>
    } else {
      %written = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<?xf32>
      scf.yield %written : tensor<?xf32>
    }
    scf.yield %next : tensor<?xf32>
  }
  %total = tensor.dim %r, %c0 : tensor<?xf32>
  return %total : index
}

// -----

// affine.min takes an affine loop's variable as a symbol, but affine.apply only as a dimension.
// CHECK-LABEL: func.func @affine_variable_as_symbol
//       CHECK:   affine.for %[[J:.+]] = 0 to 8
//       CHECK:     affine.apply #{{.+}}(%[[J]]){{$}}
func.func @affine_variable_as_symbol(%out: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  affine.for %j = 0 to 8 {
    scf.for %i = %c0 to %c16 step %c4 {
      %end = affine.min affine_map<(i)[j] -> (j + 4, j + 16 - i)>(%i)[%j]
      memref.store %end, %out[%i] : memref<?xindex>
    }
  }
  return
}
