"""Floating-point formats: bits from numbers, numbers from bits, and the digits that MLIR prints."""

import math
from typing import Literal, NamedTuple


class FloatFormat(NamedTuple):
    """A binary format. `specials` says which encodings aren't finite numbers."""

    exponent_bits: int
    fraction_bits: int
    bias: int
    specials: Literal["ieee", "nan is all ones", "nan is negative zero", "none"] = "ieee"
    signed: bool = True
    explicit_one: bool = False  # x87 stores the leading bit of the significand

    @property
    def width(self) -> int:
        return self.signed + self.exponent_bits + self.explicit_one + self.fraction_bits

    @property
    def sign_bit(self) -> int:
        return self.signed << (self.width - 1)

    @property
    def nan(self) -> int:
        if self.specials == "ieee":
            return self._with_explicit_one(self._overflow | 1 << (self.fraction_bits - 1))
        return self.sign_bit if self.specials == "nan is negative zero" else self._all_ones

    @property
    def _all_ones(self) -> int:
        return (1 << (self.exponent_bits + self.fraction_bits)) - 1

    @property
    def _overflow(self) -> int:
        """The least magnitude that is no finite number."""
        if self.specials == "ieee":
            return ((1 << self.exponent_bits) - 1) << self.fraction_bits
        return self._all_ones + (self.specials != "nan is all ones")

    def _with_explicit_one(self, magnitude: int) -> int:
        if not self.explicit_one:
            return magnitude
        exponent, fraction = divmod(magnitude, 1 << self.fraction_bits)
        return (exponent << 1 | (exponent > 0)) << self.fraction_bits | fraction

    def _magnitude(self, bits: int) -> int:
        bits &= ~self.sign_bit
        if not self.explicit_one:
            return bits
        return bits >> (self.fraction_bits + 1) << self.fraction_bits | bits & ((1 << self.fraction_bits) - 1)

    def is_finite(self, bits: int) -> bool:
        if self.specials == "nan is negative zero":
            return bits != self.sign_bit
        return self._magnitude(bits) < self._overflow

    def exact(self, bits: int) -> tuple[int, int]:
        """The magnitude of a finite number as (significand, power of two)."""
        exponent, fraction = divmod(self._magnitude(bits), 1 << self.fraction_bits)
        if exponent == 0 and self.fraction_bits:
            return fraction, 1 - self.bias - self.fraction_bits
        return fraction | 1 << self.fraction_bits, exponent - self.bias - self.fraction_bits

    def decode(self, bits: int) -> float:
        """The nearest Python float, which is exact up to f64."""
        sign = -1.0 if bits & self.sign_bit else 1.0
        if not self.is_finite(bits):
            infinite = self.specials == "ieee" and self._magnitude(bits) == self._overflow
            return math.copysign(math.inf if infinite else math.nan, sign)
        try:
            return sign * math.ldexp(*self.exact(bits))
        except OverflowError:
            return sign * math.inf

    def encode(self, value: float) -> int:
        """Rounds a float, or an integer of any size, to the nearest encoding; ties go to even."""
        if value != value:
            return self.nan
        negative = value < 0 or (value == 0 and math.copysign(1, value) < 0)
        if abs(value) == math.inf:
            return self._finish(self._overflow, negative)
        return self.round(*abs(value).as_integer_ratio(), negative)

    def round(self, numerator: int, denominator: int, negative: bool = False) -> int:
        if numerator == 0:
            return self._finish(0, negative)
        exponent = numerator.bit_length() - denominator.bit_length()
        exponent -= numerator << max(-exponent, 0) < denominator << max(exponent, 0)
        exponent = max(exponent, bool(self.fraction_bits) - self.bias)
        shift = self.fraction_bits - exponent
        denominator <<= max(-shift, 0)
        significand, rest = divmod(numerator << max(shift, 0), denominator)
        significand += 2 * rest > denominator or (2 * rest == denominator and significand % 2)
        return self._finish(max(((exponent + self.bias - 1) << self.fraction_bits) + significand, 0), negative)

    def _finish(self, magnitude: int, negative: bool) -> int:
        if magnitude >= self._overflow:
            if self.specials not in ("ieee", "none"):
                return self.nan
            magnitude = self._overflow - (self.specials == "none")
        if magnitude == 0 and self.specials == "nan is negative zero":
            return 0
        return self._with_explicit_one(magnitude) | negative * self.sign_bit

    def spell(self, bits: int) -> str:
        """Six digits if they read back exactly, else all of them, else the bits in hexadecimal."""
        if self.is_finite(bits):
            negative = bool(bits & self.sign_bit)
            sign = "-" * negative
            digits, power = _decimal(*self.exact(bits), precision=6)
            if self.round(int(digits) * 10 ** max(power, 0), 10 ** max(-power, 0), negative) == bits:
                return f"{sign}{digits[0]}.{digits[1:]:0<6}e{power + len(digits) - 1:+03}"
            precision = 2 + (self.fraction_bits + 1) * 59 // 196
            if text := _with_point(*_decimal(*self.exact(bits), precision), precision):
                return sign + text
        return f"0x{bits:X}"


