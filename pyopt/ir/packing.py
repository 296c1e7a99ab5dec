"""Numbers as bytes: little-endian, each in as many whole bytes as it needs, with the spare bits clear."""

import struct
from collections.abc import Sequence

from pyopt.ir.attributes import wrap
from pyopt.ir.types import IndexType, IntegerType, ScalarType

Buffer = bytes | memoryview  # a view must be flat, of bytes, and of something that never changes

_STRUCT_CODES = {8: "b", 16: "h", 32: "i", 64: "q"}
_TO_DIGITS, _FROM_DIGITS = bytes.maketrans(b"\0\1", b"01"), bytes.maketrans(b"01", b"\0\1")


def size_of(type: ScalarType) -> int:
    return max((type.bit_width + 7) // 8, 1)


def pack(raw: Sequence[int], type: ScalarType) -> bytes:
    """Of integers' values, or floats' bits. What doesn't fit the type wraps."""
    mask = (1 << type.bit_width) - 1
    if code := _STRUCT_CODES.get(type.bit_width):
        return struct.pack(f"<{len(raw)}{code.upper()}", *[value & mask for value in raw])
    size = size_of(type)
    return b"".join([(value & mask).to_bytes(size, "little") for value in raw])


def unpack(data: Buffer, type: ScalarType) -> tuple[int, ...]:
    """Floats come as bits, and integers in the form that `wrap` gives."""
    size, mask = size_of(type), (1 << type.bit_width) - 1
    if code := _STRUCT_CODES.get(type.bit_width):
        is_signed = isinstance(type, IntegerType | IndexType) and wrap(-1, type) < 0
        return struct.unpack_from(f"<{len(data) // size}{code if is_signed else code.upper()}", data)
    raw = [int.from_bytes(data[at : at + size], "little") & mask for at in range(0, len(data), size)]
    return tuple([wrap(value, type) for value in raw] if isinstance(type, IntegerType | IndexType) else raw)


def clear_spare_bits(data: Buffer, type: ScalarType) -> Buffer:
    size = size_of(type)
    if type.bit_width == 8 * size:
        return data
    cleared, mask = bytearray(data), (1 << type.bit_width % 8) - 1
    cleared[size - 1 :: size] = cleared[size - 1 :: size].translate(bytes([byte & mask for byte in range(256)]))
    return bytes(cleared)


def pack_bits(booleans: Buffer) -> bytes:
    """Eight to the byte, the first one lowest."""
    return int(b"0" + bytes(booleans)[::-1].translate(_TO_DIGITS), 2).to_bytes((len(booleans) + 7) // 8, "little")


def unpack_bits(bits: Buffer, count: int) -> bytes:
    return f"{int.from_bytes(bits, 'little'):0{count}b}".encode()[::-1][:count].translate(_FROM_DIGITS)
