"""Removes the results of a function that are one of its arguments, since callers have that buffer already.

    func.func private @fill(%m: memref<4xf32>) -> memref<4xf32> {
      ...
      return %m : memref<4xf32>
    }

becomes

    func.func private @fill(%m: memref<4xf32>) {
      ...
      return
    }

As in mlir-opt 22, a public function keeps its signature, since its callers may be elsewhere.
"""

from pyopt.analysis.call_graph import CallGraph
from pyopt.dialects import func
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects.bufferization.layouts import without_casts
from pyopt.ir.constraints import AnyMemRef
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.signatures import drop_results, returns_of


@define_pass(title="DropEquivalentBufferResultsPass")
def drop_equivalent_buffer_results(op: Op) -> None:
    graph, rewriter = CallGraph(op), Rewriter()
    for function in op.walk(func.Func):
        if function.is_public or not graph.knows_all_calls_to(function):
            continue
        if arguments := _returned_arguments(function):
            drop_results(function, arguments, rewriter)
            for call in graph.calls_to(function):
                rewriter.start_at(call)
                new = rewriter.add(
                    call.create(call.operands, function.signature.results, call.attributes.without("res_attrs"))
                )
                kept = iter(new.results)
                values = [
                    cast_to(rewriter, call.operands[arguments[old.index]], old.type)
                    if old.index in arguments
                    else next(kept)
                    for old in call.results
                ]
                rewriter.replace(call, values)


def _returned_arguments(function: func.Func) -> dict[int, int]:
    """By result, the argument that every return gives."""
    found = {}
    for position, column in enumerate(zip(*[op.operands for op in returns_of(function)], strict=True)):
        first, *others = set(map(without_casts, column))
        if not others and first.owner is function.body.entry and AnyMemRef.accepts(first.type):
            found[position] = first.index
    return found
