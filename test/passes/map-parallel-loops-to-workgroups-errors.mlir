// RUN: pyopt %s --split-input-file --map-parallel-loops-to-workgroups --verify-diagnostics

func.func @two_loops(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-note @below {{give this loop a function of its own}}
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {}
  // expected-error @below {{can't wait for an earlier loop to end}}
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {}
  return
}

// -----

func.func @inside_a_loop(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %trip = %c0 to %n step %c1 {
    // expected-error @below {{is inside a sequential loop}}
    scf.parallel (%i) = (%c0) to (%n) step (%c1) {}
  }
  return
}

// -----

func.func @reduction(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-error @below {{has reductions}}
  %last = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index {
    scf.reduce(%i : index) {
    ^bb0(%left: index, %right: index):
      scf.reduce.return %right : index
    }
  }
  return
}

// -----

func.func @load_after_the_loop(%row: memref<8xf32>, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    // expected-note @below {{this op may write it}}
    memref.store %x, %row[%i] : memref<8xf32>
  }
  // expected-error @below {{reads a buffer that other workgroups may be writing}}
  %second = memref.load %row[%c1] : memref<8xf32>
  return %second : f32
}

// -----

func.func @distributed_already(%rows: memref<4x8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %row = gpu.block_id x
  // expected-error @below {{in a function that asks for their ids already}}
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    memref.store %x, %rows[%row, %i] : memref<4x8xf32>
  }
  return
}
