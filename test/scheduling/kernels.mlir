// DEFINE: %{schedule} = schedule=%S/Inputs/kernel-schedules.mlir
// RUN: pyopt %s --linalg-to-kernels-pipeline="%{schedule} kernel=two_1" --check-semantics=off | filecheck %s
// RUN: sed "s/5x/?x/g" %s | pyopt --linalg-to-spirv-pipeline="%{schedule} kernel=two_0,two_1" --check-semantics=off -o %t
// RUN: sed s/@two/@staged/ %s | pyopt --linalg-to-kernels-pipeline="%{schedule}" --check-semantics=off | filecheck %s --check-prefix=STAGED
// RUN: not pyopt %s --linalg-to-kernels-pipeline="%{schedule} kernel=two" 2>&1 | filecheck %s --check-prefix=UNKNOWN
// RUN: not pyopt %s --linalg-to-kernels-pipeline="%{schedule}" 2>&1 | filecheck %s --check-prefix=WHICH
// RUN: sed s/@two/@idle/ %s | not pyopt --linalg-to-kernels-pipeline="%{schedule}" 2>&1 | filecheck %s --check-prefix=IDLE
// RUN: sed s/@two/@serial/ %s | not pyopt --linalg-to-kernels-pipeline="%{schedule}" 2>&1 | filecheck %s --check-prefix=SERIAL

// The script compiles one kernel, and the pipeline the other.
// CHECK: gpu.launch_func @two_0::@two_0
// CHECK: gpu.launch_func @two_1::@two_1 blocks in (%c3, %c1{{.*}}) threads in (%c2, %c1{{.*}})
// CHECK-NOT: linalg.

// STAGED: gpu.func @staged_1({{.*}} workgroup(%{{.*}} : memref<3x2xi32, #gpu.address_space<workgroup>>)
// STAGED-NOT: memref.alloc

// UNKNOWN: error: there is no kernel 'two' to schedule; the program has: two_0, two_1
// WHICH: error: say with kernel=NAME which kernel the schedule is for; the program has: two_0, two_1
// IDLE: error: 'transform.named_sequence' op must bufferize @idle_0
// SERIAL: error: 'transform.named_sequence' op must give @serial_0 a gpu.launch
func.func @two(%a: tensor<5x3xi32>, %b: tensor<3x3xi32>, %c: tensor<3x2xi32>, %start: tensor<5x2xi32>) -> tensor<5x2xi32> {
  %ab = linalg.matmul ins(%a, %b : tensor<5x3xi32>, tensor<3x3xi32>) outs(%a : tensor<5x3xi32>) -> tensor<5x3xi32>
  %abc = linalg.matmul ins(%ab, %c : tensor<5x3xi32>, tensor<3x2xi32>) outs(%start : tensor<5x2xi32>) -> tensor<5x2xi32>
  return %abc : tensor<5x2xi32>
}
