// RUN: pyopt %s --split-input-file --verify-diagnostics --verify-roundtrip --transform-interpreter | FileCheck %s

!op = !transform.any_op
!int = !transform.param<i64>

// CHECK-LABEL: func.func @include_and_foreach
//       CHECK:   arith.addi {{.*}} {number = 1 : i64, seen}
//       CHECK:   arith.addi {{.*}} {number = 2 : i64, seen}
func.func @include_and_foreach(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %0 : i32
  return %1 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @number(%op: !op {transform.readonly}, %n: !int {transform.readonly}) -> !op {
    transform.annotate %op "number" = %n : !op, !int
    transform.yield %op : !op
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %adds = transform.structured.match ops{["arith.addi"]} in %root : (!op) -> !op
    %one = transform.param.constant 1 -> !int
    %two = transform.param.constant 2 -> !int
    %numbers = transform.merge_handles %one, %two, %one : !int
    %all = transform.foreach %adds, %numbers with_zip_shortest : !op, !int -> !op {
    ^bb0(%add: !op, %n: !int):
      %same = transform.include @number failures(propagate) (%add, %n) : (!op, !int) -> !op
      transform.yield %same : !op
    }
    transform.annotate %all "seen" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

// The first alternative changes the function before it fails.
// CHECK-LABEL: func.func @alternatives
//  CHECK-SAME:   attributes {second}
//  CHECK-NEXT:   arith.addi %arg0, %arg0 : i32
func.func @alternatives(%a: i32) {
  %0 = arith.addi %a, %a : i32
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.alternatives %function : !op {
    ^bb0(%f: !op):
      transform.annotate %f "first" : !op
      transform.apply_dce to %f : !op
      transform.match.operation_empty %f : !op
    }, {
    ^bb0(%f: !op):
      transform.annotate %f "second" : !op
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op

// CHECK-LABEL: func.func @suppress
//  CHECK-SAME:   attributes {reached}
func.func @suppress() { return }
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.sequence %function : !op failures(suppress) {
    ^bb0(%f: !op):
      transform.match.operation_name %f ["scf.for"] : !op
      transform.annotate %f "reached" : !op
    }
    transform.yield
  }
}

// -----

!op = !transform.any_op

// CHECK-LABEL: func.func @matchers
//       CHECK:   arith.addi {{.*}} {collected, sum}
//       CHECK:   arith.muli {{.*}} {other}
func.func @matchers(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.muli %a, %0 : i32
  return %1 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @is_sum(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["arith.addi"] : !op
    transform.yield %op : !op
  }
  transform.named_sequence @is_arithmetic(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["arith.addi", "arith.muli"] : !op
    transform.yield %op : !op
  }
  transform.named_sequence @mark_sum(%op: !op {transform.readonly}) {
    transform.annotate %op "sum" : !op
    transform.yield
  }
  transform.named_sequence @mark_other(%op: !op {transform.readonly}) {
    transform.annotate %op "other" : !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %updated = transform.foreach_match in %root @is_sum -> @mark_sum, @is_arithmetic -> @mark_other : (!op) -> !op
    %sums = transform.collect_matching @is_sum in %updated : (!op) -> !op
    transform.annotate %sums "collected" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

func.func @matcher_comes_close(%a: i32) -> i32 {
  // expected-note @below {{'arith.addi' comes close}}
  %0 = arith.addi %a, %a : i32
  return %0 : i32
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @sum_of_product(%op: !op {transform.readonly}) -> !op {
    transform.match.operation_name %op ["arith.addi"] : !op
    // expected-note @below {{has an argument as operand #0}}
    %product = transform.get_producer_of_operand %op[0] : (!op) -> !op
    transform.yield %op : !op
  }
  transform.named_sequence @__transform_main(%root: !op) {
    // expected-note @below {{no op matches @sum_of_product}}
    %sums = transform.collect_matching @sum_of_product in %root : (!op) -> !op
    // expected-warning @below {{has nothing to work on}}
    transform.annotate %sums "fused" : !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @changes(%op: !op {transform.readonly}) -> !op {
    // expected-error @below {{changes the payload, so it can't stand in a matcher}}
    transform.annotate %op "x" : !op
    transform.yield %op : !op
  }
  transform.named_sequence @__transform_main(%root: !op) {
    %all = transform.collect_matching @changes in %root : (!op) -> !op
    transform.yield
  }
}

// -----

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  // expected-error @below {{runs itself}}
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    transform.include @__transform_main failures(propagate) (%root) : (!op) -> ()
    transform.yield
  }
}

// -----

!op = !transform.any_op

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op) {
    // expected-error @below {{there is no pass 'cce'}}
    %0 = transform.apply_registered_pass "cce" to %root : (!op) -> !op
    transform.yield
  }
}
