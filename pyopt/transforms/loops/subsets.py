"""Lets a loop carry a part of a tensor, where each trip takes that same part out and puts it back."""

from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Formula
from pyopt.analysis.views import Span
from pyopt.dialects import scf, tensor, vector
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.common import surely_runs, with_carried
from pyopt.transforms.transfers import moves_elements


class _Access(NamedTuple):
    op: Op
    writes: bool
    spans: list[Span]
    form: object  # equal for two ops that lay the same elements out alike

    def avoids(self, other: "_Access") -> bool:
        return any(one.avoids(another) for one, another in zip(self.spans, other.spans, strict=True))


def hoist_subsets(loop: scf.For) -> scf.For:
    """Moves each such slice or read in front of the loop, and the insertion or write behind it. Gives the new loop."""
    position = 0
    while position < len(loop.results):
        if pair := _find_pair(loop, position):
            loop = _hoist(loop, position, *pair)
        else:
            position += 1
    return loop


def _find_pair(loop: scf.For, position: int) -> tuple[Op, Op] | None:
    bounds = Bounds()
    accesses = _accesses(loop, position, bounds)
    for write in (access for access in accesses if access.writes):
        match [access for access in accesses if access is write or not access.avoids(write)]:
            case [read, last] if last is write and not read.writes and read[2:] == write[2:]:
                places = [*read.op.operands[1:], *write.op.operands[2:]]
                is_defined = surely_runs(loop, bounds) or _is_inside(read, loop.inits[position], bounds)
                if is_defined and not any(map(loop.body.defines, places)):
                    return read.op, write.op
    return None


def _accesses(loop: scf.For, position: int, bounds: Bounds) -> list[_Access]:
    """All that a trip does to the tensor, in the order of its versions. Empty if something else sees one of those."""
    found: list[_Access] = []
    version, end = loop.carried[position], (loop.terminator, position)
    while isinstance(version.type, TensorType):
        uses = version.uses()
        accesses = [it for user, at in uses if user.parent_op is loop and (it := _access(user, at, bounds))]
        found += sorted(accesses, key=lambda access: access.writes)
        writes = [access.op for access in accesses if access.writes]
        if len(accesses) + (end in uses) != len(uses) or len(writes) + (end in uses) != 1:
            break
        if not writes:
            return found
        version = writes[0].result
    return []


def _access(op: Op, position: int, bounds: Bounds) -> _Access | None:
    writes = isinstance(op, tensor.InsertSlice | vector.TransferWrite)
    if position != writes:
        return None
    if isinstance(op, tensor.ExtractSlice | tensor.InsertSlice):
        limits = zip(op.mixed_offsets, op.mixed_strides, op.mixed_sizes, strict=True)
        spans = [Span(bounds[offset], bounds[stride], bounds[size], None) for offset, stride, size in limits]
        return _Access(op, writes, spans, op.part_type)
    if isinstance(op, vector.Transfer) and moves_elements(op) and all(op.in_bounds):
        lanes = dict(zip(op.axes, op.vector_type.shape, strict=True))
        spans = [Span(bounds[it], Formula(1), Formula(lanes.get(at, 1)), None) for at, it in enumerate(op.indices)]
        return _Access(op, writes, spans, (op.permutation_map, op.vector_type))
    return None


def _is_inside(access: _Access, whole: Value, bounds: Bounds) -> bool:
    return all(
        min(span.offset.range.least, span.size.range.least) >= 0
        and span.stride.number == 1
        and (span.offset + span.size).is_at_most(bounds[Dimension(whole, axis)])
        for axis, span in enumerate(access.spans)
    )


def _hoist(loop: scf.For, position: int, read: Op, write: Op) -> scf.For:
    rewriter = Rewriter(loop)
    rewriter.move(read)
    rewriter.set_operands(read, [loop.inits[position], *read.operands[1:]])
    first = rewriter.add(read.clone())
    loop = with_carried(rewriter, loop, first.results)
    rewriter.replace(read, loop.carried[-1])
    rewriter.set_operands(loop.terminator, [*loop.terminator.operands[:-1], write.operands[0]])
    rewriter.replace_uses(write.result, write.operands[1])
    rewriter.move_to(loop.block, loop.next).move(write)
    rewriter.replace_uses(loop.results[position], write.result)
    rewriter.set_operands(write, [loop.results[-1], loop.results[position], *write.operands[2:]])
    return _without_unchanged(rewriter, loop, position)


def _without_unchanged(rewriter: Rewriter, loop: scf.For, position: int) -> scf.For:
    """If the loop no longer changes the tensor, it stops carrying it, so that a loop around it can go on."""
    argument, init, yielded = loop.carried[position], loop.inits[position], list(loop.terminator.operands)
    if yielded.pop(position) is not argument:
        return loop
    rewriter.set_operands(loop.terminator, yielded)
    rewriter.replace_all_uses([argument, loop.results[position]], [init, init])
    loop.body.entry.erase_arguments([argument.index])
    kept = [result for result in loop.results if result.index != position]
    operands = [*loop.operands[:3], *(loop.inits[result.index] for result in kept)]
    rewriter.start_at(loop)
    narrower = rewriter.add(loop.create(operands, [it.type for it in kept], loop.attributes, [loop.body.take()]))
    rewriter.replace_all_uses(kept, narrower.results)
    rewriter.supersede(loop, narrower)
    return narrower
