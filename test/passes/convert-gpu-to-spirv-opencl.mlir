// RUN: pyopt %s --convert-gpu-to-spirv --check-semantics | FileCheck %s
// RUN: %if spirv-val %{ pyopt %s --convert-gpu-to-spirv --spirv-lower-abi-attrs --spirv-update-vce \
// RUN:   | pyopt-translate --serialize-spirv -o %t.spv && spirv-val %t.spv %}

// CHECK-LABEL: gpu.module @kernels
//       CHECK:   spirv.module @__spv__kernels Physical32 OpenCL
//       CHECK:     spirv.func @sines(%{{.+}}: !spirv.ptr<!spirv.array<8 x f32>, CrossWorkgroup>{{.*}}, %{{.+}}: f32)
//       CHECK:       spirv.CL.sin
//       CHECK:       spirv.ControlBarrier
//       CHECK:       spirv.CL.printf
gpu.module @kernels attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.4, [Kernel, Addresses, Int8, Int64, Float64], []>, #spirv.resource_limits<>>} {
  gpu.func @sines(%a: memref<8xf32>, %factor: f32) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %i = gpu.thread_id x
    %x = memref.load %a[%i] : memref<8xf32>
    %y = arith.mulf %x, %factor : f32
    %z = math.sin %y : f32
    memref.store %z, %a[%i] : memref<8xf32>
    gpu.barrier
    gpu.printf "%d has %f\n", %i, %x : index, f32
    gpu.return
  }
}
