"""Changes which results a function has."""

from collections.abc import Collection

from pyopt.dialects import func
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr
from pyopt.rewrite.rewriter import Rewriter


def returns_of(function: func.Func) -> list[func.Return]:
    return [block.last for block in function.body.blocks if isinstance(block.last, func.Return)]


def listed(attributes: Collection[DictAttr]) -> tuple[DictAttr, ...] | None:
    """The attributes of arguments or results, as an op holds them."""
    return tuple(attributes) if set(attributes) - {NO_ATTRIBUTES} else None


def drop_results(function: func.Func, dropped: Collection[int], rewriter: Rewriter) -> None:
    """Takes results out of the signature and the returns. The calls are left to the caller."""
    kept = [at for at in range(len(function.function_type.results)) if at not in dropped]
    for op in returns_of(function):
        rewriter.set_operands(op, [op.operands[at] for at in kept])
        rewriter.changed(op)
    signature = function.function_type
    function.function_type = signature.replace(results=tuple(signature.results[at] for at in kept))
    function.res_attrs = listed([function.res_attrs[at] for at in kept] if function.res_attrs else ())
    rewriter.changed(function)
