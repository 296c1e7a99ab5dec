"""The law that printing and reading back loses nothing, as `--verify-roundtrip` holds it."""

from pyopt.editions import LATEST, using_edition
from pyopt.ir.operation import Op
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source
from pyopt.syntax.printing.aliases import ForeignResources
from pyopt.syntax.printing.printer import PrintOptions, print_op
from pyopt.syntax.reading.file_reader import foreign_resources, read_file
from pyopt.syntax.reading.reader import Reader


def check_round_trip(root: Op, options: PrintOptions) -> None:
    """Both forms of the text, in the current edition, must read back as the same IR with the same resources."""
    expected = _in_full(root, options.foreign_resources)
    for form in ("generic", "custom"):
        text = print_op(root, options._replace(generic=form == "generic"))
        reader = Reader(Source(text, f"<{form} form>"), allow_unregistered=True)
        copy = read_file(reader, implicit_module=False)
        verify(copy)  # which also fills in what some ops cache in attributes
        if _in_full(copy, foreign_resources(reader)) != expected:
            raise CompileError(root.location, f"the {form} form reads back as different IR")


def _in_full(root: Op, resources: ForeignResources) -> str:
    """Today's generic form shows all that is in memory, whatever an older edition leaves out."""
    with using_edition(LATEST):
        return print_op(root, PrintOptions(generic=True, foreign_resources=resources))
