"""A constant is the same attribute whether it was made of numbers or of bytes, and large ones stay bytes."""

import random
import tracemalloc

import pytest

import pyopt
from pyopt.driver.session import Session
from pyopt.driver.settings import Request, Settings
from pyopt.ir.attributes import wrap
from pyopt.ir.elements import BUFFER_ABOVE, DenseAttr, number_type
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import ComplexType, FloatType, IntegerType, f16, f32, i1, i8, index

ODD_WIDTHS = [IntegerType(4), IntegerType(13, "u"), IntegerType(128), FloatType("tf32"), FloatType("f4E2M1FN")]
ELEMENTS = [i1, i8, IntegerType(16, "u"), index, f16, ComplexType(f32), *ODD_WIDTHS]


def numbers_for(type):
    part, draw = number_type(type.element), random.Random(0).getrandbits
    bits = [draw(part.bit_width) for _ in range(type.element_count * (1 if part is type.element else 2))]
    return tuple(bits if isinstance(part, FloatType) else [wrap(it, part) for it in bits])


@pytest.mark.parametrize("count", [0, 9, 101, BUFFER_ABOVE, BUFFER_ABOVE + 3])
@pytest.mark.parametrize("element", ELEMENTS, ids=str)
def test_every_way_to_make_a_constant_gives_one_attribute(element, count):
    type = TensorType((count,), element)
    made = DenseAttr(type, raw := numbers_for(type))
    assert made.raw == raw
    assert DenseAttr(type, made.data) is DenseAttr(type, memoryview(made.data)) is made
    assert DenseAttr.from_blob(type, made.blob) is made
    module = pyopt.parse(f"module attributes {{test.value = {made}}} {{}}")
    assert module.op.attributes.get("test.value") is made


@pytest.mark.parametrize("element", ELEMENTS, ids=str)
def test_bytes_that_repeat_one_element_are_a_splat(element):
    one = DenseAttr(TensorType((1,), element), numbers_for(TensorType((1,), element)))
    many = DenseAttr(TensorType((5000,), element), one.data * 5000)
    assert many.is_splat and many.raw == one.raw


def test_spare_bits_make_no_difference():
    type = TensorType((2000,), IntegerType(4))
    assert DenseAttr.from_blob(type, b"\xf1\x0f" * 1000) is DenseAttr(type, (1, -1) * 1000)


def test_one_element_is_read_without_the_others():
    weights = DenseAttr(TensorType((5120,), i8), bytes(range(256)) * 20)
    assert [weights.at(at).value for at in (0, 127, 128, 5119)] == [0, 127, -128, -1]
    assert "raw" not in vars(weights)


@pytest.mark.parametrize("as_resource", [False, True])
def test_a_run_holds_weights_once_as_text_and_once_as_bytes(tmp_path, as_resource):
    source, output = tmp_path / "in.mlir", tmp_path / "out.mlir"
    blobs = [random.Random(seed + 100 * as_resource).randbytes(1 << 16).hex().upper() for seed in range(128)]
    values = [f"dense_resource<w{at}>" if as_resource else f'dense<"0x{blob}">' for at, blob in enumerate(blobs)]
    text = "".join(f"memref.global @w{at} : memref<65536xi8> = {it}\n" for at, it in enumerate(values))
    if as_resource:
        entries = ", ".join(f'w{at}: "0x01000000{blob}"' for at, blob in enumerate(blobs))
        text += f"{{-# dialect_resources: {{builtin: {{{entries}}}}} #-}}"
    source.write_text(text)
    pyopt.parse("memref.global @w : memref<4xi8> = dense<0>").run_passes("cse")  # imports don't count
    tracemalloc.start()
    try:
        assert Session(Settings([Request("cse", "")])).run(str(source), str(output))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.9 * len(text)
    printed = output.read_text()
    assert all(blob in printed for blob in blobs)
