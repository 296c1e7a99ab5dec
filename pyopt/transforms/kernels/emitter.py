"""Builds the code of a kernel. Each op is built once, outside the loops that it doesn't depend on."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from pyopt.analysis.formulas import Formula, Unknown
from pyopt.dialects import arith, scf, vector
from pyopt.ir.attributes import Attribute, TypedAttr
from pyopt.ir.builder import Builder, constant_op
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, number_attr, splat_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type, index
from pyopt.transforms.kernels.indices import LANE, LANES, ONE, ZERO, Variable, substitute

Body = Callable[[], Sequence[Value]]


class _Scope:
    """`floor` is the outermost scope that an op which may fault can move to: that one runs only if this one does."""

    def __init__(self, builder: Builder, floor: int) -> None:
        self.builder, self.floor = builder, floor
        self.known: dict[Hashable, Any] = {}


class Emitter:
    """`outer` gives the value that stands for one which a formula names."""

    def __init__(self, builder: Builder, outer: Callable[[Value], Value] = lambda value: value) -> None:
        self.location, self._outer = builder.location, outer
        self._scopes = [_Scope(builder, 0)]
        self._depths: dict[Value, int] = {}
        self._variables: dict[Variable, Value] = {}

    # Ops.

    @property
    def builder(self) -> Builder:
        """For ops that must stand right here."""
        builder = self._scopes[-1].builder
        builder.location = self.location
        return builder

    def add(self, op: Op) -> tuple[Value, ...]:
        """Builds an op right here."""
        return self._insert(op, len(self._scopes) - 1)

    def _insert(self, op: Op, depth: int) -> tuple[Value, ...]:
        builder = self._scopes[depth].builder
        op.location = op.location or self.location
        builder.block.insert(op, builder.anchor)
        self._depths.update(dict.fromkeys(op.results, depth))
        return op.results

    def shared(
        self, key: object, operands: Sequence[Value], make: Callable[[], Op], may_fault: bool = False
    ) -> tuple[Value, ...]:
        """The results of an op without effects. `key` tells it from other ops on the same operands."""
        depth, key = max([self._depths.get(operand, 0) for operand in operands], default=0), (key, *operands)
        for scope in self._scopes[depth:] if may_fault else self._scopes[depth : depth + 1]:
            if (results := scope.known.get(key)) is not None:
                return tuple(results)
        depth = max(depth, self._scopes[-1].floor) if may_fault else depth
        results = self._scopes[depth].known[key] = self._insert(make(), depth)
        return results

    def apply(self, kind: type[Op], *operands: Value, may_fault: bool = False, **fields: Any) -> Value:
        return self.shared((kind, *fields.values()), operands, lambda: kind(*operands, **fields), may_fault)[0]

    def constant(self, value: float | Attribute, type: Type = index) -> Value:
        attribute = value if isinstance(value, Attribute) else number_attr(value, type)
        assert isinstance(attribute, TypedAttr)
        return self.shared(attribute, (), lambda: constant_op(attribute, attribute.value_type))[0]

    def remember(self, key: Hashable, value: Any) -> None:
        """Until the current loop or branch ends."""
        self._scopes[-1].known[key] = value

    def recall(self, key: Hashable) -> Any:
        for scope in self._scopes:
            if key in scope.known:
                return scope.known[key]
        return None

    # Vectors.

    def widened(self, value: Value) -> Value:
        """A vector itself, or one with the scalar in each lane."""
        if isinstance(value.type, VectorType):
            return value
        type = VectorType((LANES,), value.type)
        if scalar := splat_of(constant_of(value)):
            return self.constant(DenseAttr.splat(type, scalar))
        return self.apply(vector.Broadcast, value, result=type)

    def lane(self, value: Value, lane: int) -> Value:
        """Of a vector, or else the scalar itself."""
        if not isinstance(value.type, VectorType):
            return value
        if isinstance(value.owner, vector.FromElements | vector.Broadcast):
            return value.owner.operands[lane % len(value.owner.operands)]
        return self.shared(("lane", lane), [value], lambda: vector.Extract.build(value, [lane]))[0]

    def gathered(self, lanes: Sequence[Value]) -> Value:
        type = VectorType((LANES,), lanes[0].type)
        return self.shared("lanes", lanes, lambda: vector.FromElements(lanes, result=type))[0]

    def lanewise(self, kind: type[Op], *operands: Value, **fields: Any) -> Value:
        """An elementwise op, on vectors if any operand is one."""
        if any(isinstance(operand.type, VectorType) for operand in operands):
            operands = tuple(map(self.widened, operands))
        return self.apply(kind, *operands, **fields)

    # Indices.

    def bind(self, value: Value, extent: Formula) -> Formula:
        """A formula for an index that is known to lie below `extent`."""
        self._variables[variable := Variable(extent)] = value
        return variable.index

    def index(self, formula: Formula) -> Value:
        """A vector if the formula has `LANE`. Terms are added up from the outside in, so that neighbours share most."""
        if not formula.terms:
            return self.constant(formula.constant)
        if LANE in formula.inputs:
            return self.gathered([self.index(substitute(formula, {LANE: Formula(at)})) for at in range(LANES)])
        if known := self.recall(formula):
            assert isinstance(known, Value)
            return known
        terms = [(self._unknown(unknown), factor) for unknown, factor in formula.terms.items()]
        total = None
        for value, factor in sorted(terms, key=lambda term: (self._depths.get(term[0], 0), -term[1])):
            term = value if factor == 1 else self.apply(arith.MulI, value, self.constant(factor))
            total = self.apply(arith.AddI, total, term) if total else term
        assert total
        total = self.apply(arith.AddI, total, self.constant(formula.constant)) if formula.constant else total
        self.remember(formula, total)
        return total

    def _unknown(self, unknown: Unknown) -> Value:
        match key := unknown.key:
            case Variable():
                return self._variables[key]
            case Value():
                value = self._outer(key)
                return value if value.type is index else self.apply(arith.IndexCast, value, result=index)
            case Dimension(shaped, axis):
                builder = self._scopes[0].builder
                return builder.index(Dimension(self._outer(shaped), axis).emit_size(builder))
            case ("floordiv", Formula() as dividend, Formula() as divisor):
                kind = arith.DivUI if min(dividend.range.least, divisor.range.least) >= 0 else arith.FloorDivSI
                return self.apply(kind, self.index(dividend), self.index(divisor), may_fault=bool(divisor.terms))
        assert isinstance(key, tuple)
        operator, first, *others = key
        value = self.index(first)
        for other in others:
            value = self.apply(arith.MulI if operator == "*" else arith.MinSI, value, self.index(other))
        return value

    def holds(self, conditions: Sequence[Formula]) -> Value:
        """Whether none of the formulas is negative."""
        first, *others = [
            self.lanewise(arith.CmpI, self.index(it - it.constant), self.constant(-it.constant), predicate="sge")
            for it in conditions
        ]
        for other in others:
            first = self.lanewise(arith.AndI, first, other)
        return first

    # Control flow. An op joins its block once its body is built, so that what moves out of it comes first.

    def loop(
        self,
        extent: Formula,
        inits: Sequence[Value],
        body: Callable[[Formula, Sequence[Value]], Sequence[Value]],
        start: Value | None = None,
        step: Value | None = None,
    ) -> Sequence[Value]:
        """Calls `body` with the counter and the carried values. By default it counts from 0 by 1."""
        if extent == ZERO or (extent == ONE and not start):
            return inits if extent == ZERO else body(ZERO, inits)
        bounds = start or self.constant(0), self.index(extent), step or self.constant(1)
        block = Block([index, *[init.type for init in inits]], self.location)
        counter, *carried = block.arguments
        region = self._fill(
            block, not start and extent.range.least > 0, lambda: body(self.bind(counter, extent), carried)
        )
        return self.add(scf.For(*bounds, inits, outputs=[init.type for init in inits], body=region))

    def branch(self, condition: Value, then: Body, otherwise: Body | None = None) -> Sequence[Value]:
        regions = [self._fill(Block(), False, body) if body else Region() for body in (then, otherwise)]
        types = regions[0].entry.terminator.operand_types
        return self.add(scf.If(condition, outputs=types, then=regions[0], otherwise=regions[1]))

    def _fill(self, block: Block, always_runs: bool, body: Body) -> Region:
        depth, location = len(self._scopes), self.location
        self._depths.update(dict.fromkeys(block.arguments, depth))
        self._scopes.append(_Scope(Builder(block), self._scopes[-1].floor if always_runs else depth))
        self.add(scf.Yield(body()))
        self._scopes.pop()
        self.location = location
        return Region(block)
