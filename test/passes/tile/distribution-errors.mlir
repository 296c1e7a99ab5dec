// RUN: pyopt %s --split-input-file --verify-diagnostics --tile='sizes=4,4 distribute=workgroups'

func.func @on_tensors(%scalar: f32, %value: tensor<8xf32>) {
  // expected-error @+1 {{only ops on memrefs can be distributed}}
  %0 = linalg.fill ins(%scalar : f32) outs(%value : tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @reads_rows_of_other_workgroups(%scalar: f32, %table: memref<8x8xf32>, %result: memref<8x8xf32>, %product: memref<8x8xf32>) {
  // expected-note @+1 {{tile both ops alike}}
  linalg.fill ins(%scalar : f32) outs(%table : memref<8x8xf32>)
  // expected-error @+1 {{their tiles of a buffer don't line up}}
  linalg.matmul ins(%table, %result : memref<8x8xf32>, memref<8x8xf32>) outs(%product : memref<8x8xf32>)
  return
}

// -----

func.func @reads_mirrored_tiles(%row: memref<8xf32>, %other: memref<8xf32>, %scalar: f32) {
  // expected-note @+1 {{tile both ops alike}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%row : memref<8xf32>) outs(%other : memref<8xf32>)
  // expected-error @+1 {{their tiles of a buffer don't line up}}
  linalg.fill ins(%scalar : f32) outs(%other : memref<8xf32>)
  return
}

// -----

func.func @tiles_move_between_trips(%row: memref<8xf32>, %scalar: f32) {
  // expected-note @+1 {{launch the function once for each trip}}
  affine.for %start = 0 to 2 {
    %window = memref.subview %row[%start] [6] [1] : memref<8xf32> to memref<6xf32, strided<[1], offset: ?>>
  // expected-error @+1 {{can't be distributed inside a loop}}
    linalg.fill ins(%scalar : f32) outs(%window : memref<6xf32, strided<[1], offset: ?>>)
  }
  return
}

// -----

func.func @private_buffer(%scalar: f32) {
  // expected-error @+1 {{would give each invocation a buffer of its own}}
  %scratch = memref.alloc() : memref<8xf32>
  // expected-note @+1 {{each invocation would write only a part}}
  linalg.fill ins(%scalar : f32) outs(%scratch : memref<8xf32>)
  return
}

// -----

func.func @plain_store(%scalar: f32, %row: memref<8xf32>, %point: memref<f32>) {
  linalg.fill ins(%scalar : f32) outs(%row : memref<8xf32>)
  // expected-error @+1 {{every invocation of the grid would repeat it}}
  memref.store %scalar, %point[] : memref<f32>
  return
}

// -----

func.func @plain_load(%scalar: f32, %row: memref<8xf32>, %stage: index) {
  // expected-note @+1 {{this op may write it}}
  linalg.fill ins(%scalar : f32) outs(%row : memref<8xf32>)
  // expected-error @+1 {{reads a buffer that other workgroups may be writing}}
  %0 = memref.load %row[%stage] : memref<8xf32>
  return
}

// -----

// expected-error @+1 {{is already distributed among workgroups}}
func.func @twice(%scalar: f32, %row: memref<8xf32>) attributes {pyopt.workgroup_count = array<i64: 2, 1, 1>} {
  linalg.fill ins(%scalar : f32) outs(%row : memref<8xf32>)
  return
}

// -----

func.func @freed_buffer(%scalar: f32, %row: memref<8xf32>, %other: memref<8xf32>) {
  linalg.fill ins(%scalar : f32) outs(%row : memref<8xf32>)
  // expected-error @+1 {{would free its buffer in every invocation}}
  memref.dealloc %other : memref<8xf32>
  return
}
