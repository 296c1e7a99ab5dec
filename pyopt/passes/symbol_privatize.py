"""Makes the symbols directly in a module private, so that `--symbol-dce` and `--inline` may remove them.

With `exclude=main`,

    func.func @helper() { ... }
    func.func @main() { ... }

becomes

    func.func private @helper() { ... }
    func.func @main() { ... }
"""

from typing import Annotated

from pyopt.ir.attributes import StringAttr
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="SymbolPrivatize")
def symbol_privatize(
    root: Op, *, exclude: Annotated[tuple[str, ...], "The symbols to leave as they are."] = ()
) -> None:
    for op in [op for region in root.regions for block in region.blocks for op in block]:
        if symbol_name(op) not in (None, *exclude):
            Rewriter().set_attribute(op, "sym_visibility", StringAttr("private"))
