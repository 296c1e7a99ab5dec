"""Encodes both versions of a function, and says on which inputs the changed one fails to refine the original."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import z3

from pyopt.analysis.aliasing import NO_ALIAS
from pyopt.checking.proving.inputs import Inputs
from pyopt.conversions.llvm.descriptors import member_types
from pyopt.interpreter.calling.conventions import convention_of
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.kernels.grid import Launch
from pyopt.interpreter.kernels.launches import launch_of
from pyopt.interpreter.memory.aggregates import members_of
from pyopt.interpreter.symbolic.bridging import bridge
from pyopt.interpreter.symbolic.floats import is_ieee, is_nan
from pyopt.interpreter.symbolic.frames import Frame, Run
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, lanes_in, regrouped, width_of
from pyopt.interpreter.symbolic.memory import Access, View, cell_at
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import FALSE, TRUE, Condition, all_of, any_of, folded, negated
from pyopt.ir.attributes import FALSE as FALSE_ATTRIBUTE
from pyopt.ir.attributes import Attribute
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.transforms.mapping import launch

Promise = tuple[
    int, str, Attribute
]  # an attribute of LLVM's, at the position of an argument or, from -1 down, a result


class Behaviour(NamedTuple):
    """What one version does on the inputs, in the types of the original."""

    function: FunctionLike
    run: Run
    results: Sequence[Symbolic]
    promises: set[Promise]

    @property
    def is_undefined(self) -> Condition:
        return any_of(*self.run.undefined)

    @property
    def is_unknown(self) -> Condition:
        return any_of(*(gap.condition for gap in self.run.gaps))

    @property
    def leaks(self) -> Condition:
        run = self.run
        return any_of(*(all_of(made, negated(run.freed.get(it, FALSE))) for it, made in run.allocated.items()))


def behaviour_of(function: FunctionLike, inputs: Inputs, run: Run) -> Behaviour:
    """Calls the function as if it had the signature of the one that the inputs are for."""
    signature, frame = inputs.function.signature, Frame(run, function)
    if launch.workgroup_count(function) or launch.entry_point_of(function) or launch_of(function, ()) != Launch():
        raise Unsupported(function, "runs on a grid, which has no encoding")
    convention = convention_of(function, signature)
    if len(convention.arguments) != len(signature.inputs) or convention.slot:
        raise Unsupported(function, "has a calling convention that has no encoding")
    arguments, origins = [], []
    try:
        for position, (passed, type) in enumerate(zip(convention.arguments, signature.inputs, strict=True)):
            if passed.how == "by pointer":
                raise NoEncoding("has a calling convention that has no encoding")
            arguments += passed.give(function, bridge(frame, inputs.values[position], type, passed.type))
            origins += [position] * (len(member_types(passed.type)) if passed.how == "spread" else 1)
        returned = frame.call(function, arguments)
        unpacked = returned if len(returned) == len(convention.results) else returned[0]
        results = [bridge(frame, *it) for it in zip(unpacked, convention.results, signature.results, strict=True)]
        promises = set(_promises(function, origins))
        run.undefined += _broken_promises(run, inputs, promises)
    except NoEncoding as reason:
        raise Unsupported(function, str(reason)) from None
    return Behaviour(function, run, results, promises)


def _promises(function: FunctionLike, origins: Sequence[int]) -> Iterator[Promise]:
    results = ((-1 - position, attributes) for position, attributes in enumerate(function.res_attrs or ()))
    for position, attributes in (*zip(origins, function.arg_attrs or (), strict=False), *results):
        stated = attributes.to_dict().items()
        yield from ((position, key, it) for key, it in stated if key.startswith("llvm.") and it is not FALSE_ATTRIBUTE)


def _broken_promises(run: Run, inputs: Inputs, promises: set[Promise]) -> Iterator[Condition]:
    """`llvm.noalias` promises that what is written is reached only through that argument, or only through others."""
    apart = [view.buffer for at, view in inputs.views.items() if any(it[:2] == (at, NO_ALIAS) for it in promises)]
    shared = [access for access in run.accesses if access.buffer.space is inputs.space]
    for one, other in product([access for access in shared if access.buffer in apart], shared):
        if one.buffer is not other.buffer and (one.written or other.written):
            run.spend()
            meets = any_of(*(first == second for first, second in product(one.addresses, other.addresses)))
            yield all_of(one.condition, other.condition, meets)


def differences(old: Behaviour, new: Behaviour, inputs: Inputs) -> list[Condition]:
    """How the changed version may fail: by being undefined, and in each scalar that it gives or leaves."""
    if added := sorted(key for _, key, _ in new.promises - old.promises if key != NO_ALIAS):
        raise Unsupported(new.function, f"has gained the attribute '{added[0]}', whose promise has no encoding")
    types = old.function.signature.results
    try:
        results = [
            it for triple in zip(old.results, new.results, types, strict=True) for it in _differ(new.function, *triple)
        ]
        return [new.is_undefined, *results, *_memory_differences(old.run, new.run, inputs)]
    except NoEncoding as reason:
        raise Unsupported(new.function, str(reason)) from None


def _differ(op: Op, old: Symbolic, new: Symbolic, type: Type) -> Iterator[Condition]:
    if isinstance(old, View):
        if old.buffer is not new.buffer:
            raise NoEncoding("returns a buffer of its own, which has no encoding")
        numbers = zip((old.offset, *old.shape, *old.strides), (new.offset, *new.shape, *new.strides), strict=True)
        yield from (before != after for before, after in numbers)
    elif isinstance(old, tuple):
        for member in zip(old, new, members_of(op, type) or (), strict=True):
            yield from _differ(op, *member)
    elif np.shape(old) != np.shape(new):
        yield TRUE
    else:
        for before, after in zip(lanes_in(old), lanes_in(new), strict=True):
            yield all_of(_bits_differ(before, after), negated(_are_nans(before, after, type.scalar)))


def _bits_differ(old: Lane, new: Lane) -> Condition:
    """Poison may become anything."""
    return FALSE if old is new else all_of(negated(old.poison), any_of(new.poison, old.bits != new.bits))


def _are_nans(old: Lane, new: Lane, type: Type) -> Condition:
    return z3.And(is_nan(old.bits, type), is_nan(new.bits, type), z3.Not(new.poison)) if is_ieee(type) else FALSE


def _memory_differences(old: Run, new: Run, inputs: Inputs) -> Iterator[Condition]:
    """Only a cell that one of the two writes can differ. Where the original writes a NaN, any other will do."""
    space = inputs.space
    originals, others = ([it for it in run.accesses if it.written and it.buffer.space is space] for run in (old, new))
    for store in {(it.addresses[0].get_id(), it.condition.get_id(), it.type): it for it in originals}.values():
        before, after = ([cell_at(run, space, address) for address in store.addresses] for run in (old, new))
        (old_lane,), (new_lane,) = (regrouped(cells, 8 * space.cell_size * len(cells)) for cells in (before, after))
        fills_cells = is_ieee(store.type) and width_of(store.type) == old_lane.bits.size()
        are_nans = _are_nans(old_lane, new_lane, store.type) if fills_cells else FALSE
        yield all_of(store.condition, any_of(*map(_bits_differ, before, after)), negated(are_nans))
    for store in others:
        for address in store.addresses:
            old.spend(len(originals))
            if (is_compared := any_of(*(_writes(it, address) for it in originals))) is not TRUE:
                cells = (cell_at(run, space, address) for run in (old, new))
                yield all_of(store.condition, negated(is_compared), _bits_differ(*cells))


def _writes(store: Access, address: z3.BitVecRef) -> Condition:
    return all_of(store.condition, any_of(*(folded(place == address) for place in store.addresses)))
