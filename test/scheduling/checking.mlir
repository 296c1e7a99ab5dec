// RUN: not pyopt %s --transform-interpreter=entry-point=race --check-semantics 2>&1 | FileCheck %s --check-prefix=RACE
// RUN: not pyopt %s --transform-interpreter=entry-point=wrong_branch --check-semantics 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: pyopt %s --transform-interpreter=entry-point=fine --print-ir-diff --report=%t.html 2>&1 >/dev/null | FileCheck %s --check-prefix=DIFF
// RUN: FileCheck %s --check-prefix=REPORT --input-file=%t.html

// The second loop reads what another thread wrote in the first.
func.func @mirror(%a: memref<4xf32> {llvm.noalias}, %b: memref<4xf32> {llvm.noalias}, %x: f32, %wanted: i1) {
  %c3 = arith.constant 3 : index
  scf.forall (%block) in (1) {
    scf.forall (%i) in (4) {
      memref.store %x, %a[%i] : memref<4xf32>
    } {mapping = [#gpu.thread<x>]}
    scf.forall (%i) in (4) {
      %j = arith.subi %c3, %i : index
      %y = memref.load %a[%j] : memref<4xf32>
      scf.if %wanted {
        memref.store %y, %b[%i] : memref<4xf32>
      }
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @race(%root: !transform.any_op) {
    %launch = transform.gpu.map_forall_to_blocks %root generate_gpu_launch : (!transform.any_op) -> !transform.any_op
    // RACE: checking.mlir:{{[0-9]+}}:5: error: {{.*}} changed what @mirror computes
    // RACE-NEXT: sync_after_distribute = false
    // RACE: note: {{.*}}race
    transform.gpu.map_nested_forall_to_threads %launch block_dims = [4, 1, 1] sync_after_distribute = false
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }

  transform.named_sequence @wrong_branch(%root: !transform.any_op) {
    %if = transform.structured.match ops{["scf.if"]} in %root : (!transform.any_op) -> !transform.any_op
    // WRONG: checking.mlir:{{[0-9]+}}:5: error: {{.*}} changed what @mirror computes
    // WRONG-NEXT: transform.scf.take_assumed_branch %if
    transform.scf.take_assumed_branch %if : (!transform.any_op) -> ()
    transform.yield
  }

  transform.named_sequence @fine(%root: !transform.any_op) {
    // DIFF: IR Diff After {{.*}}checking.mlir:{{[0-9]+}} (transform.gpu.map_forall_to_blocks) on builtin.module
    // DIFF: + gpu.launch
    // REPORT: "name": "transform.gpu.map_forall_to_blocks"
    %launch = transform.gpu.map_forall_to_blocks %root generate_gpu_launch : (!transform.any_op) -> !transform.any_op
    // DIFF: IR Diff After {{.*}}checking.mlir:{{[0-9]+}} (cse) on builtin.module
    // REPORT-SAME: "name": "cse"
    transform.apply_registered_pass "cse" to %launch : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
