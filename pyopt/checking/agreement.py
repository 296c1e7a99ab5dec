"""Says whether a value may stand for the original one, and shows values briefly."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.dialects import gpu
from pyopt.interpreter.faults import Poison
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type

_ROUNDING_EPSILONS = 32
_SHOWN = 8  # elements


class Tolerance(NamedTuple):
    """How far floats may be apart, as a share of the larger magnitude or of 1, whichever is more."""

    relative: float = 0.0
    epsilons: int = 0  # of the element's type
    inexact: Sequence[Type] = ()  # float types in which the change may round differently

    def for_type(self, type: Type) -> float:
        element = type.element if isinstance(type, gpu.MmaMatrixType) else type.scalar.scalar
        if not isinstance(element, FloatType):
            return 0
        epsilons = _ROUNDING_EPSILONS if self.inexact else self.epsilons
        fraction_bits = min(it.format.fraction_bits for it in (element, *self.inexact) if isinstance(it, FloatType))
        return self.relative + epsilons / (1 << fraction_bits)


EXACT, REORDERED = Tolerance(), Tolerance(epsilons=_ROUNDING_EPSILONS)


def loosely_rounded(ops: Iterable[Op]) -> list[Type]:
    """The types that ops compute in under a fast-math flag that allows another result."""
    flagged = [op for op in ops if set(getattr(op, "fastmath", None) or ()) - {"nnan", "ninf"}]
    return [type.scalar for op in flagged for type in op.operand_types + op.result_types]


def _agrees(old: Datum, new: Datum, slack: float) -> bool:
    if isinstance(old, Poison) or isinstance(new, Poison):
        return isinstance(old, Poison)
    if isinstance(old, Pointer) and isinstance(new, Pointer):
        return old.offset == new.offset  # each run has buffers of its own
    if not (isinstance(old, float) and isinstance(new, float)):
        return bool(old == new)
    if math.isnan(old) or math.isnan(new):
        return math.isnan(old) and math.isnan(new)
    if slack:
        return math.isclose(old, new, rel_tol=slack, abs_tol=slack)
    return old == new and math.copysign(1, old) == math.copysign(1, new)


def disagreement(old: Datum, new: Datum, slack: float) -> str | None:
    """What each side has, if they differ. Poison may become anything, and all NaNs are equal."""
    before, after = np.asarray(old), np.asarray(new)
    if before.shape != after.shape and not isinstance(old, Poison):
        return f"had the shape {list(before.shape)}, and now has {list(after.shape)}"
    if before.dtype == after.dtype != object and before.tobytes() == after.tobytes():
        return None
    for position, (was, now) in enumerate(zip(before.ravel().tolist(), after.ravel().tolist(), strict=False)):
        if not _agrees(was, now, slack):
            index = [int(at) for at in np.unravel_index(position, before.shape)]
            where = f"; at {index}, {was} became {now}" if index else ""
            return f"was {brief(old)}, and now is {brief(new)}{where}"
    return None


def brief(value: Datum) -> str:
    if not isinstance(value, np.ndarray):
        return str(value)
    shown = ", ".join(map(str, value.flat[:_SHOWN].tolist())) + ", ..." * (value.size > _SHOWN)
    return f"{'x'.join(map(str, value.shape))}[{shown}]"
