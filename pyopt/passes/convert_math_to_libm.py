"""Replaces ops of the math dialect by calls of the C library.

    %r = math.erf %x : f32

becomes

    func.func private @erff(f32) -> f32 attributes {llvm.readnone}
    ...
    %r = func.call @erff(%x) : (f32) -> f32

f16 and bf16 go through f32, and vectors lane by lane. `rsqrt` divides by `sqrt`, since most C libraries have no
`rsqrt`. Ops that the library lacks stay, as does an `fma` that f32 would round twice.
"""

from collections.abc import Sequence

from pyopt.dialects import arith, func, math
from pyopt.ir.attributes import NO_ATTRIBUTES, UNIT
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FunctionType, bf16, f16, f32, f64
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.outlining import call, can_scalarize, existing_function, module_around, scalarize

_RENAMED: dict[type[Op], str] = {math.AbsF: "fabs", math.PowF: "pow", math.Rsqrt: "sqrt"}  # others keep their names


@define_pass(title="ConvertMathToLibmPass")
def convert_math_to_libm(root: Op) -> None:
    for op in root.walk(math.FloatFunction):
        if _is_in_library(op) and can_scalarize(op):
            _replace(op, Rewriter(op))


def _is_in_library(op: Op) -> bool:
    if isinstance(op, math.Fma):
        return op.result.type.scalar in (f32, f64)
    return isinstance(op, math.Unary | math.Binary) and op.result.type.scalar in (f16, bf16, f32, f64)


def _replace(op: Op, rewriter: Rewriter) -> None:
    element = op.result.type.scalar
    wide = f64 if element is f64 else f32
    name = _RENAMED.get(type(op), op.name.removeprefix("math.")) + "f" * (wide is f32)
    callee = _declared(op, rewriter, name, FunctionType((wide,) * len(op.operands), (wide,)))

    def compute(scalars: Sequence[Value]) -> Value:
        arguments = [it if element is wide else rewriter.value(arith.ExtF(it, result=wide)) for it in scalars]
        result = call(rewriter, callee, arguments)
        if isinstance(op, math.Rsqrt):
            result = rewriter.value(arith.DivF(rewriter.constant(1, wide), result))
        return result if element is wide else rewriter.value(arith.TruncF(result, result=element))

    rewriter.replace(op, scalarize(op, rewriter, compute))


def _declared(user: Op, rewriter: Rewriter, name: str, type: FunctionType) -> func.Func:
    found = existing_function(user, name, type)
    if found and found.body.blocks:
        error = user.error(f"needs @{name} of the C library")
        raise error.note(found.location, "the module defines a function of that name")
    if found:
        return found
    module, attributes = module_around(user), NO_ATTRIBUTES.set("llvm.readnone", UNIT)
    with rewriter.at(module, module.first):
        return rewriter.add(
            func.Func(sym_name=name, function_type=type, sym_visibility="private", attributes=attributes)
        )
