"""Removes the functions, globals and other symbols that nothing visible from outside refers to.

    func.func private @unused() { ... }
    func.func private @helper() { ... }
    func.func @main() { call @helper() ... }

becomes

    func.func private @helper() { ... }
    func.func @main() { call @helper() ... }

Public symbols stay. Dead ones go even if they refer to each other. Only attributes count as references,
not text inside an attribute of an unknown dialect.
"""

from pyopt.analysis.symbol_uses import is_discardable, symbols_used_by
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import SymbolTable
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="SymbolDCE")
def symbol_dce(op: Op) -> None:
    if not op.has(SymbolTable):
        raise op.error("was scheduled to run under SymbolDCE, but does not define a symbol table")
    live = _live_ops(op)
    for nested in op.walk()[1:]:
        if nested not in live and nested.parent:
            Rewriter().erase(nested)


def _live_ops(root: Op) -> set[Op]:
    symbols, live, pending = Symbols(), set[Op](), [root]
    while pending:
        op = pending.pop()
        if op not in live:
            live.add(op)
            children = [child for region in op.regions for block in region.blocks for child in block]
            pending += [child for child in children if not is_discardable(child, root)]
            pending += filter(root.contains, symbols_used_by(op, symbols))
    return live
