"""One set of inputs, on which both versions of a function run."""

from collections.abc import Hashable

import numpy as np

from pyopt.checking.agreement import brief
from pyopt.checking.placing import choose_groups, choose_layout, overlay, place
from pyopt.checking.sampling import Sampler
from pyopt.interpreter.calling.calls import input_types
from pyopt.interpreter.kernels.bindings import bindings_of
from pyopt.interpreter.memory.buffers import contents, placed
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.shaped import MemRefType

_GRID_EXTENTS = (2, 3, 1)  # in turn, where a function doesn't record its grid


class Trial:
    def __init__(self, original: FunctionLike, sampler: Sampler, may_alias: set[tuple[int, int]] | None = None) -> None:
        self.original, self.sampler = original, sampler
        self.types = input_types(original)
        arguments = original.body.arguments[: len(original.signature.inputs)]
        values = [sampler.input(original, argument) for argument in arguments]
        values += [sampler.binding(original, binding) for binding in bindings_of(original).values()]
        self.inputs = dict(zip(self.types, values, strict=True))
        self.extent = _GRID_EXTENTS[sampler.plan.seed % len(_GRID_EXTENTS)]
        self.layouts: dict[str, StridedLayout] = {}  # of the arguments that don't get the plainest one
        for name, argument in zip(self.types, arguments, strict=False):
            if sampler.plan.is_strided and isinstance(type := argument.type, MemRefType):
                layout = choose_layout(type, self.inputs[name].shape, sampler.random)
                self.layouts |= {name: layout} if layout and layout is not type.strided else {}
        groups = choose_groups(may_alias, sampler.random) if may_alias and sampler.plan.is_aliased else []
        self.aliases = [tuple(list(self.types)[position] for position in group) for group in groups]

    def __str__(self) -> str:
        layouts = {name: f" in the layout {layout}" for name, layout in self.layouts.items()}
        given = self.fresh_inputs(self.original)
        shown = {name: brief(contents(self.original, value)) for name, value in given.items()}
        values = [f"{name} = {text}{layouts.get(name, '')}" for name, text in shown.items()]
        return "; ".join(values + [f"{' and '.join(names)} share a buffer" for names in self.aliases]) or "none"

    @property
    def key(self) -> Hashable:
        """Equal for two trials with the same inputs."""
        arrays = map(np.asarray, self.inputs.values())
        values = [(it.shape, repr(it.tolist()) if it.dtype == object else hash(it.tobytes())) for it in arrays]
        return *values, *self.layouts.items(), *self.aliases

    @property
    def has_empty_input(self) -> bool:
        return any(isinstance(value, np.ndarray) and not value.size for value in self.inputs.values())

    def fresh_inputs(self, function: FunctionLike) -> dict[str, Datum]:
        """The inputs, with the memrefs in new buffers."""
        given = dict(self.inputs)
        for name, type in self.types.items():
            if isinstance(type, MemRefType):
                given[name] = place(function, type, given[name], self.layouts.get(name, type.strided))
            else:
                given[name] = placed(function, type, given[name])
        for names in self.aliases:
            given.update(zip(names, overlay([given[name] for name in names]), strict=True))
        return given
