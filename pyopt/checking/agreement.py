"""Says whether a value may stand for the original one, and shows values briefly."""

import math

import numpy as np

from pyopt.interpreter.faults import Poison
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum

SHOWN = 8  # elements
_MARGIN = 2  # a few runs don't show the greatest deviation


class Mismatch:
    """The elements in which two values differ. Poison may become anything, and all NaNs are equal."""

    def __init__(self, old: Datum, new: Datum, relative: float) -> None:
        self._old, self._new = old, new
        before, after = np.asarray(old), np.asarray(new)
        self._has_other_shape = before.shape != after.shape and not isinstance(old, Poison)
        self._pairs: dict[int, tuple[Datum, Datum]] = {}
        if self._has_other_shape or (before.dtype == after.dtype != object and before.tobytes() == after.tobytes()):
            return
        for position, (was, now) in enumerate(zip(before.ravel().tolist(), after.ravel().tolist(), strict=False)):
            if not _agrees(was, now, relative):
                self._pairs[position] = was, now

    def __bool__(self) -> bool:
        return self._has_other_shape or bool(self._pairs)

    def excuse(self, other: Datum) -> None:
        """Forgets the elements that moved about as far in `other`, which the original may give just as well."""
        if np.shape(other) != np.shape(self._old):
            self._has_other_shape, self._pairs = False, {}
        others = np.asarray(other).ravel().tolist()
        self._pairs = {at: pair for at, pair in self._pairs.items() if not _is_within(*pair, others[at])}

    def __str__(self) -> str:
        shape = np.shape(self._old)
        if self._has_other_shape:
            return f"had the shape {list(shape)}, and now has {list(np.shape(self._new))}"
        position, (was, now) = next(iter(self._pairs.items()))
        where = f"; at {list(map(int, np.unravel_index(position, shape)))}, {was} became {now}" if shape else ""
        return f"was {brief(self._old)}, and now is {brief(self._new)}{where}"


def _agrees(old: Datum, new: Datum, relative: float = 0) -> bool:
    if isinstance(old, Poison) or isinstance(new, Poison):
        return isinstance(old, Poison)
    if isinstance(old, Pointer) and isinstance(new, Pointer):
        return old.offset == new.offset  # each run has buffers of its own
    if isinstance(old, complex) and isinstance(new, complex):
        return _agrees(old.real, new.real, relative) and _agrees(old.imag, new.imag, relative)
    if not (isinstance(old, float) and isinstance(new, float)):
        return bool(old == new)
    if math.isnan(old) or math.isnan(new):
        return math.isnan(old) and math.isnan(new)
    if relative:
        return math.isclose(old, new, rel_tol=relative)
    return old == new and math.copysign(1, old) == math.copysign(1, new)


def _is_within(old: Datum, new: Datum, other: Datum) -> bool:
    if _agrees(other, new):
        return True
    if _agrees(old, other) or isinstance(new, Poison):
        return False
    if all(isinstance(it, float) and math.isfinite(it) for it in (old, other)):
        return bool(abs(new - old) <= _MARGIN * abs(other - old))
    return True  # it hinges on a rounding


def brief(value: Datum) -> str:
    if not isinstance(value, np.ndarray):
        return str(value)
    shown = ", ".join(map(str, value.flat[:SHOWN].tolist())) + ", ..." * (value.size > SHOWN)
    return f"{'x'.join(map(str, value.shape))}[{shown}]"
