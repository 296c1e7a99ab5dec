"""A pass that checks its own legality. Try: pyopt --load examples/interchange.py examples/columns.mlir --walk-rows"""

from functools import partial

import pyopt
from pyopt.dialects import builtin, memref, scf

Access = memref.Load | memref.Store


@pyopt.define_pass
def walk_rows(module: builtin.Module) -> None:
    """Swaps two nested loops where the outer one walks along the rows of every buffer."""
    aliasing = pyopt.Aliasing.of(module)
    chosen = [outer for outer in module.walk(scf.For) if walks_columns(outer)]
    for outer in chosen:
        if obstacle := find_obstacle(outer, aliasing):
            raise outer.error(f"can't be swapped with the loop inside it: {obstacle}")
    for outer in reversed(chosen):
        swap(outer, pyopt.Rewriter(outer))


def inner_loop(outer: scf.For) -> scf.For:
    inner = outer.body.entry.ops[0]
    assert isinstance(inner, scf.For)
    return inner


def walks_columns(outer: scf.For) -> bool:
    """Whether it holds just another loop, and its counter is the last index of each access."""
    ops, accesses = outer.body.entry.ops[:-1], outer.walk(memref.Load) + outer.walk(memref.Store)
    last_indices = {access.indices[-1] for access in accesses if access.indices}
    return len(ops) == 1 and isinstance(ops[0], scf.For) and last_indices == {outer.induction_variable}


def find_obstacle(outer: scf.For, aliasing: pyopt.Aliasing) -> str | None:
    inner = inner_loop(outer)
    if outer.results or inner.results or outer.unsigned or inner.unsigned:
        return "they carry values, or count without a sign"
    if outer.induction_variable in inner.operands:
        return "the inner loop's range depends on the outer one"
    if pyopt.Bounds.of(outer)[inner.step].range.least < 1:
        return "the inner loop's step may not be positive, which is harmless only while it never starts"
    effectful = [op for op in inner.body.entry.ops if not pyopt.has_no_effects(op)]
    accesses = [op for op in effectful if isinstance(op, Access)]
    if accesses != effectful:
        return "they do more than load and store"
    keeps_order = partial(stay_in_order, {outer.induction_variable, inner.induction_variable}, aliasing)
    if not all(keeps_order(store, other) for store in inner.walk(memref.Store) for other in accesses):
        return "one trip may touch what another stores"
    return None


def stay_in_order(counters: set[pyopt.Value], aliasing: pyopt.Aliasing, store: Access, other: Access) -> bool:
    """Two trips that reach one element through the same counter differ in the other counter alone."""
    if not aliasing.may_share_buffer(store.memref, other.memref):
        return True
    same_elements = store.memref is other.memref and store.memref.type.layout is None  # strides may overlap
    return same_elements and any(a is b and a in counters for a, b in zip(store.indices, other.indices, strict=True))


def swap(outer: scf.For, rewriter: pyopt.Rewriter) -> None:
    inner = inner_loop(outer)
    ranges = [(loop.lower, loop.upper, loop.step) for loop in (inner, outer)]
    with pyopt.loop_nest(rewriter, *ranges) as (first, second):
        rewriter.replace_uses(outer.induction_variable, second)
        rewriter.inline_body(inner.body.entry, [first])
    rewriter.erase(outer)
