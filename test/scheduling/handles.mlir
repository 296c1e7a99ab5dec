// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip --transform-interpreter | FileCheck %s

!op = !transform.any_op
!value = !transform.any_value

// CHECK-LABEL: func.func @neighbours
//  CHECK-SAME:   attributes {around}
//       CHECK:   arith.addi {{.*}} {defines, producer}
//       CHECK:   arith.muli {{.*}} {consumer, count = 2 : i64, type = i32}
func.func @neighbours(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.muli %a, %0 : i32
  return %1 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %both = transform.structured.match ops{["arith.addi", "arith.muli"]} in %root : (!op) -> !op
    %add, %mul = transform.split_handle %both : (!op) -> (!op, !op)
    %function = transform.get_parent_op %both {isolated_from_above, deduplicate} : (!op) -> !op
    transform.annotate %function "around" : !op
    %producer = transform.get_producer_of_operand %mul[1] : (!op) -> !op
    transform.annotate %producer "producer" : !op
    %consumer = transform.get_consumers_of_result %add[0] : (!op) -> !op
    transform.annotate %consumer "consumer" : !op
    %last = transform.get_operand %mul[except(0)] : (!op) -> !value
    %defines = transform.get_defining_op %last : (!value) -> !op
    transform.annotate %defines "defines" : !op
    %result = transform.get_result %mul[-1] : (!op) -> !value
    %type = transform.get_type %result : (!value) -> !transform.type
    transform.annotate %mul "type" = %type : !op, !transform.type
    %count = transform.num_associations %both : (!op) -> !transform.param<i64>
    transform.annotate %mul "count" = %count : !op, !transform.param<i64>
    transform.yield
  }
}

// -----

!op = !transform.any_op

func.func @lists(%a: i32) -> i32 {
  // expected-remark @below {{first}}
  %0 = arith.addi %a, %a : i32
  // expected-remark @below {{rest}}
  %1 = arith.muli %a, %0 : i32
  return %1 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %add = transform.structured.match ops{["arith.addi"]} filter_operand_types = [i32] in %root : (!op) -> !op
    %typed = transform.structured.match filter_result_type = i32 in %root : (!op) -> !op
    %merged = transform.merge_handles deduplicate %add, %typed : !op
    %first, %rest = transform.split_handle %merged {overflow_result = 1} : (!op) -> (!op, !op)
    transform.debug.emit_remark_at %first, "first" : !op
    %selected = transform.select "arith.muli" in %rest : (!op) -> !op
    transform.debug.emit_remark_at %selected, "rest" : !op
    %four = transform.replicate num(%typed) %merged : !op, !op
    %count = transform.num_associations %four : (!op) -> !transform.param<i64>
    // expected-remark @below {{copies: 4 : i64}}
    transform.debug.emit_param_as_remark %count, "copies:" : !transform.param<i64>
    transform.yield
  }
}

// -----

!op = !transform.any_op

// A handle follows an op that another replaces, and loses one that folds away.
// CHECK-LABEL: func.func @follows
//  CHECK-NEXT:   arith.muli %arg0, %arg0 {count = 0 : i64, followed}
func.func @follows(%a: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %0 = arith.muli %a, %a : i32
  %1 = arith.muli %a, %a : i32
  %2 = arith.addi %1, %zero : i32
  return %0, %2 : i32, i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    %second = transform.get_producer_of_operand %add[0] : (!op) -> !op
    %function = transform.get_parent_op %add : (!op) -> !op
    transform.apply_patterns to %function {
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    transform.annotate %second "followed" : !op
    %count = transform.num_associations %add : (!op) -> !transform.param<i64>
    transform.annotate %second "count" = %count : !op, !transform.param<i64>
    transform.yield
  }
}

// -----

!op = !transform.any_op

func.func @consumed_with_its_parent(%a: i32) -> i32 {
  // expected-note @below {{the payload}}
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    // expected-note @below {{the handle is defined here}}
    %add = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    %function = transform.get_parent_op %add : (!op) -> !op
    // expected-note @below {{'transform.apply_registered_pass' consumed operand #0, which holds its payload}}
    %new = transform.apply_registered_pass "cse" to %function : (!op) -> !op
    transform.sequence %new : !op failures(suppress) {
    ^bb0(%unused: !op):
      // expected-error @below {{uses a handle that is no longer valid}}
      transform.annotate %add "late" : !op
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op

// expected-note @below {{in the payload}}
func.func @wrong_type() { return }
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    // expected-error @below {{can't put 'func.func' in a handle of type '!transform.op<"scf.for">'}}
    %loop = transform.cast %function : !op to !transform.op<"scf.for">
    transform.yield
  }
}

// -----

!op = !transform.any_op

func.func @nothing_matches(%a: tensor<4x4xf32>) -> tensor<4x4xf32> {
  // expected-note @below {{'linalg.matmul' comes close, but has no attribute 'hot'}}
  %0 = linalg.matmul ins(%a, %a : tensor<4x4xf32>, tensor<4x4xf32>) outs(%a : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    // expected-note @below {{this found no 'linalg.matmul' with hot in 'builtin.module'}}
    %none = transform.structured.match ops{["linalg.matmul"]} attributes {hot} in %root : (!op) -> !op
    %parent = transform.get_parent_op %none : (!op) -> !op
    // expected-warning @below {{'transform.apply_cse' op has nothing to work on}}
    transform.apply_cse to %parent : !op
    transform.yield
  }
}
