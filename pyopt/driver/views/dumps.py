"""Prints the IR before and after passes, to standard error or to a tree of files."""

import os
import re
from collections import Counter

from pyopt.driver.output import say, write_extra
from pyopt.driver.settings import Settings
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.passes import require_pass
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import to_bytes
from pyopt.syntax.printing.printer import PrintOptions, print_op


class Dumper(Observer):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.before = [require_pass(name) for names in settings.mlir_print_ir_before for name in names.split(",")]
        self.after = [require_pass(name) for names in settings.mlir_print_ir_after for name in names.split(",")]
        self._unchanged = ""
        self._counts: Counter[Op] = Counter()

    def before_pass(self, definition: Pass, op: Op) -> None:
        if self.settings.mlir_print_ir_after_change:
            self._unchanged = print_op(op, PrintOptions(generic=True))
        if self.settings.mlir_print_ir_before_all or definition in self.before:
            self._dump(f"Before {definition.title}", definition, op, self.settings.printing)

    def after_pass(self, definition: Pass, op: Op) -> None:
        settings = self.settings
        if settings.mlir_print_ir_after_failure or not (settings.mlir_print_ir_after_all or definition in self.after):
            return
        if not settings.mlir_print_ir_after_change or print_op(op, PrintOptions(generic=True)) != self._unchanged:
            self._dump(f"After {definition.title}", definition, op, settings.printing)

    def after_failure(self, definition: Pass, op: Op) -> None:
        settings = self.settings
        if settings.mlir_print_ir_after_failure or settings.mlir_print_ir_after_all or definition in self.after:
            self._dump(f"After {definition.title} Failed", definition, op, settings.printing._replace(generic=True))

    def _dump(self, title: str, definition: Pass, op: Op, options: PrintOptions) -> None:
        chain = [op, *op.ancestors()][::-1]
        shown = chain[0] if self.settings.mlir_print_ir_module_scope else op
        text = f"// -----// IR Dump {title} ({definition.name}) //----- //\n{print_op(shown, options)}\n"
        if self.settings.mlir_print_ir_tree_dir is None:
            say(text)
            return
        folder = os.path.join(self.settings.mlir_print_ir_tree_dir, *map(_folder_name, chain))
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot create '{folder}': {error.strerror}") from None
        numbers = "_".join(str(self._counts[level]) for level in chain)
        write_extra(os.path.join(folder, f"{numbers}_{definition.name}.mlir"), to_bytes(text + "\n"), "each dump")
        self._counts.update([op] if len(chain) == 1 else [op, chain[0]])


def _folder_name(op: Op) -> str:
    """Symbol names are the user's text, so nothing in them may act as a path."""
    return re.sub(r"[^\w-]", "_", f"{op.name}_{symbol_name(op) or 'no-symbol-name'}", flags=re.ASCII)[:200]
