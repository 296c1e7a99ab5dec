"""How the loops of a structured op move a subscript, which is one result of an indexing map."""

from pyopt.ir.affine_expr import AffineBinary, AffineDim, AffineExpr


def loops_in(subscript: AffineExpr) -> list[int]:
    return [part.position for part in subscript.walk() if isinstance(part, AffineDim)]


def is_linear(subscript: AffineExpr) -> bool:
    return all(part.operator in ("+", "*") for part in subscript.walk() if isinstance(part, AffineBinary))


def slopes(subscript: AffineExpr, loops: int) -> list[int]:
    """How far one step of each loop moves a linear subscript."""
    steps = [[int(loop == moved) for loop in range(loops)] for moved in range(loops)]
    return [(subscript.evaluate(step) or 0) - (subscript.evaluate([0] * loops) or 0) for step in steps]
