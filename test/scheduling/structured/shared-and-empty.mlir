// RUN: pyopt %s --split-input-file --transform-interpreter --verify-diagnostics

func.func @recursive(%again: i1) {
  // expected-note @+1 {{}}
  %buffer = memref.alloca() : memref<4xf32>
  scf.if %again {
    %false = arith.constant false
    func.call @recursive(%false) : (i1) -> ()
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %buffer = transform.structured.match ops{["memref.alloca"]} in %root : (!transform.any_op) -> !transform.op<"memref.alloca">
    // expected-error @+1 {{the calls of a recursive function would share it}}
    %fetch, %global = transform.memref.alloca_to_global %buffer : (!transform.op<"memref.alloca">) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// With no elements in %out, %first may have none either.
func.func @constant_subscript(%first: tensor<?xf32>, %out: tensor<?xf32>) -> tensor<?xf32> {
  // expected-note @+1 {{}}
  %filled = linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%first : tensor<?xf32>) outs(%out : tensor<?xf32>) {
  ^bb0(%element: f32, %old: f32):
    linalg.yield %element : f32
  } -> tensor<?xf32>
  return %filled : tensor<?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    // expected-error @+1 {{dimension #0 of operand #0 may be empty}}
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}
