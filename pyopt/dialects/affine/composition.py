"""Normal forms of a map with its operands."""

from pyopt.dialects.affine.arithmetic import NO_DIMENSIONS_AS_SYMBOLS, Apply
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.validity import is_dimension, is_symbol
from pyopt.editions import current_edition
from pyopt.ir.affine_expr import AffineDim, AffineExpr, AffineSymbol
from pyopt.ir.affine_map import affine_dims, affine_symbols
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value

_LARGEST_COMPOSED = 400  # parts of an expression; each link of a chain of maps can double their number


def compose(bound: BoundMap) -> BoundMap:
    """Substitutes the `affine.apply` ops behind the operands, at any depth, and simplifies the outcome."""
    kept: set[Value] = set()
    while found := next(
        (value for value in bound.operands if isinstance(value.owner, Apply) and value not in kept), None
    ):
        assert isinstance(found.owner, Apply)
        inner = tidy(found.owner.bound_map)
        composed = substitute(bound, bound.operands.index(found), inner)
        if _is_manageable(composed) and found not in inner.operands:
            bound = composed
        else:
            kept.add(found)
    bound = tidy(bound)
    return BoundMap(simplify_map(bound.map), bound.operands)


def _is_manageable(bound: BoundMap) -> bool:
    results = bound.map.results
    return len(bound.operands) <= _LARGEST_COMPOSED and all(
        result.is_affine and result.size <= _LARGEST_COMPOSED for result in results
    )


def substitute(bound: BoundMap, position: int, inner: BoundMap) -> BoundMap:
    """Puts the one result of `inner` in the place of an operand. The operands of `inner` go behind the others."""
    dims, symbols = list(bound.dims), list(bound.symbols)
    if position < len(dims):
        del dims[position]
    else:
        del symbols[position - len(dims)]
    inputs = list(affine_dims(len(dims)) + affine_symbols(len(symbols)))
    shifted = affine_dims(inner.map.dims, len(dims)) + affine_symbols(inner.map.symbols, len(symbols))
    inputs.insert(position, inner.map.substitute(shifted)[0])
    return BoundMap.of(bound.map.substitute(inputs), [*dims, *inner.dims], [*symbols, *inner.symbols])


def tidy(bound: BoundMap) -> BoundMap:
    """Makes a symbol of each operand that is one, inlines constants, and drops unused and repeated operands."""
    if not bound.operands:
        return bound
    bound = _reclassify(bound, [at >= bound.map.dims or is_symbol(value) for at, value in enumerate(bound.operands)])
    if current_edition().has(NO_DIMENSIONS_AS_SYMBOLS):
        as_symbol = [is_symbol(value) or not is_dimension(value) for value in bound.symbols]
        demoted = _reclassify(bound, [False] * bound.map.dims + as_symbol)
        bound = demoted if all(result.is_affine for result in demoted.map.results) else bound
    return _prune(bound)


def _reclassify(bound: BoundMap, as_symbol: list[bool]) -> BoundMap:
    """Operands that change their class go behind those that were in it already."""
    was_symbol = [at >= bound.map.dims for at in range(len(as_symbol))]
    if as_symbol == was_symbol:
        return bound
    dims: list[Value] = []
    symbols: list[Value] = []
    inputs: dict[int, AffineExpr] = {}
    for at in sorted(range(len(as_symbol)), key=lambda at: as_symbol[at] != was_symbol[at]):
        inputs[at] = AffineSymbol(len(symbols)) if as_symbol[at] else AffineDim(len(dims))
        (symbols if as_symbol[at] else dims).append(bound.operands[at])
    return BoundMap.of(bound.map.substitute([inputs[at] for at in sorted(inputs)]), dims, symbols)


def _prune(bound: BoundMap) -> BoundMap:
    used = {part for result in bound.map.results for part in result.walk()}
    dims: dict[Value, AffineExpr] = {}
    symbols: dict[Value, AffineExpr] = {}
    inputs: list[AffineExpr | int] = []
    for variable, value in zip(bound.map.variables, bound.operands, strict=True):
        if variable not in used:
            inputs.append(0)
        elif not variable.is_symbolic:
            inputs.append(dims.setdefault(value, AffineDim(len(dims))))
        elif (constant := integer_of(value)) is not None:
            inputs.append(constant)
        else:
            inputs.append(symbols.setdefault(value, AffineSymbol(len(symbols))))
    return BoundMap.of(bound.map.substitute(inputs), list(dims), list(symbols))
