"""The ways in which reductions and products combine two lanes."""

from pyopt.editions import Change, current_edition
from pyopt.editions.history import ARITH_MAXIMUMF
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.reading.parser import Parser

COMBINING_KINDS = Change("2021-02-12", "combining kinds on vector.contract and vector.outerproduct")
TYPED_EXTREMES = Change("2021-10-05", "minsi, minui and minf in place of the combining kind min")
REDUCTION_KINDS = Change("2022-02-15", "a combining kind in place of a string on vector.reduction")
MINNUMF_KINDS = Change("2023-12-20", "the combining kinds minnumf and maxnumf")

_INTEGER_KINDS = ("minui", "minsi", "maxui", "maxsi", "and", "or", "xor")
_FLOAT_KINDS = ("minnumf", "maxnumf", "minimumf", "maximumf")
_RETIRED_KINDS = {"min": TYPED_EXTREMES, "max": TYPED_EXTREMES, "minf": MINNUMF_KINDS, "maxf": MINNUMF_KINDS}


class _CombiningKind(Enum):
    def read_value(self, parser: Parser) -> str:
        start, word = parser.pos, super().read_value(parser)
        if word in _RETIRED_KINDS:
            parser.saw(_RETIRED_KINDS[word], False, start)
        return word


_KINDS = " ".join(["add", "mul", *_INTEGER_KINDS, *_FLOAT_KINDS, *_RETIRED_KINDS])

CombiningKind = _CombiningKind("vector.kind", _KINDS)
ReductionKind = _CombiningKind("vector.kind", _KINDS, strings_until=REDUCTION_KINDS)


def current_kind(kind: str, element: Type) -> str:
    """Today's word for a kind. Ops keep the retired `min`, `max`, `minf` and `maxf` as they were written."""
    if kind not in _RETIRED_KINDS:
        return kind
    extreme = kind.removesuffix("f")
    if kind == extreme and not isinstance(element, FloatType):
        return f"{extreme}si"
    # `minf` stopped passing NaNs on when `minimumf` came to do that.
    return f"{extreme}numf" if current_edition().has(ARITH_MAXIMUMF) else f"{extreme}imumf"


def kind_suits(kind: str, element: Type) -> bool:
    modern = current_kind(kind, element)
    if isinstance(element, FloatType):
        return modern not in _INTEGER_KINDS
    return isinstance(element, IntegerType | IndexType) and modern not in _FLOAT_KINDS


def verify_kind(op: Op, kind: str, element: Type) -> None:
    if not kind_suits(kind, element):
        raise op.error(f"unsupported element type '{element}' for kind '{kind}'")
