"""Decides ahead of the run which memrefs of a `bufferization.dealloc` are in one allocation.

    %a = memref.alloc() : memref<4xf32>
    %b = memref.alloc() : memref<4xf32>
    %owned = bufferization.dealloc (%a, %b : ...) if (%c, %d) retain (%b : memref<4xf32>)

becomes, with `%d` for `%owned`,

    bufferization.dealloc (%a : memref<4xf32>) if (%c)
"""

from collections.abc import Sequence

from pyopt.dialects import arith
from pyopt.dialects.bufferization import Dealloc
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import CANONICALIZATIONS, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.origins import Origins

Listed = Sequence[tuple[Value, Value]]  # memrefs with their conditions


@define_pass(title="BufferDeallocationSimplificationPass", parallel=True)
def buffer_deallocation_simplification(op: Op) -> None:
    origins = Origins()

    @pattern
    def simplify(op: Dealloc, rewriter: Rewriter) -> Sequence[Value] | None:
        for rule in (_drop_retained_memrefs, _drop_unrelated_retained, _split_off_loners, _drop_surely_owned):
            if (flags := rule(op, origins, rewriter)) is not None:
                return flags
        return None

    apply_greedily(op, [*CANONICALIZATIONS.for_op(Dealloc), simplify], simplify_regions=False)


def _listed(op: Dealloc) -> Listed:
    return list(zip(op.memrefs, op.conditions, strict=True))


def _rebuild(rewriter: Rewriter, listed: Listed, retained: Sequence[Value]) -> list[Value]:
    memrefs, conditions = [memref for memref, _ in listed], [condition for _, condition in listed]
    return list(rewriter.add(Dealloc.build(memrefs, conditions, retained)).results)


def _drop_retained_memrefs(op: Dealloc, origins: Origins, rewriter: Rewriter) -> list[Value] | None:
    """A memref that is surely retained only passes its condition on, if it is known to whom."""
    retained, kept, passed = op.retained, [], []
    for memref, condition in _listed(op):
        answers = [origins.same_allocation(memref, other) for other in retained]
        if True in answers and None not in answers:
            passed += [(position, condition) for position, is_same in enumerate(answers) if is_same]
        else:
            kept.append((memref, condition))
    if not passed:
        return None
    flags = _rebuild(rewriter, kept, retained)
    passed.reverse()
    for position, condition in sorted(passed, key=lambda entry: entry[0]):
        flags[position] = rewriter.value(arith.OrI(flags[position], condition))
    return flags


def _related(memrefs: Sequence[Value], retained: Sequence[Value], origins: Origins) -> list[Value]:
    return [other for other in retained if any(origins.same_allocation(it, other) is not False for it in memrefs)]


def _drop_unrelated_retained(op: Dealloc, origins: Origins, rewriter: Rewriter) -> list[Value] | None:
    related = _related(op.memrefs, op.retained, origins)
    if len(related) == len(op.retained):
        return None
    flags = dict(zip(related, _rebuild(rewriter, _listed(op), related), strict=True))
    return [flags.get(other) or rewriter.constant(0, i1) for other in op.retained]


def _split_off_loners(op: Dealloc, origins: Origins, rewriter: Rewriter) -> list[Value] | None:
    """A memref that can't be listed twice needs no comparison with the others."""
    listed, retained = _listed(op), op.retained
    if len(listed) < 2 or not any(loners := origins.loners(op.memrefs)):
        return None
    passed: list[tuple[Value, Value]] = []
    for entry in (entry for entry, is_alone in zip(listed, loners, strict=True) if is_alone):
        related = _related(entry[:1], retained, origins)
        passed += zip(related, _rebuild(rewriter, [entry], related), strict=True)
    others = [entry for entry, is_alone in zip(listed, loners, strict=True) if not is_alone]
    flags: dict[Value, Value] = dict(zip(retained, _rebuild(rewriter, others, retained), strict=True))
    for other, flag in passed:
        flags[other] = rewriter.value(arith.OrI(flags[other], flag))
    return [flags[other] for other in retained]


def _drop_surely_owned(op: Dealloc, origins: Origins, rewriter: Rewriter) -> list[Value] | None:
    """If each retained memref is surely owned, the listed ones that say so have nothing more to tell."""
    certain = [memref for memref, condition in _listed(op) if integer_of(condition)]
    owners = [[memref for memref in certain if origins.same_allocation(memref, other)] for other in op.retained]
    if not (owners and all(owners)):
        return None
    dropped = {memref for each in owners for memref in each}
    _rebuild(rewriter, [entry for entry in _listed(op) if entry[0] not in dropped], op.retained)
    return [rewriter.constant(1, i1)] * len(owners)
