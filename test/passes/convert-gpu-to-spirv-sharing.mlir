// RUN: pyopt %s --split-input-file --convert-gpu-to-spirv --spirv-lower-abi-attrs | FileCheck %s

// Nothing launches the kernel here, so its buffers may be anything, unless an attribute says otherwise.
// CHECK: spirv.GlobalVariable @unknown_arg_0 bind(0, 0) {aliased} :
// CHECK: spirv.GlobalVariable @unknown_arg_1 bind(0, 1) {aliased} :
// CHECK: spirv.GlobalVariable @unknown_arg_2 bind(0, 2) :
gpu.module @m {
  gpu.func @unknown(%a: memref<f32>, %b: memref<f32>, %c: memref<f32> {llvm.noalias}) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>} {
    %x = memref.load %a[] : memref<f32>
    memref.store %x, %b[] : memref<f32>
    memref.store %x, %c[] : memref<f32>
    gpu.return
  }
}

// -----

// The launch passes one buffer twice. Those that are only read may overlap without harm.
// CHECK: spirv.GlobalVariable @launched_arg_0 bind(0, 0) {aliased} :
// CHECK: spirv.GlobalVariable @launched_arg_1 bind(0, 1) {aliased} :
// CHECK: spirv.GlobalVariable @launched_arg_2 bind(0, 2) :
// CHECK: spirv.GlobalVariable @launched_arg_3 bind(0, 3) :
module attributes {gpu.container_module} {
  func.func @host(%in: memref<f32>) {
    %c1 = arith.constant 1 : index
    %out = memref.alloc() : memref<f32>
    gpu.launch_func @m::@launched blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        args(%out : memref<f32>, %out : memref<f32>, %in : memref<f32>, %in : memref<f32>)
    return
  }
  gpu.module @m {
    gpu.func @launched(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>, %d: memref<f32>) kernel
        attributes {known_block_size = array<i32: 1, 1, 1>} {
      %x = memref.load %c[] : memref<f32>
      memref.store %x, %a[] : memref<f32>
      %y = memref.load %b[] : memref<f32>
      %z = memref.load %d[] : memref<f32>
      %sum = arith.addf %y, %z : f32
      memref.store %sum, %a[] : memref<f32>
      gpu.return
    }
  }
}

// -----

// A barrier in a callee counts. It has nothing to order in a buffer that is only read.
// CHECK: spirv.GlobalVariable @waiting_arg_0 bind(0, 0) :
// CHECK: spirv.GlobalVariable @waiting_arg_1 bind(0, 1) {coherent} :
gpu.module @m {
  func.func @wait() {
    gpu.barrier
    return
  }
  gpu.func @waiting(%in: memref<2xf32> {llvm.noalias}, %out: memref<2xf32>) kernel
      attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<2xf32>
    memref.store %x, %out[%i] : memref<2xf32>
    func.call @wait() : () -> ()
    gpu.return
  }
}
