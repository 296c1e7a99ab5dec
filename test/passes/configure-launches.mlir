// RUN: pyopt %s --split-input-file --configure-launches --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @host(
//       CHECK:   gpu.launch_func @kernels::@staged blocks in (%c4, %c2, %c1{{.*}}) threads in (%c8, %c1{{.*}}, %c1{{.*}})
//       CHECK: gpu.func @staged() workgroup(%{{.+}} : memref<8xf32, #gpu.address_space<workgroup>>) kernel
//  CHECK-SAME:     {known_block_size = array<i32: 8, 1, 1>, known_grid_size = array<i32: 4, 2, 1>, spirv.entry_point_abi
//  CHECK-NEXT:   gpu.return
module attributes {gpu.container_module} {
  func.func @host() {
    %one = arith.constant 1 : index
    gpu.launch_func @kernels::@staged blocks in (%one, %one, %one) threads in (%one, %one, %one)
    return
  }
  gpu.module @kernels {
    gpu.func @staged() kernel attributes {
        pyopt.workgroup_count = array<i64: 4, 2, 1>,
        spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
      %staged = memref.alloc() : memref<8xf32, #gpu.address_space<workgroup>>
      gpu.return
    }
  }
}

// -----

// Only along x does the kernel loop over what is left.
// CHECK-LABEL: gpu.func @many(
//  CHECK-SAME:     known_grid_size = array<i32: 65535, 70000, 1>
gpu.module @kernels {
  gpu.func @many(%end: index) kernel attributes {
      known_block_size = array<i32: 1, 1, 1>, pyopt.workgroup_count = array<i64: 70000, 70000, 1>} {
    %id = gpu.block_id x
    %count = gpu.grid_dim x
    scf.for %i = %id to %end step %count {
    }
    gpu.return
  }
}

// -----

gpu.module @kernels {
  gpu.func @unmapped(%value: f32, %out: memref<8xf32>) kernel attributes {
      known_block_size = array<i32: 8, 1, 1>, pyopt.workgroup_count = array<i64: 1, 1, 1>} {
    // expected-error @+1 {{would be repeated by every invocation}}
    linalg.fill ins(%value : f32) outs(%out : memref<8xf32>)
    gpu.return
  }
}

// -----

gpu.module @kernels {
  // expected-error @+1 {{can't be launched with [-1, 1, 1] workgroups}}
  gpu.func @negative() kernel attributes {
      known_block_size = array<i32: 8, 1, 1>, pyopt.workgroup_count = array<i64: -1, 1, 1>} {
    gpu.return
  }
}
