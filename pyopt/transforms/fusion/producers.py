"""Merges elementwise producers into the payload of their consumer.

All producers that can go into one consumer, the *root*, are gathered first, and the new op is built once. So a chain of
ops takes time in proportion to its length. A *place* is an element of a tensor, with subscripts in the root's loops.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from pyopt.dialects import linalg
from pyopt.dialects.affine import index_math
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.effects import has_no_effects
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.fusion.common import Control, always, index_ops, make_generic, never, plain_loops


class _Place(NamedTuple):
    value: Value
    subscripts: tuple[AffineExpr, ...]


class _Member(NamedTuple):
    """A payload that the fused op runs, and the indices of its own loops there."""

    op: linalg.Generic
    loops: tuple[AffineExpr, ...]


def fuse_producers(
    op: linalg.Generic, rewriter: Rewriter, control: Control = always, recomputes: Control = never
) -> linalg.Generic | None:
    """Replaces `op` with one that also does the work of its elementwise producers, and of theirs, if there are any.

    A producer is taken if `control(producer, op)` agrees and all its uses vanish. If `recomputes(producer, op)` agrees
    too, it is also taken where it has other users, or is read at several places. One with effects never is.
    """
    if not (op.is_on_tensors and any(isinstance(input.owner, linalg.Generic) for input in op.inputs)):
        return None
    group = _Group(op, control, recomputes)
    if not group.makers:
        return None
    rewriter.start_at(op)
    members = [it for it in group.in_order(reversed) if isinstance(it, _Member)]
    fused = _build(rewriter, group, members)
    rewriter.replace(op, fused.results[len(group.bounding) :])
    for member in reversed(members[:-1]):
        if member.op.parent and not member.op.is_used:
            rewriter.erase(member.op)
    return fused


class _Group:
    """The root, and the producers that it takes."""

    def __init__(self, root: linalg.Generic, control: Control, recomputes: Control) -> None:
        self.root, self.control, self.recomputes = _Member(root, affine_dims(root.loop_count)), control, recomputes
        self.reads: dict[_Member, dict[Value, _Place]] = {}  # the place behind each payload argument
        self.makers: dict[_Place, _Member] = {}  # for the places that the fused op computes
        self.bounding: list[_Place] = []  # those among them that it still writes, as loops take their bounds from them
        self._open: dict[object, dict[_Place, None]] = defaultdict(dict)  # by producer, the places that it reads
        self._vanishing: dict[object, set[Op]] = defaultdict(set)  # by producer, its users that the fused op replaces
        self._bounds: Counter[int] = Counter()
        self._sizes: dict[int, int] = {}
        self._pending = [(self.root, True)]
        for position in root.destination_positions:
            self._note_bounds(_Place(root.operands[position], root.indexing_maps[position].results))
        self._enter(self.root, _reads_of(self.root, range(len(root.inputs))))
        while self._pending:
            self._visit(*self._pending.pop())

    def _visit(self, member: _Member, vanishes: bool) -> None:
        root = self.root.op
        for producer in dict.fromkeys(operand.owner for operand in member.op.operands):
            if not isinstance(producer, linalg.Generic):
                continue
            if vanishes and not (member is self.root and any(it.owner is producer for it in root.outputs)):
                self._vanishing[producer].add(member.op)
            is_spent = len(self._vanishing[producer]) == _count_users(producer)
            if not (self._open[producer] and (is_spent or self.recomputes(producer, root))):
                continue
            if not (_is_elementwise(producer, self._open[producer]) and self.control(producer, root)):
                continue
            places: dict[_Member, list[_Place]] = defaultdict(list)
            for place in self._open[producer]:
                places[_maker_of(place, producer)].append(place)
            if len(places) == 1 or self.recomputes(producer, root):
                for maker, made in places.items():
                    self._take(maker, made, is_spent and len(places) == 1)

    def _take(self, maker: _Member, made: Sequence[_Place], vanishes: bool) -> None:
        """Computes places in the payload, unless the loops would lose their bounds or get others."""
        op = maker.op
        positions = [at for at, it in enumerate(op.body.arguments) if at < len(op.inputs) or it.users]
        reads = _reads_of(maker, positions)
        if not all(self._fits(op.indexing_maps[argument.index], place) for argument, place in reads.items()):
            return
        lost = Counter(loop for place in made for loop in plain_loops(place.subscripts))
        gained = {loop for it in reads.values() if it not in self.makers for loop in plain_loops(it.subscripts)}
        if any(self._bounds[loop] == count and loop not in gained for loop, count in lost.items()):
            if not (vanishes and self._writes_once(made[0])):
                return
            self.bounding.append(made[0])
            self._note_bounds(made[0])
        self._bounds -= lost
        for place in made:
            del self._open[op][place]
            self.makers[place] = maker
        if maker not in self.reads:
            self._enter(maker, reads)
            self._pending.append((maker, vanishes))

    def _fits(self, map: AffineMap, place: _Place) -> bool:
        """A subscript that is just a loop says that the dimension is as long as the loop."""
        for own, subscript, size in zip(map.results, place.subscripts, linalg.shape_of(place.value), strict=True):
            if size == 0:
                return False
            if isinstance(subscript, AffineDim):
                trips = self._sizes.get(subscript.position)
                is_possible = isinstance(own, AffineDim) and None in (size, trips)
                if not (is_possible or (size is not None and size == trips)):
                    return False
        return True

    def _writes_once(self, place: _Place) -> bool:
        root = self.root.op
        return (
            set(root.iterator_types) == {"parallel"} and AffineMap(root.loop_count, 0, place.subscripts).is_permutation
        )

    def _enter(self, member: _Member, reads: dict[Value, _Place]) -> None:
        self.reads[member] = reads
        for place in reads.values():
            if place not in self.makers and place not in (known := self._open[place.value.owner]):
                known[place] = None
                self._note_bounds(place)

    def _note_bounds(self, place: _Place) -> None:
        self._bounds.update(plain_loops(place.subscripts))
        for subscript, size in zip(place.subscripts, linalg.shape_of(place.value), strict=True):
            if isinstance(subscript, AffineDim) and size is not None:
                self._sizes.setdefault(subscript.position, size)

    def in_order(self, arranged: Callable[[list[_Place]], Iterable[_Place]]) -> list[_Member | _Place]:
        """The places that the fused op reads, and the members, each after what it needs. Operands go as `arranged`."""
        found: list[_Member | _Place] = []
        seen: set[_Member | _Place] = set()
        stack: list[tuple[_Member | _Place, bool]] = [(self.root, False)]
        while stack:
            item, is_ready = stack.pop()
            if is_ready:
                found.append(item)
            elif item not in seen:
                seen.add(item)
                places = list(arranged(list(self.reads[item].values()))) if isinstance(item, _Member) else []
                stack += [(item, True), *[(self.makers.get(place, place), False) for place in reversed(places)]]
        return found


def _reads_of(member: _Member, positions: Iterable[int]) -> dict[Value, _Place]:
    op, maps = member.op, member.op.indexing_maps
    return {op.body.arguments[at]: _Place(op.operands[at], maps[at].substitute(member.loops)) for at in positions}


def _count_users(op: Op) -> int:
    return len(op.result.users if len(op.results) == 1 else {user for result in op.results for user in result.users})


def _is_elementwise(op: linalg.Generic, wanted: Iterable[_Place]) -> bool:
    """Whether each point gives one element of the wanted results, and depends on no other point."""
    count, maps = len(op.inputs), op.indexing_maps
    needed = {count + place.value.index for place in wanted}
    needed |= {at for at in op.destination_positions if op.body.arguments[at].users}
    is_parallel = op.is_on_tensors and set(op.iterator_types) <= {"parallel"}
    return is_parallel and all(maps[at].is_permutation for at in needed) and has_no_effects(op)


def _maker_of(place: _Place, producer: linalg.Generic) -> _Member:
    written = producer.indexing_maps[len(producer.inputs) + place.value.index].results
    return _Member(producer, tuple(place.subscripts[written.index(loop)] for loop in affine_dims(len(written))))


def _build(rewriter: Rewriter, group: _Group, members: Sequence[_Member]) -> linalg.Generic:
    root = group.root.op
    inputs = [it for it in group.in_order(iter) if isinstance(it, _Place)]
    outputs = [group.makers[place].op.outputs[place.value.index] for place in group.bounding] + list(root.outputs)
    maps = [AffineMap(root.loop_count, 0, place.subscripts) for place in inputs + group.bounding]
    maps += root.indexing_maps[len(root.inputs) :]
    values = [place.value for place in inputs]
    payload = Block(map(linalg.element_type_of, values + outputs), root.location)
    fused = rewriter.add(make_generic(values, outputs, maps, root.iterator_types, Region(payload)))
    arguments = dict(zip(inputs, payload.arguments, strict=False))
    yielded: dict[_Member, list[Value]] = {}

    def element(place: _Place) -> Value:
        return arguments.get(place) or yielded[group.makers[place]][place.value.index]

    with rewriter.at(payload):
        for member in members:
            mapping = {argument: element(place) for argument, place in group.reads[member].items()}
            if member is group.root:
                count = len(root.outputs)
                mapping.update(zip(root.body.arguments[-count:], payload.arguments[-count:], strict=True))
            yielded[member] = _emit_payload(rewriter, member, mapping, root.loop_count)
        rewriter.add(linalg.Yield([*map(element, group.bounding), *yielded[group.root]]))
    return fused


def _emit_payload(rewriter: Rewriter, member: _Member, mapping: dict[Value, Value], loops: int) -> list[Value]:
    *ops, terminator = member.op.body.entry.ops
    if member.loops != affine_dims(loops) and (asking := index_ops(member.op.body)):
        indices = [rewriter.value(linalg.Index(dim=loop)) for loop in range(loops)]
        for index in asking:
            formula = AffineMap(loops, 0, (member.loops[index.dim],))
            mapping[index.result] = rewriter.index(index_math.apply(rewriter, formula, indices))
        ops = [op for op in ops if not isinstance(op, linalg.Index)]
    for op in ops:
        rewriter.add(op.clone(mapping))
    return [mapping.get(value, value) for value in terminator.operands]
