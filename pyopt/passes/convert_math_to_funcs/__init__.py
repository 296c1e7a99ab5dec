"""Replaces integer powers, and if asked `ctlz`, by calls of functions that it adds to the module.

    %r = math.ipowi %b, %e : i32

becomes

    %0 = llvm.freeze %b : i32
    %1 = llvm.freeze %e : i32
    %r = func.call @__mlir_math_ipowi_i32(%0, %1) : (i32, i32) -> i32
    ...
    func.func private @__mlir_math_ipowi_i32(%b: i32, %e: i32) -> i32 { ... }

Powers are found by repeated squaring, so `fpowi` rounds several times. Vectors go lane by lane. Ops on `index` stay.
The functions branch on their integers, which is undefined for poison, so those are frozen first.
"""

from collections.abc import Callable
from typing import Annotated

from pyopt.dialects import func, llvm, math
from pyopt.ir.attributes import NO_ATTRIBUTES
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FunctionType, IntegerType
from pyopt.passes.convert_math_to_funcs import bodies
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.outlining import call, can_scalarize, existing_function, module_around, scalarize


@define_pass(title="ConvertMathToFuncs", reorders=True)
def convert_math_to_funcs(
    root: Op,
    *,
    min_width_of_fpowi_exponent: Annotated[int, "Leave an fpowi whose exponent has fewer bits."] = 1,
    convert_ctlz: Annotated[bool, "Replace ctlz too, for a target without that instruction."] = False,
    exact: Annotated[bool, "Freeze the integers, which mlir-opt doesn't."] = True,
) -> None:
    for op in root.walk():
        match op:
            case math.IPowI() if _has_width(op, 1):
                _replace(op, bodies.integer_power, exact)
            case math.FPowI() if _has_width(op, min_width_of_fpowi_exponent):
                _replace(op, bodies.float_power, exact)
            case math.Ctlz() if convert_ctlz and _has_width(op, 1):
                _replace(op, bodies.leading_zeros, exact)


def _has_width(op: Op, least: int) -> bool:
    integer = op.operands[-1].type.scalar
    return isinstance(integer, IntegerType) and integer.width >= least and can_scalarize(op)


def _replace(op: Op, fill: Callable[[Builder], None], freezes: bool) -> None:
    rewriter, inputs = Rewriter(op), tuple(type.scalar for type in op.operand_types)
    name = "_".join(["__mlir", op.name.replace(".", "_"), *dict.fromkeys(type.text for type in inputs)])
    type = FunctionType(inputs, inputs[:1])
    callee = existing_function(op, name, type) or _define(op, rewriter, name, type, fill)

    def frozen(value: Value) -> Value:
        return rewriter.value(llvm.Freeze(value)) if freezes and isinstance(value.type, IntegerType) else value

    rewriter.replace(op, scalarize(op, rewriter, lambda scalars: call(rewriter, callee, list(map(frozen, scalars)))))


def _define(user: Op, rewriter: Rewriter, name: str, type: FunctionType, fill: Callable[[Builder], None]) -> func.Func:
    """The linkage lets several modules have the same function."""
    body = Region(Block(type.inputs, user.location))
    fill(Builder(body.entry, location=user.location))
    linkage = NO_ATTRIBUTES.set("llvm.linkage", llvm.Linkage.encode("linkonce_odr"))
    function = func.Func(sym_name=name, function_type=type, sym_visibility="private", body=body, attributes=linkage)
    with rewriter.at(module_around(user)):
        return rewriter.add(function)
