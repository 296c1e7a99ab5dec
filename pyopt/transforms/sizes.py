"""What can be said about an index value without running the program."""

from pyopt.dialects import affine, arith, memref, tensor
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineExpr, AffineSymbol, AffineVariable, compute
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import Mixed
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.shaped import ShapedType
from pyopt.ir.types import index

_REACH = 8  # how many ops back to look


Size = Mixed | Dimension


def origin(size: Size) -> Size:
    """Looks through constants, `dim`, views and allocations to where a size comes from."""
    seen: set[Size] = set()  # in unreachable code, views may form a cycle
    while not isinstance(size, int) and size not in seen and (earlier := _step_back(size)) is not None:
        seen.add(size)
        size = earlier
    return size


def _step_back(size: Value | Dimension) -> Size | None:
    if isinstance(size, Value):
        match size.owner:
            case memref.Dim() | tensor.Dim() as dim if (axis := integer_of(dim.index)) is not None:
                return Dimension(dim.source, axis)
        return integer_of(size)
    type = size.shaped.type
    if not isinstance(type, ShapedType) or size.axis not in range(type.rank):
        return None
    if type.shape[size.axis] is not None:
        return type.shape[size.axis]
    match size.shaped.owner:
        case memref.SubView() | tensor.ExtractSlice() as view:
            return view.part_sizes[size.axis]
        case memref.Cast() | tensor.Cast() as cast:
            return Dimension(cast.source, size.axis)
        case memref.Allocation() as allocation:
            return allocation.dynamic_sizes[type.shape[: size.axis].count(None)]
    return None


def upper_bound(size: Size, reach: int = _REACH) -> int | None:
    """A number that the size never exceeds, such as the tile size in `affine.min (8, -d0 + s0)`."""
    size = origin(size)
    if not isinstance(size, Value) or not reach:
        return size if isinstance(size, int) else None
    match size.owner:
        case affine.Min() | affine.Apply() as op:
            inputs = [upper_bound(operand, reach - 1) for operand in op.operands]
            bounds = [_bound_of(result, dict(zip(op.map.variables, inputs, strict=True))) for result in op.map.results]
        case arith.MinSI() as op:
            bounds = [upper_bound(operand, reach - 1) for operand in op.operands]
        case _:
            return None
    return min((bound for bound in bounds if bound is not None), default=None)


def _bound_of(expr: AffineExpr, inputs: dict[AffineExpr, int | None]) -> int | None:
    match expr:
        case AffineVariable():
            return inputs[expr]
        case AffineBinary("mod", _, AffineConstant(modulus)):
            return modulus - 1
        case AffineBinary(operator, left, right) if operator == "+" or (right.constant or 0) > 0:
            first, second = _bound_of(left, inputs), _bound_of(right, inputs)
            return None if first is None or second is None else compute(operator, first, second)
    return expr.constant


def parameters(function: FunctionLike) -> list[Value | Dimension]:
    """The sizes that a caller knows: each index argument, and each dynamic dimension of an argument."""
    found: list[Value | Dimension] = []
    for argument in function.body.arguments:
        if argument.type is index:
            found.append(argument)
        elif isinstance(argument.type, ShapedType):
            found += [Dimension(argument, axis) for axis, size in enumerate(argument.type.shape) if size is None]
    return found


def in_parameters(size: Size, function: FunctionLike, reach: int = _REACH) -> AffineExpr | None:
    """The size as an expression whose symbols are the function's `parameters`, if it is one."""
    size = origin(size)
    if isinstance(size, int):
        return AffineConstant(size)
    if size in (known := parameters(function)):
        return AffineSymbol(known.index(size))
    op = size.owner if isinstance(size, Value) and reach else None
    if not isinstance(op, affine.Apply | arith.AddI | arith.SubI | arith.MulI):
        return None
    inputs = [expr for operand in op.operands if (expr := in_parameters(operand, function, reach - 1))]
    if len(inputs) < len(op.operands):
        return None
    if isinstance(op, affine.Apply):
        return op.map.substitute(inputs)[0]
    left, right = inputs
    if isinstance(op, arith.MulI):
        return left * right
    return left + right if isinstance(op, arith.AddI) else left - right
