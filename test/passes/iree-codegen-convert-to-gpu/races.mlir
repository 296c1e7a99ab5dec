// RUN: pyopt %s --split-input-file --iree-codegen-convert-to-gpu --verify-diagnostics --check-semantics | FileCheck %s

// Within a workgroup, barriers keep a load apart from the stores of other invocations.
// CHECK-LABEL: func.func @load_before_a_tile
//       CHECK:   memref.load
//  CHECK-NEXT:   gpu.barrier
//       CHECK:   memref.store
func.func @load_before_a_tile(%row: memref<8xf32>) {
  %c3 = arith.constant 3 : index
  %third = memref.load %row[%c3] : memref<8xf32>
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%third : f32) outs(%row : memref<8xf32>)
  return
}

// -----

func.func @load_before_a_dispatch(%row: memref<64xf32>) {
  %c3 = arith.constant 3 : index
  // expected-error @below {{reads a buffer that other workgroups may be writing}}
  %third = memref.load %row[%c3] : memref<64xf32>
  // expected-note @below {{this op may write it}}
  linalg.fill ins(%third : f32) outs(%row : memref<64xf32>)
  return
}

// -----

// An element belongs to another invocation in each trip.
// CHECK-LABEL: func.func @sliding_tile
//       CHECK:   scf.for
//       CHECK:     memref.store
//       CHECK:     gpu.barrier
func.func @sliding_tile(%row: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c2 {
    %part = memref.subview %row[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
    linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%x : f32) outs(%part : memref<4xf32, strided<[1], offset: ?>>)
  }
  return
}

// -----

// CHECK-LABEL: func.func @tiles_side_by_side
//   CHECK-NOT:   gpu.barrier
//       CHECK:   return
func.func @tiles_side_by_side(%row: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  scf.for %i = %c0 to %c8 step %c4 {
    %part = memref.subview %row[%i] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: ?>>
    linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%x : f32) outs(%part : memref<4xf32, strided<[1], offset: ?>>)
  }
  return
}

// -----

func.func @shift_in_each_trip(%rows: memref<3x65xf32>) {
  // expected-note @below {{launch the function once for each trip}}
  affine.for %t = 0 to 2 {
    %u = affine.apply affine_map<(t) -> (t + 1)>(%t)
    %old = memref.subview %rows[%t, 1] [1, 64] [1, 1] : memref<3x65xf32> to memref<64xf32, strided<[1], offset: ?>>
    %new = memref.subview %rows[%u, 0] [1, 64] [1, 1] : memref<3x65xf32> to memref<64xf32, strided<[1], offset: ?>>
    // expected-error @below {{can't be distributed inside a loop}}
    linalg.copy ins(%old : memref<64xf32, strided<[1], offset: ?>>) outs(%new : memref<64xf32, strided<[1], offset: ?>>)
  }
  return
}

// -----

// Each invocation stays in its own column.
// CHECK-LABEL: func.func @rows_in_each_trip
//       CHECK:   gpu.block_id x
func.func @rows_in_each_trip(%rows: memref<3x40xf32>) {
  affine.for %t = 0 to 2 {
    %u = affine.apply affine_map<(t) -> (t + 1)>(%t)
    %old = memref.subview %rows[%t, 0] [1, 40] [1, 1] : memref<3x40xf32> to memref<40xf32, strided<[1], offset: ?>>
    %new = memref.subview %rows[%u, 0] [1, 40] [1, 1] : memref<3x40xf32> to memref<40xf32, strided<[1], offset: ?>>
    linalg.copy ins(%old : memref<40xf32, strided<[1], offset: ?>>) outs(%new : memref<40xf32, strided<[1], offset: ?>>)
  }
  return
}

// -----

func.func @temporary_between_tiles(%in: memref<4x4xf32>, %out: memref<4x4xf32>) {
  // expected-error @below {{would give each invocation a buffer of its own}}
  %between = memref.alloc() : memref<4x4xf32>
  // expected-note @below {{would write only a part of it}}
  linalg.copy {__internal_linalg_transform__ = "workgroup"} ins(%in : memref<4x4xf32>) outs(%between : memref<4x4xf32>)
  linalg.transpose ins(%between : memref<4x4xf32>) outs(%out : memref<4x4xf32>) permutation = [1, 0]
      {__internal_linalg_transform__ = "workgroup"}
  return
}

// -----

// Each invocation reads back just what it wrote.
// CHECK-LABEL: func.func @temporary_that_lines_up
//   CHECK-NOT:   gpu.barrier
//       CHECK:   memref.dealloc
func.func @temporary_that_lines_up(%in: memref<4xf32>, %out: memref<4xf32>) {
  %between = memref.alloc() : memref<4xf32>
  linalg.copy {__internal_linalg_transform__ = "workgroup"} ins(%in : memref<4xf32>) outs(%between : memref<4xf32>)
  linalg.copy {__internal_linalg_transform__ = "workgroup"} ins(%between : memref<4xf32>) outs(%out : memref<4xf32>)
  memref.dealloc %between : memref<4xf32>
  return
}

// -----

// expected-note @below {{make this function private and run --inline first}}
func.func @called(%row: memref<64xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%row : memref<64xf32>)
  return
}
func.func @caller(%row: memref<64xf32>, %x: f32) {
  // expected-error @below {{would run only one invocation of @called}}
  call @called(%row, %x) : (memref<64xf32>, f32) -> ()
  return
}

// -----

memref.global "private" @cell : memref<f32> = dense<0.0>
func.func private @remember(%x: f32) {
  %cell = memref.get_global @cell : memref<f32>
  memref.store %x, %cell[] : memref<f32>
  return
}
func.func @call_that_writes(%row: memref<64xf32>, %x: f32) {
  // expected-error @below {{every invocation of the grid would repeat it}}
  call @remember(%x) : (f32) -> ()
  linalg.fill ins(%x : f32) outs(%row : memref<64xf32>)
  return
}

// -----

func.func @transpose_in_place(%square: memref<8x8xf32>) {
  // expected-error @below {{it writes operand #1, which may overlap operand #0}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%square : memref<8x8xf32>) outs(%square : memref<8x8xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @unmarked_in_a_workgroup(%rows: memref<4x8xf32>, %x: f32) {
  %id = gpu.block_id x
  %row = memref.subview %rows[%id, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>
  // expected-error @below {{would take the whole grid, in a function that asks for its place in one already}}
  linalg.fill ins(%x : f32) outs(%row : memref<8xf32, strided<[1], offset: ?>>)
  return
}
