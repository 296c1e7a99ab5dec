// RUN: pyopt %s --lower-kernel-assertions | FileCheck %s

//      CHECK: func.func @host(
//      CHECK:   %[[FLAGS:.+]] = memref.alloc() : memref<1xi32>
//      CHECK:   memref.store %[[ZERO:.+]], %[[FLAGS]]
// CHECK-NEXT:   gpu.launch_func {{.*}}, %[[FLAGS]] : memref<1xi32>)
// CHECK-NEXT:   %[[FLAG:.+]] = memref.load %[[FLAGS]]
// CHECK-NEXT:   %[[IS_CLEAR:.+]] = arith.cmpi eq, %[[FLAG]], %[[ZERO]]
// CHECK-NEXT:   cf.assert %[[IS_CLEAR]], "is too far"
//      CHECK: gpu.func @clear(%[[OUT:.+]]: memref<4xi32>, %[[AT:.+]]: index, %[[FAILURES:.+]]: memref<1xi32> {llvm.noalias})
//      CHECK:   } else {
//      CHECK:     memref.store %{{.+}}, %[[FAILURES]]
//      CHECK:   %[[NEAR:.+]] = arith.minui %[[AT]], %c3
//      CHECK:   memref.store %{{.+}}, %[[OUT]][%[[NEAR]]]
module attributes {gpu.container_module} {
  func.func @host(%out: memref<4xi32>, %any: index) {
    %c1 = arith.constant 1 : index
    %at = arith.andi %any, %c1 : index
    gpu.launch_func @m::@clear blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%out : memref<4xi32>, %at : index)
    return
  }
  gpu.module @m {
    gpu.func @clear(%out: memref<4xi32>, %at: index) kernel {
      %c4 = arith.constant 4 : index
      %zero = arith.constant 0 : i32
      %is_inside = arith.cmpi ult, %at, %c4 : index
      cf.assert %is_inside, "is too far"
      memref.store %zero, %out[%at] : memref<4xi32>
      gpu.return
    }
  }
}
