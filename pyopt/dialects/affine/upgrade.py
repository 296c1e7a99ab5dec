"""Brings old affine ops up to date. A loop's index could once stand in the place of a symbol."""

from pyopt.dialects.affine import Access, Apply, Parallel, can_reduce
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.composition import tidy
from pyopt.dialects.affine.validity import is_only_dimension, scope_of
from pyopt.ir.operation import Op
from pyopt.rewrite.upgrading import upgrade


@upgrade
def dimension_as_symbol(op: Apply) -> bool:
    if not _has_misplaced_dimension(op, op.bound_map):
        return False
    op.map, operands = tidy(op.bound_map)
    op.set_operands(operands)
    return True


@upgrade
def dimension_as_symbol_in_subscript(op: Access) -> bool:
    if not _has_misplaced_dimension(op, op.subscripts):
        return False
    op.map, op.indices = tidy(op.subscripts)
    return True


@upgrade
def reduction_of_unsuited_type(op: Parallel) -> bool:
    """Any reduction once went with any type. Now even `maxs` needs a signed one."""
    for reduction, type in zip(op.reductions, op.result_types, strict=True):
        if not can_reduce(reduction, type):
            raise op.error(f"reduces '{type}' with '{reduction}', which has no counterpart in MLIR 22")
    return False


def _has_misplaced_dimension(op: Op, bound: BoundMap) -> bool:
    return any(is_only_dimension(value, scope_of(op)) for value in bound.symbols)
