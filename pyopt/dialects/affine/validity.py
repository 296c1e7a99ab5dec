"""Which values may stand for a symbol or a dimension.

A symbol is fixed for a whole affine scope, such as a function's body. A dimension may also depend on
the induction variables of affine loops.
"""

from collections.abc import Callable, Sequence

from pyopt.editions import Change, current_edition
from pyopt.ir.effects import has_no_effects, integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import AffineScope, ConstantLike, Elementwise, IsolatedFromAbove
from pyopt.ir.types import index

PURE_SYMBOLS = Change("2025-01-18", "any pure op on affine symbols gives a symbol")

_INDEX_OPS = ("affine.apply", "affine.delinearize_index", "affine.linearize_index")
_DIM_OPS = ("memref.dim", "tensor.dim")
_SIZE_FIELDS = {"memref.alloc": "dynamic_sizes", "memref.view": "sizes", "memref.subview": "sizes"}


def scope_of(op: Op) -> Region | None:
    """The region of the nearest affine scope around `op`."""
    while (parent := op.parent_op) and AffineScope not in parent.traits:
        op = parent
    return op.block.region if parent else None


def is_symbol(value: Value, scope: Region | None = None) -> bool:
    """Whether `value` is a symbol in `scope`, which by default is the one that defines it."""
    if scope is None and _is_top_level(value):
        return value.type is index
    scope = scope or _own_scope(value)
    return _holds_throughout(value, lambda value: _symbol_sources(value, scope))


def is_dimension(value: Value, scope: Region | None = None) -> bool:
    scope = scope or _own_scope(value)
    return _holds_throughout(value, lambda value: _dimension_sources(value, scope))


def is_only_dimension(value: Value, scope: Region | None = None) -> bool:
    """A value that is neither may be used as either by `affine.apply`. This one may not."""
    return not is_symbol(value, scope) and is_dimension(value, scope)


def is_induction_variable(value: Value) -> bool:
    loop = value.owner.parent_op if isinstance(value.owner, Block) else None
    return loop is not None and (loop.name == "affine.parallel" or (loop.name == "affine.for" and value.index == 0))


def check_operands(op: Op, operands: Sequence[Value], dims: int) -> None:
    """The first `dims` operands must be dimensions, and the others symbols."""
    scope = scope_of(op)
    if not all(is_dimension(operand, scope) for operand in operands[:dims]):
        raise op.error("operand cannot be used as a dimension id")
    if not all(is_symbol(operand, scope) for operand in operands[dims:]):
        raise op.error("operand cannot be used as a symbol")


def check_subscripts(op: Op, operands: Sequence[Value]) -> None:
    """Each operand may be a dimension or a symbol, whichever of the two it stands for."""
    scope = scope_of(op)
    if not all(is_dimension(operand, scope) for operand in operands):
        raise op.error("index must be a valid dimension or symbol identifier")


def _holds_throughout(value: Value, sources: Callable[[Value], Sequence[Value] | None]) -> bool:
    """`sources` gives the values on which the answer for a value depends, or `None` if it is no."""
    pending, seen = [value], {value}
    while pending:
        current = pending.pop()
        found = sources(current) if current.type is index else None
        if found is None:
            return False
        pending += [source for source in found if source not in seen]
        seen.update(found)
    return True


def _symbol_sources(value: Value, scope: Region | None) -> Sequence[Value] | None:
    if _is_at_or_above(value, scope):
        return ()
    op = value.owner
    if isinstance(op, Block):
        return None
    if op.name in _DIM_OPS and len(op.operands) == 2:
        return _extent_sources(*op.operands)
    may_trap = Elementwise in op.traits and not op.is_speculatable()  # MLIR takes all other partial ops for pure
    is_pure = has_no_effects(op) and not (may_trap or op.regions) and current_edition().has(PURE_SYMBOLS)
    return op.operands if is_pure or ConstantLike in op.traits or op.name == "affine.apply" else None


def _extent_sources(shaped: Value, axis: Value) -> Sequence[Value] | None:
    """An extent is a symbol if the whole value is fixed, or the size that it was made with."""
    if _is_top_level(shaped):
        return ()
    if not isinstance(shaped.owner, Block) and shaped.owner.name == "memref.cast" and shaped.owner.operands:
        shaped = shaped.owner.operands[0]
    maker, position = shaped.owner, integer_of(axis)
    if isinstance(maker, Block) or maker.name not in _SIZE_FIELDS:
        return None
    if not isinstance(shaped.type, MemRefType) or position is None or not 0 <= position < shaped.type.rank:
        return None
    shape = shaped.type.shape
    if shape[position] is not None:
        return ()
    sizes: Sequence[Value] = getattr(maker, _SIZE_FIELDS[maker.name])
    before = shape[:position].count(None)
    return sizes[before : before + 1]


def _dimension_sources(value: Value, scope: Region | None) -> Sequence[Value] | None:
    if is_induction_variable(value) or _is_at_or_above(value, scope):
        return ()
    if not isinstance(value.owner, Block) and value.owner.name in _INDEX_OPS:
        return value.owner.operands
    return () if is_symbol(value, scope) else None


def _own_scope(value: Value) -> Region | None:
    if _is_top_level(value):
        return value.block.parent
    parent = value.block.parent_op
    return scope_of(parent) if parent else None


def _is_top_level(value: Value) -> bool:
    parent = value.block.parent_op
    return parent is not None and AffineScope in parent.traits


def _is_at_or_above(value: Value, region: Region | None) -> bool:
    home = value.block.parent
    while region and region is not home:
        op = region.parent
        region = op.parent.parent if op and op.parent and IsolatedFromAbove not in op.traits else None
    return region is not None
