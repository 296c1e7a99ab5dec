"""Whatever the bytes, the reader ends soon, with a valid module or with an error."""

import os
import random
from pathlib import Path

import pytest

import pyopt
from pyopt.ir.attributes import UNIT, ArrayAttr
from pyopt.ir.locations import CallSiteLocation, UnknownLocation
from pyopt.syntax.bytecode.encoding import Encoder

INPUTS = Path(__file__).with_name("Inputs")
SAMPLES = [path.read_bytes() for path in sorted(INPUTS.glob("*.mlirbc"))]
ROUNDS = int(os.environ.get("PYOPT_FUZZ_ROUNDS", "1000"))


def number(value):
    encoder = Encoder()
    encoder.number(value)
    return b"".join(encoder.parts)


def damaged(data, rng):
    """Most changes keep the size, since the sections would otherwise give them away at once."""
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at = rng.randrange(4, len(data))
        choices = [number(rng.randrange(24)), number(rng.randrange(128)), number(rng.getrandbits(rng.randrange(1, 65)))]
        choices += [bytes([data[at] ^ 1 << rng.randrange(8)]), data[rng.randrange(len(data)) :][: rng.randrange(1, 9)]]
        new = rng.choice(choices)
        data[at : at + (len(new) if rng.random() < 0.95 else rng.randrange(4))] = new
    return bytes(data)


def survives(data):
    """Whether it is read. If so, it can be printed, and written and read again."""
    try:
        module = pyopt.parse(data, allow_unregistered=True)
        text = module.text(debug_info=True)
        written = module.bytecode()
    except pyopt.CompileError as error:
        assert str(error)
        return False
    assert text
    assert pyopt.parse(written, allow_unregistered=True).bytecode()
    return True


def error_of(data, **options):
    with pytest.raises(pyopt.CompileError) as caught:
        pyopt.parse(data, name="f.mlirbc", **options)
    return str(caught.value)


@pytest.mark.filterwarnings("ignore")
def test_random_damage():
    rng = random.Random(0)
    survivors = sum(survives(damaged(rng.choice(SAMPLES), rng)) for _ in range(ROUNDS))
    assert 0 < survivors < ROUNDS // 2


def test_each_cut_is_an_error():
    for size in range(4, len(SAMPLES[1])):
        assert error_of(SAMPLES[1][:size]).startswith("f.mlirbc:0:0: error: the bytecode is damaged: ")


def test_a_size_beyond_the_file():
    assert f"within {1 << 60} bytes" in error_of(b"ML\xefR\x0d\0\x04" + number(1 << 60))


def test_a_newer_version():
    assert "it has version 7, and pyopt reads 0 to 6" in error_of(b"ML\xefR" + number(7))


def test_an_op_that_pyopt_lacks():
    data = pyopt.parse("func.func private @f()").bytecode().replace(b"func", b"tosa")
    assert 'pyopt lacks the op "tosa.tosa", and so can\'t decode its properties' in error_of(
        data, allow_unregistered=True
    )


def test_such_an_op_passes_without_properties():
    data = pyopt.parse("func.func private @f()").bytecode(version=4).replace(b"func", b"tosa")
    assert "--allow-unregistered-dialect lets it pass" in error_of(data)
    assert '"tosa.tosa"()' in str(pyopt.parse(data, allow_unregistered=True))


def test_an_encoding_that_pyopt_lacks():
    data = pyopt.parse('module attributes {a.b = #llvm.di_file<"a" in "b">} {}').bytecode().replace(b"llvm", b"vhlo")
    assert 'an attribute that only the dialect "vhlo" can decode' in error_of(data, allow_unregistered=True)


def nested(wrap, value, depth):
    for _ in range(depth):
        value = wrap(value)
    return value


@pytest.mark.parametrize(("width", "depth", "message"), [(2, 60, "expand to over"), (1, 300, "may nest only 200 deep")])
def test_shared_entries_have_the_limits_of_aliases(width, depth, message):
    module = pyopt.Module()
    module.op.set_attribute("a.b", nested(lambda it: ArrayAttr((it,) * width), UNIT, depth))
    assert message in error_of(module.bytecode())


def test_an_error_at_a_location_of_shared_parts():
    module = pyopt.parse("func.func private @f()")
    module.body.first.location = nested(lambda it: CallSiteLocation(it, it), UnknownLocation(), 60)
    data = module.bytecode().replace(b"private", b"privacy")
    assert error_of(data).startswith("<unknown>:0: error: ")
