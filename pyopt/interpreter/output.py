"""Where the text goes that a program prints."""

import time
from collections.abc import Callable

from pyopt.support.runner_utils import spell_float


class Output:
    """Keeps what is printed, in a form that two runs can compare.

    Floats are kept apart, so that they can be compared with a tolerance. Addresses and strides are left out, as
    passes may change them, and the clock only counts how often it was asked.
    """

    is_console = False

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.floats: list[float] = []
        self._ticks = 0

    def write(self, text: str) -> None:
        self.texts.append(text)

    def spell(self, number: float) -> str:
        self.floats.append(number)
        return "#"

    def seconds(self) -> float:
        self._ticks += 1
        return float(self._ticks)


class Console(Output):
    """Hands on at once what mlir-runner would print."""

    is_console = True

    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = show

    def write(self, text: str) -> None:
        self._show(text)

    def spell(self, number: float) -> str:
        return spell_float(number)

    def seconds(self) -> float:
        return time.time()
