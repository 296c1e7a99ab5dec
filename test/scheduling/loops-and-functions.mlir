// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip --transform-interpreter | FileCheck %s

!op = !transform.any_op

// CHECK-LABEL: func.func @work(
//       CHECK:   scf.for
//  CHECK-NEXT:     memref.store %{{.*}}, %[[A:arg[0-9]]]
//  CHECK-NEXT:     memref.store %{{.*}}, %[[B:arg[0-9]]]
// CHECK-LABEL: func.func @siblings
//       CHECK:   scf.execute_region
//  CHECK-NEXT:     func.call @work
func.func @siblings(%a: memref<4xf32> {llvm.noalias}, %b: memref<4xf32>, %x: f32) {
  scf.forall (%i) in (4) {
    memref.store %x, %a[%i] : memref<4xf32>
  }
  scf.forall (%i) in (4) {
    memref.store %x, %b[%i] : memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %loops = transform.structured.match interface{LoopLikeInterface} in %root : (!op) -> !op
    %first, %second = transform.split_handle %loops : (!op) -> (!op, !op)
    %fused = transform.loop.fuse_sibling %first into %second : (!op, !op) -> !op
    %for = transform.loop.forall_to_for %fused : (!op) -> !op
    transform.loop.outline %for {func_name = "work"} : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op

func.func @siblings_that_may_overlap(%a: memref<4xf32>, %b: memref<4xf32>, %x: f32) {
  // expected-note @below {{in the payload}}
  scf.forall (%i) in (4) {
    memref.store %x, %a[%i] : memref<4xf32>
  }
  // expected-note @below {{this op may touch the same memory}}
  scf.forall (%i) in (4) {
    %y = memref.load %b[%i] : memref<4xf32>
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %loops = transform.structured.match ops{["scf.forall"]} in %root : (!op) -> !op
    %first, %second = transform.split_handle %loops : (!op) -> (!op, !op)
    // expected-error @below {{would reorder accesses to memory}}
    %fused = transform.loop.fuse_sibling %first into %second : (!op, !op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

// CHECK-LABEL: func.func private @pair(%arg0: i8, %arg1: f32) -> (i8, f32)
//  CHECK-NEXT:   %[[SUM:.+]] = arith.addf %arg1, %arg1
//  CHECK-NEXT:   return %arg0, %[[SUM]]
// CHECK-LABEL: func.func @caller
//  CHECK-NEXT:   %[[R:.+]]:2 = call @pair(%arg1, %arg0)
//  CHECK-NEXT:   return %[[R]]#1
func.func private @pair(%a: f32, %n: i8, %b: f32) -> (f32, i8) {
  %0 = arith.addf %a, %b : f32
  return %0, %n : f32, i8
}
func.func @caller(%x: f32, %n: i8) -> f32 {
  %0:2 = call @pair(%x, %n, %x) : (f32, i8, f32) -> (f32, i8)
  return %0#0 : f32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %module, %f = transform.func.deduplicate_func_args @pair at %root : (!op) -> (!op, !op)
    transform.func.replace_func_signature @pair args_interchange = [1, 0] results_interchange = [1, 0] at %module
        {adjust_func_calls} : (!op) -> (!op, !op)
    transform.yield
  }
}

// -----

!op = !transform.any_op
!value = !transform.any_value

// CHECK-LABEL: func.func @library_call
//  CHECK-NEXT:   %[[ANY:.+]] = tensor.cast %arg0 : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   %[[R:.+]] = call @negate(%[[ANY]])
//  CHECK-NEXT:   %[[BACK:.+]] = tensor.cast %[[R]]
//  CHECK-NEXT:   return %[[BACK]]
func.func @library_call(%a: tensor<4xf32>) -> tensor<4xf32> {
  %0 = arith.negf %a {replace} : tensor<4xf32>
  return %0 : tensor<4xf32>
}
func.func @negate(%a: tensor<?xf32>) -> tensor<?xf32> {
  %0 = arith.negf %a : tensor<?xf32>
  return %0 : tensor<?xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %op = transform.structured.match attributes {replace} in %root : (!op) -> !op
    %inputs = transform.get_operand %op[all] : (!op) -> !value
    %outputs = transform.get_result %op[all] : (!op) -> !value
    %callee = transform.structured.match attributes {sym_name = "negate"} in %root : (!op) -> !op
    transform.func.cast_and_call %callee(%inputs) -> %outputs before %op {
      transform.type_conversion.tensor.cast_shape_dynamic_dims
    } : (!op, !value, !value, !op) -> !op
    transform.apply_dce to %root : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

// CHECK-LABEL: llvm.func @lowered(%arg0: i32) -> i32
//  CHECK-NEXT:   llvm.add %arg0, %arg0
func.func @lowered(%a: index) -> index {
  %0 = arith.addi %a, %a : index
  return %0 : index
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_conversion_patterns to %function {
      transform.apply_conversion_patterns.dialect_to_llvm "arith"
      transform.apply_conversion_patterns.func.func_to_llvm
    } with type_converter {
      transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter {index_bitwidth = 32}
    } {legal_dialects = ["llvm"]} : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op
!t = tensor<4xf32>

// The fill moves into the output, so the one new buffer is the copy that keeps the argument as it was.
// CHECK-LABEL: func.func @buffers
//       CHECK:   %[[COPY:.+]] = memref.alloc()
//  CHECK-NEXT:   linalg.copy ins(%{{.*}}) outs(%[[COPY]]
//       CHECK:   %[[PART:.+]] = memref.subview %[[COPY]][2]
//  CHECK-NEXT:   linalg.fill ins(%{{.*}}) outs(%[[PART]]
//   CHECK-NOT:   memref.alloc
//       CHECK:   return
func.func @buffers(%a: !t, %x: f32) -> !t {
  %empty = tensor.empty() : tensor<2xf32>
  %0 = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %first = tensor.insert %x into %a[%c0] : !t
  %1 = tensor.insert_slice %0 into %first[2] [2] [1] : tensor<2xf32> into !t
  return %1 : !t
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.bufferization.eliminate_empty_tensors %function : !op
    transform.apply_dce to %function : !op
    transform.bufferization.one_shot_bufferize %function {memcpy_op = "linalg.copy"} : (!op) -> !op
    transform.yield
  }
}
