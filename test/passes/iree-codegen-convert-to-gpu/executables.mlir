// RUN: pyopt %s --split-input-file -pass-pipeline='hal.executable(hal.executable.target(iree-codegen-convert-to-gpu))' -canonicalize | FileCheck %s
// RUN: pyopt %s --split-input-file -iree-codegen-convert-to-gpu -iree-codegen-spirv-experimental-linalg-on-tensors | FileCheck %s --check-prefix=WORKLOAD

// CHECK-LABEL: hal.executable.entry_point @number
//   CHECK-DAG:   %[[ONE:.+]] = constant 1 : index
//   CHECK-DAG:   %[[THREE:.+]] = constant 3 : index
//       CHECK:   hal.return %[[THREE]], %[[ONE]], %[[ONE]]
//       CHECK: func @number
//  CHECK-SAME:     {spv.entry_point_abi = {local_size = dense<[32, 1, 1]> : vector<3xi32>}}
//       CHECK:   "gpu.thread_id"() {dimension = "x"}
//       CHECK:   %[[ID:.+]] = addi
//       CHECK:   %[[NUMBER:.+]] = index_cast %[[ID]]
//  CHECK-NEXT:   store %[[NUMBER]], %arg0[%[[ID]]]

//      WORKLOAD: #[[COUNT:.+]] = affine_map<()[s0, s1, s2] -> (((s0 * s1) * s2) ceildiv 32)>
//      WORKLOAD: ^bb0(%[[X:.+]]: index, %[[Y:.+]]: index, %[[Z:.+]]: index):
//      WORKLOAD:   %[[GROUPS:.+]] = affine.apply #[[COUNT]]()[%[[X]], %[[Y]], %[[Z]]]
// WORKLOAD-NEXT:   hal.return %[[GROUPS]]
hal.executable @number {
  hal.executable.target @gpu, filter="vulkan*" {
    hal.executable.entry_point @number
    module {
      func @number(%out: memref<70xi32>) {
        linalg.indexed_generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
            outs(%out : memref<70xi32>) {
        ^bb0(%i: index, %old: i32):
          %number = index_cast %i : index to i32
          linalg.yield %number : i32
        }
        return
      }
    }
  }
}

// -----

// No size is stated, so none is recorded: the host must cover the tile.
// CHECK-LABEL: func @retired_ops
//   CHECK-NOT:   entry_point_abi
//       CHECK:   scf.if
//       CHECK:     cmpf olt
//       CHECK:   scf.if
//       CHECK:     mulf
//       CHECK:   scf.for
//       CHECK:     store %{{.+}} : memref<2x2xf32, 3>
//       CHECK:   spv.ControlBarrier Workgroup, Workgroup, AcquireRelease
//   CHECK-NOT:   linalg.
hal.executable @retired_ops {
  hal.executable.target @gpu, filter="vulkan*" {
    module {
      func @retired_ops(%image: memref<3x3xf32>, %window: memref<2x2xf32>, %least: memref<2x2xf32>,
                        %filter: memref<2x1x1xf32>, %signal: memref<1x4x1xf32>, %out: memref<1x4x1xf32>) {
        linalg.pooling_min(%image, %window, %least) {__internal_linalg_transform__ = "workgroup"}
            : memref<3x3xf32>, memref<2x2xf32>, memref<2x2xf32>
        linalg.conv(%filter, %signal, %out) {__internal_linalg_transform__ = "workgroup", padding = dense<[[0, 1]]> : tensor<1x2xi64>}
            : memref<2x1x1xf32>, memref<1x4x1xf32>, memref<1x4x1xf32>
        %shared = alloc() : memref<2x2xf32, 3>
        linalg.copy(%window, %shared) {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
            : memref<2x2xf32>, memref<2x2xf32, 3>
        linalg.copy(%shared, %least) {__internal_linalg_transform__ = "workgroup"} : memref<2x2xf32, 3>, memref<2x2xf32>
        return
      }
    }
  }
}
