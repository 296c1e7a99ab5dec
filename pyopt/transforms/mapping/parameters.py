"""Sizes in terms of a function's arguments, so that its caller can compute them."""

from pyopt.analysis.bounds import INDEX_WIDTH, Bounds, Size
from pyopt.analysis.formulas import Formula
from pyopt.ir.affine_expr import AffineConstant, AffineExpr, AffineSymbol, combine
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import ShapedType
from pyopt.ir.types import index

_LARGEST = 200  # parts of an expression


def parameters(function: FunctionLike) -> list[Value | Dimension]:
    """The sizes that a caller knows: each index argument, and each dynamic dimension of an argument."""
    found: list[Value | Dimension] = []
    for argument in function.body.arguments:
        if argument.type is index:
            found.append(argument)
        elif isinstance(argument.type, ShapedType):
            found += [Dimension(argument, axis) for axis, size in enumerate(argument.type.shape) if size is None]
    return found


def in_parameters(size: Size, function: FunctionLike) -> AffineExpr | None:
    """The size as an expression whose symbols are the function's `parameters`, if it is one."""
    known = parameters(function)

    def spelled(formula: Formula) -> AffineExpr | None:
        total: AffineExpr = AffineConstant(0)
        for unknown, factor in formula.terms.items():
            term = spelled_key(unknown.key)
            if term is None or term.size > _LARGEST or abs(factor) >= 2**63:
                return None
            total += term * factor
        return total + formula.constant if abs(formula.constant) < 2**63 else None

    def spelled_key(key: object) -> AffineExpr | None:
        match key:
            case Value() | Dimension():
                return AffineSymbol(known.index(key)) if key in known else None
            case ("same", Formula() as inner):
                return spelled(inner)
            case ("wrap", Formula() as inner, width) if width == INDEX_WIDTH:  # as the affine map will
                return spelled(inner)
            case ("*" | "floordiv" | "mod" as operator, Formula() as left, Formula() as right):
                first, second = spelled(left), spelled(right)
                return first and second and combine(operator, first, second)
        return None

    return spelled(Bounds()[size])
