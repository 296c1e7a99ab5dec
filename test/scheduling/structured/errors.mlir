// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics

func.func @too_few_lanes(%a: tensor<5xf32>) -> tensor<5xf32> {
  // expected-note @below {{in the payload}}
  %0 = linalg.negf ins(%a : tensor<5xf32>) outs(%a : tensor<5xf32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{has 5 elements along dimension #0, more than the vector size 4}}
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}

// -----

func.func @tile_larger_than_the_vector(%a: tensor<?xf32>) -> tensor<?xf32> {
  // expected-note @below {{in the payload}}
  %0 = linalg.negf ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [8]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    // expected-error @below {{may have 8 elements along dimension #0, more than the vector size 4}}
    transform.structured.vectorize %tile vector_sizes [4] : !transform.any_op
    transform.yield
  }
}

// -----

func.func @no_sizes(%a: tensor<?xf32>) -> tensor<?xf32> {
  // expected-note @below {{in the payload}}
  %0 = linalg.negf ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{has a dynamic shape, so it needs vector sizes}}
    transform.structured.vectorize %op : !transform.any_op
    transform.yield
  }
}

// -----

func.func @no_bound(%a: tensor<?xf32>) -> tensor<?xf32> {
  // expected-note @below {{in the payload}}
  %0 = linalg.negf ins(%a : tensor<?xf32>) outs(%a : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{can't be padded along loop #0, whose trips have no known bound; tile it first}}
    %0:3 = transform.structured.pad %op
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @padding_of_another_type(%a: tensor<3xf32>) -> tensor<3xf32> {
  // expected-note @below {{in the payload}}
  %0 = linalg.negf ins(%a : tensor<3xf32>) outs(%a : tensor<3xf32>) -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.negf"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{needs a padding value of type 'f32' for operand #0}}
    %0:3 = transform.structured.pad %op {padding_values = [0 : i32]}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

func.func @order_matters(%a: tensor<4x4xi32>, %hash: tensor<i32>) -> tensor<i32> {
  // expected-note @below {{in the payload}}
  %0 = linalg.reduce ins(%a : tensor<4x4xi32>) outs(%hash : tensor<i32>) dimensions = [0, 1] (%x: i32, %old: i32) {
    %shifted = arith.addi %old, %old : i32
    %new = arith.xori %shifted, %x : i32
    linalg.yield %new : i32
  }
  return %0 : tensor<i32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{can't be packed: its result depends on the order of its reductions}}
    %0 = transform.structured.pack %op packed_sizes = [2, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @transposed_in_place(%a: memref<2x2xf32>) {
  // expected-note @below {{in the payload}}
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [1, 0]
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.transpose"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{can't be vectorized: it writes operand #1, and reads other elements of it as #0}}
    transform.structured.vectorize %op : !transform.any_op
    transform.yield
  }
}

// -----

func.func @gaps_between_rows(%a: memref<2x2xf32, strided<[4, 1]>>, %x: f32) {
  // expected-note @below {{in the payload}}
  linalg.fill ins(%x : f32) outs(%a : memref<2x2xf32, strided<[4, 1]>>)
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{can't be flattened: a memref isn't known to be contiguous}}
    %0 = transform.structured.flatten_elementwise %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

func.func @private_to_each_trip(%a: memref<4xindex>) {
  scf.forall (%i) in (4) {
    // expected-note @below {{in the payload}}
    %cell = memref.alloca() : memref<index>
    memref.store %i, %cell[] : memref<index>
    %x = memref.load %cell[] : memref<index>
    memref.store %x, %a[%i] : memref<4xindex>
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["memref.alloca"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @below {{can't become a global: the trips of a parallel loop would share it}}
    %0:2 = transform.memref.alloca_to_global %op : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
