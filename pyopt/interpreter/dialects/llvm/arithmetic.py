"""Arithmetic, comparisons and conversions between numbers, all borrowed from arith and math."""

from collections.abc import Callable

from pyopt.dialects import arith, llvm, math
from pyopt.dialects.arith.arithmetic import PoisonResult, ScalarFunction
from pyopt.dialects.arith.arithmetic.numbers import signed_view
from pyopt.interpreter.counterparts import borrow, function_of_twin, like, twin
from pyopt.interpreter.elementwise import elementwise
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.meanings import declare_for_dialect, pure_meaning
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.values import Datum
from pyopt.ir import registry
from pyopt.ir.interfaces.flags import flags_of
from pyopt.ir.operation import Op
from pyopt.ir.types import i64

_COUNTERPARTS: dict[type[Op], type[Op]] = {
    llvm.Add: arith.AddI,
    llvm.Sub: arith.SubI,
    llvm.Mul: arith.MulI,
    llvm.SDiv: arith.DivSI,
    llvm.UDiv: arith.DivUI,
    llvm.SRem: arith.RemSI,
    llvm.URem: arith.RemUI,
    llvm.Shl: arith.ShLI,
    llvm.AShr: arith.ShRSI,
    llvm.LShr: arith.ShRUI,
    llvm.And: arith.AndI,
    llvm.Or: arith.OrI,
    llvm.XOr: arith.XOrI,
    llvm.SMax: arith.MaxSI,
    llvm.SMin: arith.MinSI,
    llvm.UMax: arith.MaxUI,
    llvm.UMin: arith.MinUI,
    llvm.Abs: math.AbsI,
    llvm.Ctlz: math.Ctlz,
    llvm.Cttz: math.Cttz,
    llvm.CtPop: math.CtPop,
    llvm.FAdd: arith.AddF,
    llvm.FSub: arith.SubF,
    llvm.FMul: arith.MulF,
    llvm.FDiv: arith.DivF,
    llvm.FRem: arith.RemF,
    llvm.FNeg: arith.NegF,
    llvm.Maximum: arith.MaximumF,
    llvm.Minimum: arith.MinimumF,
    llvm.MaxNum: arith.MaxNumF,
    llvm.MinNum: arith.MinNumF,
    llvm.FAbs: math.AbsF,
    llvm.Sqrt: math.Sqrt,
    llvm.CopySign: math.CopySign,
    llvm.Fma: math.Fma,
    llvm.PowI: math.FPowI,
    llvm.intrinsic("pow"): math.PowF,
    llvm.intrinsic("rint"): math.RoundEven,
    llvm.intrinsic("nearbyint"): math.RoundEven,
    llvm.FMulAdd: math.Fma,  # NVIDIA's back end always fuses it
    llvm.SExt: arith.ExtSI,
    llvm.ZExt: arith.ExtUI,
    llvm.Trunc: arith.TruncI,
    llvm.FPExt: arith.ExtF,
    llvm.FPTrunc: arith.TruncF,
    llvm.SIToFP: arith.SIToFP,
    llvm.UIToFP: arith.UIToFP,
    llvm.FPToSI: arith.FPToSI,
    llvm.FPToUI: arith.FPToUI,
}


def counterpart(op: Op) -> Op | None:
    """The op of arith or math that computes the same for one element, with the flags that both have."""
    kind = _COUNTERPARTS.get(type(op))
    if not kind and isinstance(op, llvm.FloatIntrinsic):  # the others have the names of their counterparts
        kind = registry.find_op(op.name.replace("llvm.intr.", "math."))
    return twin(op, kind, (), None, **flags_of(op)) if kind else None


def _arithmetic(op: Op) -> Callable[..., Datum]:
    if not (found := counterpart(op)):
        raise Unsupported(op, "has no meaning yet")
    return elementwise(op, _with_own_flags(op, function_of_twin(op, found)))


declare_for_dialect("llvm", _arithmetic)


def _with_own_flags(op: Op, function: ScalarFunction) -> ScalarFunction:
    """Adds the promises that arith lacks."""
    is_broken: Callable[..., object]
    match op:
        case llvm.Or(disjoint=True):
            flag, is_broken = "disjoint", lambda lhs, rhs: lhs & rhs
        case llvm.UnsignedCast(non_negative=True):
            flag, is_broken = "nneg", lambda value: signed_view(op.source.type)(value) < 0
        case llvm.CountZeros(is_zero_poison=True):
            flag, is_broken = "is_zero_poison", lambda value: value == 0
        case llvm.Abs(is_int_min_poison=True):
            flag, is_broken = "is_int_min_poison", lambda value: function(value) < 0
        case _:
            return function

    def checked(*operands: int) -> Datum:
        if is_broken(*operands):
            raise PoisonResult(f"an operand breaks '{flag}'")
        return function(*operands)

    return checked


@pure_meaning
def compare_floats(op: llvm.FCmp) -> Callable[..., Datum]:
    return like(op, arith.CmpF, predicate=op.predicate.removeprefix("_"), **flags_of(op))


@pure_meaning
def compare_integers(op: llvm.ICmp) -> Callable[..., Datum]:
    if not isinstance(op.lhs.type, llvm.PointerType):
        return like(op, arith.CmpI, predicate=op.predicate)
    compare = borrow(op, arith.CmpI, [i64, i64], predicate=op.predicate)

    def compare_pointers(lhs: Pointer, rhs: Pointer) -> Datum:
        if lhs.buffer is rhs.buffer:
            return compare(lhs.offset, rhs.offset)
        if op.predicate not in ("eq", "ne"):
            raise Unsupported(op, "orders pointers into different buffers")
        return int(op.predicate == "ne")

    return elementwise(op, compare_pointers)
