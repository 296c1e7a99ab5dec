"""One version of a function, and what a caller can see of a run of it."""

import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from pyopt.checking.external_calls import NOTHING, ExternalCalls, Seen, argument_attribute, observe
from pyopt.checking.leaks import leaked
from pyopt.checking.placing import choose_layout, has_gaps, place
from pyopt.checking.sampling import cost_of
from pyopt.checking.signatures import AnyMemRef, Reading
from pyopt.checking.trials import Trial
from pyopt.dialects import bufferization, linalg, llvm, memref
from pyopt.dialects.func.bufferization import WRITABLE
from pyopt.editions import Edition, using_edition
from pyopt.interpreter.calling.bridging import raised_memref
from pyopt.interpreter.calling.calls import call
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.addresses import Addresses
from pyopt.interpreter.memory.buffers import View, placed
from pyopt.interpreter.values import Datum, constant_value, lanes_of
from pyopt.ir.attributes import FALSE, Attribute
from pyopt.ir.elements import BUFFER_ABOVE, DenseAttr, ResourceAttr
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import f64, none


class Version:
    """A function with all that it refers to. The changed version knows its `original`, and is called as that was."""

    def __init__(
        self,
        function: FunctionLike,
        dependencies: Sequence[Op],
        edition: Edition,
        original: "Version | None" = None,
        reading: Reading | None = None,
    ) -> None:
        self.function, self.dependencies, self.edition = function, dependencies, edition
        self.original = original or self
        self.reading = reading or Reading.plain(self.original.function.signature)
        self.declared = {op.sym_name: op for op in dependencies if isinstance(op, FunctionLike) and not op.body.blocks}
        self.machine = Machine()  # of the last run
        self.leaks: list[Op] = []  # likewise

    @cached_property
    def weights(self) -> int:
        """How many numbers its large constants hold, if it is a model: one that works on whole tensors, in no loop."""
        ops = [op for root in self.dependencies for op in root.walk()]
        if any(isinstance(op, LoopLike) for op in ops) or not any(isinstance(op, linalg.Structured) for op in ops):
            return 0
        return sum(map(_numbers_held, {value for op in ops for _, value in op.attributes.entries}))

    def run(
        self, trial: Trial, step_limit: int, global_names: Sequence[str], expected: Mapping[str, Seen], gap: int = 0
    ) -> dict[str, Seen]:
        """The results, the calls to declarations, what is printed, and what is left in buffers and in globals.

        `expected` is what the original gave, which has the sizes for out-parameters. `gap` moves all addresses.
        """
        function, machine = self.function, self.machine.again(step_limit)
        self.machine, machine.allocations, machine.globals[Addresses] = machine, {}, Addresses(gap)
        machine.trusts_parallel = bool(trial.aliases) and self is self.original
        machine.external_calls = calls = ExternalCalls(trial.sampler, self.original.declared)
        machine.spend(function, sum(cost_of(np.size(value)) for value in trial.inputs.values()))
        with using_edition(self.edition):
            given = self._inputs(trial, expected)
            results = call(function, given, machine, trial.original, trial.extent, self.reading.signature)
            self.leaks = leaked(machine, results)
            return {
                **calls.trace(),
                "the printed text": Seen(none, "".join(machine.output.texts)),
                "the list of printed floats": Seen(f64, np.array(machine.output.floats)),
                **dict(self._buffers(trial, given, results)),
                **dict(self._globals(global_names)),
            }

    def _inputs(self, trial: Trial, expected: Mapping[str, Seen]) -> dict[str, Datum]:
        """The arguments, the out-parameters, and then the bindings."""
        fresh, types = list(trial.fresh_inputs(self.function).items()), self.reading.signature.inputs
        count = len(trial.original.signature.inputs)
        given = dict(fresh[:count])
        for position, ((name, value), type) in enumerate(zip(fresh[:count], types, strict=False)):
            if isinstance(type, AnyMemRef) and not isinstance(value, View):
                given[name] = view = self._buffer_for_tensor(trial, type, value, position)
                view.buffer.is_constant = argument_attribute(trial.original, position, WRITABLE) is FALSE
        for position, holder in enumerate(self.reading.holders):
            if holder is not None and holder >= count:
                type, array = types[holder], expected[name := f"result {position}"].value
                assert isinstance(type, AnyMemRef)
                shape = array.shape[: array.ndim - len(lanes_of(type.element))]
                layout = type.strided if isinstance(type, MemRefType) else None
                given[name] = View.allocate(self.function, shape, type.element, layout)
        return given | dict(fresh[count:])

    def _buffer_for_tensor(self, trial: Trial, type: AnyMemRef, array: Datum, position: int) -> View:
        plan = trial.sampler.plan
        if plan.is_strided and isinstance(type, MemRefType):
            layout = choose_layout(type, array.shape, random.Random(f"{plan.seed} {position}"))
            return place(self.function, type, array, layout)
        view: View = placed(self.function, type, array)
        return view

    def _buffers(
        self, trial: Trial, given: Mapping[str, Datum], results: Sequence[Datum]
    ) -> Iterator[tuple[str, Seen]]:
        """The results, and the memrefs among the inputs."""
        freed = [name for name, view in given.items() if isinstance(view, View) and view.buffer.is_freed]
        noticed = [name for name in freed if not _may_be_given_up(trial, name)]
        yield "the list of freed arguments", Seen(none, ", ".join(noticed) or NOTHING)
        arguments, returned = list(given.values()), iter(results)
        for position, (type, holder) in enumerate(
            zip(trial.original.signature.results, self.reading.holders, strict=True)
        ):
            if (value := next(returned, None) if holder is None else arguments[holder]) is not None:
                yield f"result {position}", observe(self.function, type, value)
        for name, type in trial.types.items():
            if isinstance(type, AnyMemRef) and isinstance(view := given[name], View) and name not in freed:
                yield name, observe(self.function, type, view)
                if has_gaps(view) and name in trial.layouts:
                    yield f"the whole buffer of {name}", Seen(type, view.buffer.data)

    def _globals(self, names: Sequence[str]) -> Iterator[tuple[str, Seen]]:
        """Only the original says what a lowered global holds."""
        for name in names:
            found = stated = self.machine.symbols.lookup(self.function, name)
            if isinstance(found, llvm.Global):
                stated = self.machine.symbols.lookup(self.original.function, name)
            if not isinstance(stated, memref.Global):
                continue
            if (value := self.machine.globals.get(found)) is not None:
                view = value if found is stated else raised_memref(stated, value, stated.type)
                yield f"global @{name}", observe(self.function, stated.type, view)
            elif isinstance(stated.initial_value, DenseAttr):
                yield f"global @{name}", Seen(stated.type, constant_value(stated, stated.initial_value))


def _numbers_held(constant: Attribute) -> int:
    if isinstance(constant, ResourceAttr) and constant.resource.data:
        return min(constant.type.element_count, len(constant.resource.data))
    return constant.number_count if isinstance(constant, DenseAttr) and constant.number_count > BUFFER_ABOVE else 0


def _may_be_given_up(trial: Trial, name: str) -> bool:
    """`dealloc_tensor` frees nothing until the tensor has a buffer."""
    if name not in trial.types or isinstance(trial.types[name], AnyMemRef):
        return False
    return bool((trial.original.parent_op or trial.original).walk(bufferization.DeallocTensor))
