"""Finds the symbols that ops refer to, and those that may go if none does."""

from collections.abc import Iterator

from pyopt.ir.attributes import Attribute, DenseArrayAttr, SymbolRef
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol, Symbols, visibility
from pyopt.ir.traits import SymbolTable
from pyopt.support.memo import memoized


@memoized
def references_in(attribute: Attribute) -> tuple[SymbolRef, ...]:
    """Each reference in an attribute, at any depth, once."""
    if isinstance(attribute, SymbolRef):
        return (attribute,)
    if isinstance(attribute, ElementsAttr | DenseArrayAttr):
        return ()
    names: tuple[str, ...] = attribute.__match_args__
    fields = tuple(getattr(attribute, name) for name in names)
    return tuple(dict.fromkeys(found for part in _attributes_among(fields) for found in references_in(part)))


def _attributes_among(item: object) -> Iterator[Attribute]:
    if isinstance(item, Attribute):
        yield item
    elif isinstance(item, tuple):
        for part in item:
            yield from _attributes_among(part)


def symbols_used_by(op: Op, symbols: Symbols) -> Iterator[Op]:
    """The symbols that the op's own attributes name. `@a::@b` names both."""
    for reference in references_in(op.attributes):
        found = symbols.lookup(op, reference.root) or (op.has(SymbolTable) and symbols.lookup_in(op, reference.root))
        names = iter(reference.nested)
        while found:
            yield found
            name = next(names, None)
            found = None if name is None else symbols.lookup_in(found, name)


def is_discardable(op: Op, root: Op) -> bool:
    """Whether `op` is a symbol whose uses all lie within `root`."""
    if not op.has(Symbol) or visibility(op) == "public":
        return False
    for owner in (op, *op.ancestors()):
        if visibility(owner) == "private":
            return True
        if owner is root:
            break
    return root.parent is None
