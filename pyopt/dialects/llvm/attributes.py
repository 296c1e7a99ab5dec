"""The flags and words that LLVM's ops carry."""

from collections.abc import Mapping
from typing import Any, Self

from pyopt.editions import Change
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.fields import AttrConstraint, OlderForm
from pyopt.ir.types import IntegerType, i32
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import Enum, Flags, IntegerEnum, read_case
from pyopt.syntax.reading.parser import Parser

LINKAGE_ATTRIBUTE = Change("2021-09-03", "#llvm.linkage in place of a number")
OVERFLOW_NUMBERS = Change("2025-06-27", "overflow flags of LLVM ops as a number in the generic form")
OPERAND_BUNDLES = Change("2024-09-26", "operand bundles on LLVM's calls")

NO_FLAGS = frozenset[str]()


class BitFlags(AttrConstraint[frozenset[str]]):
    """A set of words that the generic form shows as one number. A word hides those whose bits it includes."""

    def __init__(self, bits: Mapping[str, int], separator: str) -> None:
        self.bits, self.separator = bits, separator
        self.summary = f"i32 that stands for any of: {', '.join(bits)}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, IntegerAttr) and self.encode(self.decode(attribute)) is attribute

    def decode(self, attribute: IntegerAttr) -> frozenset[str]:
        words, left = [], attribute.value
        for word, bits in self.bits.items():
            if left & bits == bits:
                words.append(word)
                left -= bits
        return frozenset(words)

    def encode(self, value: frozenset[str]) -> Attribute:
        number = 0
        for word, bits in self.bits.items():
            number |= bits if word in value else 0
        return IntegerAttr(number, i32)

    def read(self, parser: Parser) -> Attribute:
        words = [read_case(parser, [*self.bits, "none"])]
        while parser.accept(self.separator.strip()):
            words.append(read_case(parser, list(self.bits)))
        return self.encode(frozenset(words))

    def spell(self, attribute: IntegerAttr) -> str:
        return self.separator.join([word for word in self.bits if word in self.decode(attribute)])

    def as_words(self, words: Flags, until: Change) -> OlderForm:
        def upgrade(old: Any) -> Attribute | None:
            return self.encode(words.decode(old)) if words.accepts(old) else None

        def downgrade(number: Any) -> Attribute:
            return words.encode(self.decode(number))

        return OlderForm(until, upgrade, downgrade, is_tolerated=True)


class QuotedEnum(IntegerEnum):
    """A word in quotes, as comparisons write their predicate."""

    def spell(self, attribute: IntegerAttr) -> str:
        return f'"{self.decode(attribute)}"'


class _LinkageKind(Enum):
    def __init__(self) -> None:
        super().__init__(
            "llvm.linkage",
            "private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr"
            " external",
        )
        self.older = OlderForm(LINKAGE_ATTRIBUTE, self._from_number, self._to_number)

    def _from_number(self, old: Attribute) -> Attribute | None:
        if isinstance(old, IntegerAttr) and 0 <= old.value < len(self.cases):
            return self.encode(self.cases[old.value])
        return None

    def _to_number(self, attribute: Any) -> Attribute:
        return IntegerAttr(self.cases.index(attribute.word))


class ConstantRange(DialectAttr, name="llvm.constant_range"):
    """The integers from `lower` up to, but not including, `upper`."""

    type: IntegerType
    lower: int
    upper: int

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        type = parser.read_type_of(IntegerType, "an integer type")
        parser.expect(",")
        lower = parser.read_integer()
        parser.expect(",")
        upper = parser.read_integer()
        parser.expect(">")
        return cls(type, IntegerAttr(lower, type).signed, IntegerAttr(upper, type).signed)

    def spell_body(self) -> str:
        return f"<{self.type.text}, {self.lower}, {self.upper}>"


FastMath = Flags("llvm.fastmath", "nnan ninf nsz arcp contract afn reassoc", every="fast")
Overflow = BitFlags({"nsw": 1, "nuw": 2}, ", ")
Overflow.older = Overflow.as_words(Flags("llvm.overflow", "nsw nuw"), until=OVERFLOW_NUMBERS)
NoWrap = BitFlags({"inbounds": 3, "nusw": 2, "nuw": 4}, "|")
Linkage = _LinkageKind()
CallingConvention = Enum(
    "llvm.cconv",
    """
    ccc fastcc coldcc cc_10 cc_11 anyregcc preserve_mostcc preserve_allcc swiftcc cxx_fast_tlscc tailcc swifttailcc
    ptx_kernelcc ptx_devicecc spir_funccc spir_kernelcc intel_ocl_bicc amdgpu_kernelcc amdgpu_vscc amdgpu_gscc
    amdgpu_pscc amdgpu_cscc amdgpu_hscc amdgpu_lscc amdgpu_escc amdgpu_gfxcc x86_stdcallcc x86_fastcallcc
    x86_thiscallcc x86_vectorcallcc x86_regcallcc x86_intrcc x86_64_sysvcc win64cc arm_apcscc arm_aapcscc
    arm_aapcs_vfpcc aarch64_vectorcallcc aarch64_sve_vectorcallcc
    """,
)
TailCall = Enum("llvm.tailcallkind", "none notail musttail tail")
Visibility = IntegerEnum("default hidden protected")
UnnamedAddress = IntegerEnum("none local_unnamed_addr unnamed_addr")
Ordering = IntegerEnum(
    {"not_atomic": 0, "unordered": 1, "monotonic": 2, "acquire": 4, "release": 5, "acq_rel": 6, "seq_cst": 7}
)
