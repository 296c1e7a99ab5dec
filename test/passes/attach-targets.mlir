// RUN: pyopt %s --nvvm-attach-target='module=cuda.* chip=sm_90 O=3' \
// RUN:   --spirv-attach-target='module=shaders ver=v1.3 caps=Shader,Int64' | FileCheck %s
// RUN: not pyopt %s --spirv-attach-target=caps=Shadr 2>&1 | FileCheck %s --check-prefix=TYPO

// TYPO: SPIR-V has no capability 'Shadr'{{.*}}'Shader'

module attributes {gpu.container_module} {
  // CHECK: gpu.module @cuda_kernels [#nvvm.target<chip = "sm_70">, #nvvm.target<O = 3, chip = "sm_90">]
  gpu.module @cuda_kernels [#nvvm.target<chip = "sm_70">] {}
  // CHECK: gpu.module @shaders [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int64], []>, #spirv.resource_limits<>>]
  gpu.module @shaders {}
  // CHECK: gpu.module @others {
  gpu.module @others {
    gpu.func @copy(%from: memref<f32>, %to: memref<f32>) kernel {
      %x = memref.load %from[] : memref<f32>
      memref.store %x, %to[] : memref<f32>
      gpu.return
    }
  }
}
