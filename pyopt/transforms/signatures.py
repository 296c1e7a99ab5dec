"""Reorders or merges the arguments of a function, in its body and at its calls."""

from collections.abc import Sequence
from typing import TypeVar

from pyopt.analysis.call_graph import CallGraph
from pyopt.dialects import func
from pyopt.ir.graph import Block
from pyopt.ir.types import FunctionType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.signatures import listed, returns_of

T = TypeVar("T")


def calls_of(function: func.Func) -> list[func.Call]:
    """Raises an error if anything else refers to the function."""
    users = CallGraph(function.top_level_op).users_of(function)
    if others := [user for user in users if not isinstance(user, func.Call) and user.dialect != "transform"]:
        raise others[0].error(f"refers to @{function.sym_name} without calling it, so its signature can't change")
    return [user for user in users if isinstance(user, func.Call)]


def reorder_signature(function: func.Func, arguments: Sequence[int], results: Sequence[int]) -> None:
    """Each list has, for each new position, the old one."""
    signature = function.function_type
    for order, types, noun in ((arguments, signature.inputs, "arguments"), (results, signature.results, "results")):
        if sorted(order) != list(range(len(types))):
            raise function.error(f"has {len(types)} {noun}, of which {list(order)} is no permutation")
    _rearrange(function, arguments, [arguments.index(old) for old in range(len(arguments))], results)


def merge_repeated_arguments(function: func.Func) -> None:
    """Keeps one of the arguments for which each call passes the same value."""
    calls = calls_of(function)
    passed = list(zip(*[call.operands for call in calls], strict=True))
    distinct = list(dict.fromkeys(passed))
    if len(distinct) == len(passed):
        raise function.error("has no two arguments for which all its calls pass the same value")
    results = range(len(function.function_type.results))
    _rearrange(function, list(map(passed.index, distinct)), list(map(distinct.index, passed)), results)


def _rearrange(function: func.Func, kept: Sequence[int], places: Sequence[int], results: Sequence[int]) -> None:
    """`kept` has the old position of each new argument, and `places` the new position of each old one."""
    rewriter, old, calls = Rewriter(), function.function_type, calls_of(function)
    function.function_type = new = FunctionType(_picked(old.inputs, kept), _picked(old.results, results))
    function.arg_attrs = listed(_picked(function.arg_attrs, kept)) if function.arg_attrs else None
    function.res_attrs = listed(_picked(function.res_attrs, results)) if function.res_attrs else None
    for body in function.body.blocks[:1]:
        _rearrange_arguments(rewriter, body, kept, places)
    for leave in returns_of(function):
        rewriter.set_operands(leave, [leave.operands[at] for at in results])
    for call in calls:
        rewriter.start_at(call)
        extra = call.attributes.without("arg_attrs", "res_attrs")
        heir = rewriter.add(call.create([call.operands[at] for at in kept], new.results, extra))
        rewriter.replace(call, [heir.results[results.index(at)] for at in range(len(results))])


def _picked(items: Sequence[T], positions: Sequence[int]) -> tuple[T, ...]:
    return tuple(items[at] for at in positions)


def _rearrange_arguments(rewriter: Rewriter, body: Block, kept: Sequence[int], places: Sequence[int]) -> None:
    old = list(body.arguments)
    new = [body.add_argument(old[at].type, old[at].location) for at in kept]
    rewriter.replace_all_uses(old, [new[place] for place in places])
    body.erase_arguments(range(len(old)))
