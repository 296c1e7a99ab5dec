"""Loads and stores in a kernel's buffers, each of which has one axis. Four aligned elements move at once."""

from collections.abc import Collection, Sequence
from typing import Any

from pyopt.analysis.formulas import Formula
from pyopt.dialects import memref, vector
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IntegerType, Type
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.indices import LANE, LANES, Point, has_lanes, product, substitute
from pyopt.transforms.kernels.rearrangements import is_rearrangement, origins_of
from pyopt.transforms.kernels.shapes import Shapes


def place_of(view: Value, point: Point, shapes: Shapes) -> tuple[Value, Formula]:
    """The buffer behind a view, and where the view's element lies in it."""
    while isinstance(op := view.owner, Op):
        if not is_rearrangement(op):
            raise op.error("gives a buffer that a kernel can't use")
        ((source, point, _),) = origins_of(op, point, shapes)
        assert isinstance(source, Value)
        view = source
    return view, point[0]


def _vector_alignment(element: Type) -> int | None:
    """Targets differ on how they hold booleans and indices."""
    is_plain = isinstance(element, FloatType | IntegerType) and element.bit_width in (8, 16, 32, 64)
    return LANES * element.bit_width // 8 if isinstance(element, FloatType | IntegerType) and is_plain else None


def _starts_vector(position: Formula) -> bool:
    return LANE not in position.inputs and position.divisor % LANES == 0


class Memory:
    """The kernel reads an element of a `written` buffer only before it writes that element itself."""

    def __init__(self, emitter: Emitter, shapes: Shapes, written: Collection[Value]) -> None:
        self._emitter, self._shapes, self._written = emitter, shapes, written

    def load(self, buffer: Value[Any], position: Formula) -> Value:
        emitter, moves_vectors = self._emitter, _vector_alignment(buffer.type.element)
        if LANE in position.inputs:
            if moves_vectors and _starts_vector(start := position - LANE.index):
                return self._load_vector(buffer, start)
            return emitter.gathered(
                [self.load(buffer, substitute(position, {LANE: Formula(at)})) for at in range(LANES)]
            )
        start = position - (lane := position.constant % LANES)
        if moves_vectors and _starts_vector(start) and buffer not in self._written and self._has_vector(buffer, start):
            return emitter.lane(self._load_vector(buffer, start), lane)  # the neighbours are likely to be read too
        index = emitter.index(position)
        return emitter.shared("load", [buffer, index], lambda: memref.Load(buffer, [index]), may_fault=True)[0]

    def _has_vector(self, buffer: Value[Any], start: Formula) -> bool:
        """Whether all lanes lie in the buffer if one does."""
        views = [
            op.result for op in buffer.users if isinstance(op, memref.ReinterpretCast) and not op.result.type.layout
        ]
        size = product(self._shapes[buffer if buffer.type.is_static or not views else views[0]])
        return size.divisor % LANES == 0 or start.range.most + LANES <= size.range.least

    def _load_vector(self, buffer: Value[Any], start: Formula) -> Value:
        index, element = self._emitter.index(start), buffer.type.element

        def make() -> Op:
            return vector.Load(
                buffer, [index], result=VectorType((LANES,), element), alignment=_vector_alignment(element)
            )

        return self._emitter.shared("load vector", [buffer, index], make, may_fault=True)[0]

    def store(self, value: Value, view: Value, point: Point, conditions: Sequence[Formula] = ()) -> None:
        """Unless one of the conditions is negative."""
        emitter, conditions = self._emitter, [it for it in conditions if it.range.least < 0]
        buffer, position = place_of(view, point, self._shapes)
        alignment, start = _vector_alignment(buffer.type.scalar), position - LANE.index
        is_vector = has_lanes(point) and bool(alignment) and _starts_vector(start) and not has_lanes(conditions)
        if has_lanes(point) and not is_vector:
            for lane in range(LANES):
                at, tests = ([substitute(it, {LANE: Formula(lane)}) for it in listed] for listed in (point, conditions))
                self.store(emitter.lane(value, lane), view, tuple(at), tests)
            return

        def write() -> Sequence[Value]:
            if is_vector:
                return emitter.add(
                    vector.Store(emitter.widened(value), buffer, [emitter.index(start)], alignment=alignment)
                )
            return emitter.add(memref.Store(value, buffer, [emitter.index(position)]))

        if not conditions:
            write()
        elif all(condition.range.most >= 0 for condition in conditions):
            emitter.branch(emitter.holds(conditions), write)