def _decimal(significand: int, exponent: int, precision: int) -> tuple[str, int]:
    """Digits and a power of ten. As in LLVM, far digits are cut before the rest is rounded half up."""
    if significand == 0:
        return "0", 0
    zeros = (significand & -significand).bit_length() - 1
    significand, exponent = significand >> zeros, exponent + zeros
    number, power = (significand << exponent, 0) if exponent >= 0 else (significand * 5**-exponent, exponent)
    cut = max(number.bit_length() - (precision * 196 + 58) // 59, 0) * 59 // 196
    number //= 10**cut
    excess = max(len(str(number)) - precision, 0)
    digits = str((number + 10**excess // 2) // 10**excess)
    kept = digits.rstrip("0")
    return kept, power + cut + excess + len(digits) - len(kept)


def _with_point(digits: str, power: int, precision: int) -> str | None:
    """Plain or scientific notation, or `None` where LLVM's would look like an integer."""
    leading = power + len(digits) - 1
    if power > 3 or leading >= precision or leading < -3:
        return f"{digits[0]}.{digits[1:] or '0'}E{leading:+}"
    if power >= 0:
        return None
    return f"{digits[:power]}.{digits[power:]}" if leading >= 0 else "0." + digits.zfill(-power)


FLOAT_FORMATS = {
    "f16": FloatFormat(5, 10, 15),
    "bf16": FloatFormat(8, 7, 127),
    "tf32": FloatFormat(8, 10, 127),
    "f32": FloatFormat(8, 23, 127),
    "f64": FloatFormat(11, 52, 1023),
    "f80": FloatFormat(15, 63, 16383, explicit_one=True),
    "f128": FloatFormat(15, 112, 16383),
    "f8E5M2": FloatFormat(5, 2, 15),
    "f8E4M3": FloatFormat(4, 3, 7),
    "f8E3M4": FloatFormat(3, 4, 3),
    "f8E4M3FN": FloatFormat(4, 3, 7, "nan is all ones"),
    "f8E5M2FNUZ": FloatFormat(5, 2, 16, "nan is negative zero"),
    "f8E4M3FNUZ": FloatFormat(4, 3, 8, "nan is negative zero"),
    "f8E4M3B11FNUZ": FloatFormat(4, 3, 11, "nan is negative zero"),
    "f8E8M0FNU": FloatFormat(8, 0, 127, "nan is all ones", signed=False),
    "f6E2M3FN": FloatFormat(2, 3, 1, "none"),
    "f6E3M2FN": FloatFormat(3, 2, 3, "none"),
    "f4E2M1FN": FloatFormat(2, 1, 1, "none"),
}
