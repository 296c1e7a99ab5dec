"""Normal forms of a map with its operands."""

import math

from pyopt.dialects.affine.arithmetic import NO_DIMENSIONS_AS_SYMBOLS, Apply
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.linearization import DelinearizeIndex
from pyopt.dialects.affine.validity import is_only_dimension, is_symbol
from pyopt.editions import current_edition
from pyopt.ir.affine_expr import AffineBinary, AffineDim, AffineExpr, AffineSymbol, combine
from pyopt.ir.affine_map import affine_dims, affine_symbols
from pyopt.ir.affine_simplify import simplify_map
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value

# Each link in a chain of maps can double the size of the composed expression, and the number of its operands.
_LARGEST_COMPOSED = 400
_MOST_SUBSTITUTIONS = 200


def compose(bound: BoundMap) -> BoundMap:
    """Substitutes the `affine.apply` ops behind the operands, at any depth, and simplifies the outcome."""
    for _ in range(_MOST_SUBSTITUTIONS):
        attempts = (_look_through(bound, position) for position in range(len(bound.operands)))
        if not (composed := next(filter(None, attempts), None)):
            break
        bound = composed
    bound = tidy(bound)
    return BoundMap(simplify_map(bound.map), bound.operands)


def _look_through(bound: BoundMap, position: int) -> BoundMap | None:
    """Expresses one operand by the operands of the op that defines it."""
    value = bound.operands[position]
    if isinstance(value.owner, DelinearizeIndex) and value is value.owner.digits[-1]:
        return _rejoin_digits(bound, value.owner)
    if not isinstance(value.owner, Apply) or value in value.owner.operands:
        return None
    if any(result.size + value.owner.map.results[0].size > _LARGEST_COMPOSED for result in bound.map.results):
        return None
    composed = _substitute(bound, position, tidy(value.owner.bound_map))
    fits = all(result.is_affine and result.size <= _LARGEST_COMPOSED for result in composed.map.results)
    return composed if fits else None


def _rejoin_digits(bound: BoundMap, split: DelinearizeIndex) -> BoundMap | None:
    """Where all digits are added up, each times its stride, that sum is the index that they came from."""
    variables = dict(zip(bound.operands, bound.map.variables, strict=True))
    if split.dynamic_basis or not all(digit in variables for digit in split.digits):
        return None
    basis = [extent for extent in split.inner_basis if isinstance(extent, int)]
    terms = [variables[digit] * math.prod(basis[digit.index :]) for digit in split.digits]
    as_symbol = any(term.is_symbolic for term in terms)
    linear = AffineSymbol(bound.map.symbols) if as_symbol else AffineDim(bound.map.dims)
    results = tuple(_replace_sum(result, terms, linear) for result in bound.map.results)
    if results == bound.map.results:
        return None
    if as_symbol:
        return BoundMap.of(results, bound.dims, [*bound.symbols, split.linear])
    return BoundMap.of(results, [*bound.dims, split.linear], bound.symbols)


def _replace_sum(expr: AffineExpr, terms: list[AffineExpr], total: AffineExpr) -> AffineExpr:
    if not isinstance(expr, AffineBinary):
        return expr
    summands = expr.summands()
    if expr.operator == "+" and all(term in summands for term in terms):
        for term in terms:
            summands.remove(term)
        return sum(summands, total)
    parts = _replace_sum(expr.left, terms, total), _replace_sum(expr.right, terms, total)
    return expr if parts == (expr.left, expr.right) else combine(expr.operator, *parts)


def _substitute(bound: BoundMap, position: int, inner: BoundMap) -> BoundMap:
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
        as_symbol = [not is_only_dimension(value) for value in bound.symbols]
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
