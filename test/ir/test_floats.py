import math
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyopt.ir.floats import FLOAT_FORMATS

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@seeded
@given(st.floats(min_value=-65000, max_value=65000))
def test_rounding_agrees_with_the_platform(value):
    for name, code in (("f16", "e"), ("f32", "f"), ("f64", "d")):
        assert FLOAT_FORMATS[name].encode(value) == int.from_bytes(struct.pack(f"<{code}", value), "little")


@pytest.mark.parametrize("name", [name for name, format in FLOAT_FORMATS.items() if format.width <= 8])
def test_every_small_float_survives_decoding(name):
    format = FLOAT_FORMATS[name]
    numbers = {bits: format.decode(bits) for bits in range(1 << format.width)}
    assert all(format.encode(number) == bits for bits, number in numbers.items() if not math.isnan(number))


@seeded
@given(st.sampled_from(["f16", "bf16", "f32", "f64"]), st.integers(0, 2**64 - 1))
def test_printed_digits_read_back_as_the_same_bits(name, random_bits):
    format = FLOAT_FORMATS[name]
    bits = random_bits >> (64 - format.width)
    text = format.spell(bits)
    assert (int(text, 16) if text.startswith("0x") else format.encode(float(text))) == bits
