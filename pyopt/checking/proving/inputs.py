"""The unknowns that stand for the arguments of both versions."""

from itertools import count

import z3

from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lanes_in, width_of
from pyopt.interpreter.symbolic.memory import Space, View
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import INDEX_WIDTH, Bits, Condition, all_of, index_constant, uninterpreted
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type


class Inputs:
    """Any scalar may be poison, in memory too. A memref has any size and layout that its type allows, at any place."""

    def __init__(self, function: FunctionLike) -> None:
        self.function, self.types = function, function.signature.inputs
        scalars = [type.element.scalar for type in self.types if isinstance(type, MemRefType)]
        cell_size = min((size_of(function, type) for type in scalars if width_of(type)), default=1)
        self.space = Space(cell_size, self._initial)
        self.assumptions: list[Condition] = []
        self.values = [self._unknown(f"argument {position}", type) for position, type in enumerate(self.types)]
        for value, attributes in zip(self.values, function.arg_attrs or (), strict=False):
            if "llvm.noundef" in attributes and not isinstance(value, View):
                self.assumptions += [z3.Not(lane.poison) for lane in lanes_in(value)]

    @property
    def has_no_poison(self) -> Condition:
        """Outside memory."""
        lanes = lanes_in(tuple(value for value in self.values if not isinstance(value, View)))
        return all_of(*(z3.Not(lane.poison) for lane in lanes))

    @property
    def views(self) -> dict[int, View]:
        return {position: value for position, value in enumerate(self.values) if isinstance(value, View)}

    def _initial(self, address: Bits) -> Lane:
        cell = uninterpreted("memory", 8 * self.space.cell_size, address)
        return Lane(cell, uninterpreted("memory is poison", 1, address) == 1)

    def _unknown(self, name: str, type: Type) -> Symbolic:
        if isinstance(type, MemRefType):
            return self._view(name, type)
        width = width_of(type.scalar)
        lanes = (Lane(z3.BitVec(f"{name}[{at}]", width), z3.Bool(f"{name}[{at}] is poison")) for at in count())
        return from_lanes(self.function, type, lanes)

    def _view(self, name: str, type: MemRefType) -> View:
        if not type.strided:
            raise NoEncoding(f"has a '{type}', whose layout has no encoding")

        def numbers(what: str, stated: tuple[int | None, ...]) -> list[Bits]:
            return [
                z3.BitVec(f"{what} {at} of {name}", INDEX_WIDTH) if number is None else index_constant(number)
                for at, number in enumerate(stated)
            ]

        shape = numbers("size", type.shape)
        layout = numbers("stride", (type.strided.offset, *type.strided.strides)) if type.layout is not None else []
        self.assumptions += [size >= 0 for size, stated in zip(shape, type.shape, strict=True) if stated is None]
        return View.whole(self.function, type, self.space, z3.BitVec(f"base of {name}", INDEX_WIDTH), shape, layout)
