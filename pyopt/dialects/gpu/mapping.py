"""The attributes that say which processors run each dimension of a parallel loop."""

from typing import Any, Self

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import to_unsigned
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import Enum, read_case
from pyopt.syntax.reading.affine_reader import read_map
from pyopt.syntax.reading.parser import Parser

MAPPING = "mapping"  # the key of a loop's list of these attributes

_AXES = "x y z " + " ".join(f"linear_dim_{axis}" for axis in range(10))

BlockMapping = Enum("gpu.block", _AXES)
WarpgroupMapping = Enum("gpu.warpgroup", _AXES)
WarpMapping = Enum("gpu.warp", _AXES)
ThreadMapping = Enum("gpu.thread", _AXES)
LaneMapping = Enum("gpu.lane", _AXES)
MemorySpaceMapping = Enum("gpu.memory_space", "global workgroup private")

_PROCESSORS = ("block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z", "sequential")


class MaskMapping(DialectAttr, name="gpu.mask"):
    """Says, with one bit for each, which processors take part."""

    bits: int

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        bits = parser.accept_integer()
        if bits is None or bits.bit_length() > 64:
            raise parser.expected("an integer of 64 bits")
        parser.expect(">")
        return cls(to_unsigned(bits, 64))

    def spell_body(self) -> str:
        return f"<{self.bits}>"


class LoopDimMap(DialectAttr, name="gpu.loop_dim_map"):
    """The processor for one dimension of an `scf.parallel`, with maps from its id and to its count."""

    processor: str
    map: AffineMap
    bound: AffineMap

    @classmethod
    def read(cls, parser: Parser) -> Self:
        def read_entry() -> tuple[str, Any]:
            key = read_case(parser, cls.__match_args__)
            parser.expect("=")
            return key, read_case(parser, _PROCESSORS) if key == "processor" else read_map(parser)

        entries = dict(parser.read_list("<", read_entry))
        if len(entries) < 3:
            raise ValueError("#gpu.loop_dim_map needs a processor, a map and a bound")
        return cls(entries["processor"], entries["map"], entries["bound"])

    def spell_body(self) -> str:
        return f"<processor = {self.processor}, map = {self.map.spell_body()}, bound = {self.bound.spell_body()}>"
