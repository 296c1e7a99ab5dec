"""Names such as `%alloc` and `%dim`, which the results of tensor and memref ops haven't always had."""

from collections.abc import Callable, Sequence

from pyopt.editions import current_edition
from pyopt.editions.history import NAMED_RESULTS
from pyopt.ir.operation import Op


def named(hint: str) -> Callable[[Op], Sequence[str | None]]:
    """The method `result_names` of an op with one result."""
    return lambda _: (hint,) if current_edition().has(NAMED_RESULTS) else ()
