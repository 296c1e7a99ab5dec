"""What MLIR's runner utilities print. The interpreter and the CPU device each supply these functions themselves."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

PUNCTUATION = {"printNewline": "\n", "printComma": ", ", "printOpen": "( ", "printClose": " )"}
NUMBER_PRINTERS = ("printI64", "printU64", "printF16", "printBF16", "printF32", "printF64")

# The element type for each ending of a function's name.
ELEMENTS = {
    **{f"I{width}": f"i{width}" for width in (8, 16, 32, 64)},
    **{name.upper(): name for name in ("f16", "bf16", "f32", "f64")},
    "Ind": "index",
    "C32": "complex<f32>",
    "C64": "complex<f64>",
}
_MEMREF_FUNCTION = re.compile(rf"(_mlir_ciface_)?(printMemref(?:Shape)?|verifyMemRef)(?:(\d)d)?({'|'.join(ELEMENTS)})")
_TOLERANCES = {"f32": 1e-6, "f64": 1e-12}

Spell = Callable[[float], str]


def spell_float(number: float) -> str:
    """As C's `%g`, which shows the sign of a NaN."""
    return "-nan" if math.isnan(number) and math.copysign(1, number) < 0 else f"{number:g}"


def spell_flops(flops: float) -> str:
    return f"{flops / 1e9:f} GFLOPS\n"


class Memref(NamedTuple):
    """`elements` are in row-major order."""

    address: int
    offset: int
    sizes: Sequence[int]
    strides: Sequence[int]
    elements: Sequence[complex]


class MemrefFunction(NamedTuple):
    """A function such as `printMemrefF32`. It takes unranked memrefs unless it has a `rank`."""

    job: str
    element: str
    rank: int | None
    is_c_interface: bool

    @staticmethod
    def named(name: str) -> "MemrefFunction | None":
        if not (found := _MEMREF_FUNCTION.fullmatch(name)):
            return None
        return MemrefFunction(found[2], ELEMENTS[found[4]], int(found[3]) if found[3] else None, bool(found[1]))

    @property
    def arity(self) -> int:
        return 2 if self.job == "verifyMemRef" else 1

    def heading(self, memref: Memref) -> str:
        kind = "Unranked Memref" if self.rank is None else "Memref"
        layout = f"offset = {memref.offset} sizes = {list(memref.sizes)} strides = {list(memref.strides)}"
        return f"{kind} base@ = {memref.address:#x} rank = {len(memref.sizes)} {layout}"

    def body(self, memref: Memref, spell: Spell = spell_float) -> str:
        """What follows the heading. Each bracket that is open indents a row by one."""
        if self.job == "printMemrefShape":
            return "\n"
        items, rank = [self._spell(number, spell) for number in memref.elements], len(memref.sizes)
        for dim in reversed(range(rank)) if items else ():
            separator, size = ", " + "\n" * (dim < rank - 1) + " " * (dim + 1), memref.sizes[dim]
            items = [f"[{separator.join(items[start : start + size])}]" for start in range(0, len(items), size)]
        return f" data = \n{items[0]}\n" if rank and items else f" data = \n[{''.join(items)}]\n"

    def _spell(self, number: complex, spell: Spell) -> str:
        if isinstance(number, int):
            if self.element == "i8":  # C++ takes it for a character
                return bytes([number % 256]).decode(errors="surrogateescape")
            return str(number % (1 << 64) if self.element == "index" else number)
        return spell(number) if isinstance(number, float) else f"({spell(number.real)},{spell(number.imag)})"

    def mismatches(self, actual: Memref, expected: Memref) -> int:
        """How many elements differ, or -1 if the layouts do."""
        if [actual.offset, *actual.sizes, *actual.strides] != [expected.offset, *expected.sizes, *expected.strides]:
            return -1
        pairs = zip(actual.elements, expected.elements, strict=True)
        if tolerance := _TOLERANCES.get(self.element):
            return sum(not abs(found - wanted) <= tolerance * abs(wanted) < math.inf for found, wanted in pairs)
        return sum(found != wanted for found, wanted in pairs)
