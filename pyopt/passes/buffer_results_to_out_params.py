"""Lets the caller of a function allocate the memrefs that it used to return, and pass them as more arguments.

    func.func private @f() -> memref<4xf32> {
      ...
      return %m : memref<4xf32>
    }

becomes

    func.func private @f(%out: memref<4xf32>) {
      ...
      memref.copy %m, %out : memref<4xf32> to memref<4xf32>
      return
    }

Run it before deallocation. The results of a function that is called must have static sizes, unless
`hoist-dynamic-allocs` finds them among its arguments.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated

from pyopt.analysis.call_graph import CallGraph
from pyopt.dialects import func, memref
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects.bufferization.layouts import always_casts
from pyopt.ir.attributes import NO_ATTRIBUTES, UNIT
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.signatures import drop_results, listed, returns_of


@define_pass(title="BufferResultsToOutParamsPass")
def buffer_results_to_out_params(
    op: Op,
    *,
    add_result_attr: Annotated[bool, "Mark the new arguments with `bufferize.result`."] = False,
    hoist_dynamic_allocs: Annotated[bool, "Use the argument for an allocation whose sizes are arguments."] = False,
    hoist_static_allocs: Annotated[bool, "Use the argument for a returned allocation of static size."] = False,
    modify_public_functions: Annotated[bool, "Also change the functions that other modules may call."] = False,
) -> None:
    graph, rewriter = CallGraph(op), Rewriter()
    for function in op.walk(func.Func):
        results = {at: type for at, type in enumerate(function.signature.results) if isinstance(type, MemRefType)}
        may_change = modify_public_functions if function.is_public else graph.knows_all_calls_to(function)
        if not (results and function.body.blocks and may_change):
            continue
        sizes = {}
        for position, argument in _add_arguments(function, results, add_result_attr).items():
            allocation = _hoistable(function, position, argument)
            if allocation and (hoist_dynamic_allocs if allocation.operands else hoist_static_allocs):
                sizes[position] = [size.index for size in allocation.operands]
                rewriter.replace(allocation, argument)
                continue
            for leave in returns_of(function):
                rewriter.start_at(leave)
                rewriter.add(memref.Copy(leave.operands[position], argument))
        drop_results(function, results, rewriter)
        for call in graph.calls_to(function):
            _update_call(call, function, results, sizes, Rewriter(call))


def _add_arguments(function: func.Func, results: Mapping[int, MemRefType], marks: bool) -> dict[int, Value]:
    signature = function.signature
    attributes = list(function.arg_attrs or [NO_ATTRIBUTES] * len(signature.inputs))
    for position, type in results.items():
        if not always_casts(type.replace(layout=None), type):
            raise function.error(f"returns '{type}', whose layout a new buffer doesn't have")
        stated = function.res_attrs[position] if function.res_attrs else NO_ATTRIBUTES
        attributes.append(stated.set("bufferize.result", UNIT) if marks else stated)
    function.function_type = signature.replace(inputs=(*signature.inputs, *results.values()))
    function.arg_attrs = listed(attributes)
    return {position: function.body.entry.add_argument(type, function.location) for position, type in results.items()}


def _hoistable(function: func.Func, position: int, argument: Value) -> memref.Alloc | None:
    """The allocation that every return gives there, if it runs once and a caller knows its sizes."""
    op, *others = {leave.operands[position].owner for leave in returns_of(function)} or [None]
    if others or not (isinstance(op, memref.Alloc) and op.block is argument.owner and not op.symbols):
        return None
    return op if all(size.owner is argument.owner for size in op.operands) else None


def _update_call(
    call: Op,
    function: func.Func,
    results: Mapping[int, MemRefType],
    sizes: Mapping[int, Sequence[int]],
    rewriter: Rewriter,
) -> None:
    buffers = {}
    for position, type in results.items():
        if not (type.is_static or position in sizes):
            raise call.error(f"can't allocate its result #{position}, since the sizes of '{type}' aren't known")
        dynamic = [call.operands[at] for at in sizes.get(position, ())]
        buffers[position] = cast_to(
            rewriter, rewriter.value(memref.Alloc(dynamic, result=type.replace(layout=None))), type
        )
    attributes = call.attributes.without("arg_attrs", "res_attrs")
    new = rewriter.add(call.create([*call.operands, *buffers.values()], function.signature.results, attributes))
    kept = iter(new.results)
    rewriter.replace(call, [buffers.get(result.index) or next(kept) for result in call.results])
