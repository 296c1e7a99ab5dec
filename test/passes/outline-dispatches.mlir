// RUN: pyopt %s --split-input-file --outline-dispatches --verify-diagnostics | FileCheck %s

// Each op gets a kernel. Constants and views go with it, and the temporary stays with the host.
//      CHECK: module attributes {gpu.container_module}
//      CHECK: func.func @two_ops(%[[OUT:.+]]: memref<8xf32>)
// CHECK-NEXT:   %[[TEMPORARY:.+]] = memref.alloc()
//      CHECK:   gpu.launch_func @two_ops_0::@two_ops_0 {{.*}} args(%[[TEMPORARY]] : memref<4xf32>)
//      CHECK:   gpu.launch_func @two_ops_1::@two_ops_1 {{.*}} args(%[[TEMPORARY]] : memref<4xf32>, %[[OUT]] : memref<8xf32>)
// CHECK-NEXT:   memref.dealloc %[[TEMPORARY]]
//      CHECK: gpu.func @two_ops_0(%[[BUFFER:.+]]: memref<4xf32>) kernel
// CHECK-NEXT:   %[[ONE:.+]] = arith.constant 1.0
// CHECK-NEXT:   linalg.fill ins(%[[ONE]] : f32) outs(%[[BUFFER]] : memref<4xf32>)
//      CHECK: gpu.func @two_ops_1(%[[FROM:.+]]: memref<4xf32>, %[[WHOLE:.+]]: memref<8xf32> {llvm.noalias}) kernel
// CHECK-NEXT:   %[[HALF:.+]] = memref.subview %[[WHOLE]][4] [4] [1]
// CHECK-NEXT:   linalg.copy ins(%[[FROM]] : memref<4xf32>) outs(%[[HALF]] :
func.func @two_ops(%out: memref<8xf32>) {
  %one = arith.constant 1.0 : f32
  %temporary = memref.alloc() : memref<4xf32>
  %half = memref.subview %out[4] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 4>>
  linalg.fill ins(%one : f32) outs(%temporary : memref<4xf32>)
  memref.copy %temporary, %half : memref<4xf32> to memref<4xf32, strided<[1], offset: 4>>
  memref.dealloc %temporary : memref<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @name_is_taken(
//       CHECK:   gpu.launch_func @name_is_taken_0_0::@name_is_taken_0_0
func.func @name_is_taken(%value: f32, %out: memref<8xf32>) {
  linalg.fill ins(%value : f32) outs(%out : memref<8xf32>)
  return
}
func.func private @name_is_taken_0()

// -----

// CHECK-LABEL: func.func @no_work(
//  CHECK-NEXT:   return
func.func @no_work(%value: f32, %out: memref<0xf32>) {
  linalg.fill ins(%value : f32) outs(%out : memref<0xf32>)
  return
}

// -----

// Any strided buffer will do, and a store of a scalar stays with the host.
// CHECK-LABEL: func.func @dynamic_layout(
//  CHECK-NEXT:   memref.store
//       CHECK:   gpu.launch_func {{.*}} : memref<?xf32, strided<[?], offset: ?>>)
func.func @dynamic_layout(%value: f32, %one: memref<f32>, %out: memref<?xf32, strided<[?], offset: ?>>) {
  memref.store %value, %one[] : memref<f32>
  linalg.fill ins(%value : f32) outs(%out : memref<?xf32, strided<[?], offset: ?>>)
  return
}

// -----

func.func @tensor(%value: f32, %out: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{kernels take memrefs, not tensors}}
  %filled = linalg.fill ins(%value : f32) outs(%out : tensor<4xf32>) -> tensor<4xf32>
  return %filled : tensor<4xf32>
}

// -----

func.func @memory_space(%value: f32, %out: memref<4xf32, 3>) {
  // expected-error @+1 {{a kernel's buffers need a rank and strides, and no memory space}}
  linalg.fill ins(%value : f32) outs(%out : memref<4xf32, 3>)
  return
}

// -----

func.func @atomic(%value: f32, %out: memref<f32>) {
  // expected-error @+1 {{can't become a kernel}}
  %old = memref.atomic_rmw addf %value, %out[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @control_flow(%wanted: i1, %value: f32, %out: memref<4xf32>) {
  // expected-error @+1 {{can't stand around or between kernels}}
  scf.if %wanted {
    linalg.fill ins(%value : f32) outs(%out : memref<4xf32>)
  }
  return
}

// -----

// expected-error @+1 {{has several blocks}}
func.func @branches() {
  cf.br ^end
^end:
  return
}

// -----

// expected-error @+1 {{runs on a grid already}}
func.func @on_a_grid(%out: memref<4xindex>) {
  %id = gpu.thread_id x
  linalg.fill ins(%id : index) outs(%out : memref<4xindex>)
  return
}

// -----

func.func @squares_in_place(%a: memref<4x4xf32>) {
  // expected-error @+1 {{can't run in parallel: it writes operand #2, which may overlap operand #0}}
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%a : memref<4x4xf32>)
  return
}

// -----

func.func @shifts_in_place(%a: memref<8xf32>) {
  %low = memref.subview %a[0] [5] [1] : memref<8xf32> to memref<5xf32, strided<[1]>>
  %high = memref.subview %a[3] [5] [1] : memref<8xf32> to memref<5xf32, strided<[1], offset: 3>>
  // expected-error @+1 {{it writes operand #1, which may overlap operand #0}}
  linalg.copy ins(%low : memref<5xf32, strided<[1]>>) outs(%high : memref<5xf32, strided<[1], offset: 3>>)
  return
}

// -----

func.func @payload_reads_output(%first: index, %out: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : memref<4xf32>) {
  ^bb0(%old: f32):
    // expected-error @+1 {{reads a buffer that the op around it writes}}
    %other = memref.load %out[%first] : memref<4xf32>
    linalg.yield %other : f32
  }
  return
}

// -----

func.func @payload_writes(%last: memref<f32>, %out: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : memref<4xf32>) {
  ^bb0(%old: f32):
    // expected-error @+1 {{may have effects}}
    memref.store %old, %last[] : memref<f32>
    linalg.yield %old : f32
  }
  return
}
