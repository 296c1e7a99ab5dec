"""Turns a module into bytecode that MLIR 22 reads, and bytecode into text."""

from pyopt.driver.chunks import read_chunks
from pyopt.driver.settings import Settings
from pyopt.editions import LATEST, current_edition, using_edition
from pyopt.ir.operation import Op
from pyopt.ir.packing import Buffer
from pyopt.ir.verifier import is_valid
from pyopt.passes import find_steps
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import CompileError, UsageError
from pyopt.support.source import Bytecode
from pyopt.syntax.bytecode.encoding import NEWEST_VERSION
from pyopt.syntax.bytecode.writer import write_file
from pyopt.syntax.printing.printer import PrintOptions, print_op


def to_bytecode(root: Op, printing: PrintOptions, version: int | None = None) -> list[Buffer]:
    """The parts of the file. Bytecode has no older editions, so IR of one is written as its upgraded copy."""
    if version is not None and not 0 <= version <= NEWEST_VERSION:
        raise UsageError(f"bytecode has the versions 0 to {NEWEST_VERSION}, but not {version}")
    with using_edition(edition := current_edition()):
        if edition.until < LATEST.until:
            root = _upgraded(root)
        return write_file(root, printing.foreign_resources, NEWEST_VERSION if version is None else version)


def _upgraded(root: Op) -> Op:
    try:
        PassManager([]).run(find_steps("upgrade", {}), copy := root.clone())
    except CompileError as error:
        raise error.note(error.diagnostic.location, "older IR is upgraded before it is written as bytecode") from None
    return copy


def to_text(source: Bytecode, settings: Settings) -> str:
    """With locations, and in generic form if the IR is invalid."""
    (chunk,), edition, _ = read_chunks(source, settings)
    if isinstance(root := chunk.content, CompileError):
        raise root
    with using_edition(edition):
        return print_op(root, chunk.printing._replace(generic=not is_valid(root), debug_info=True)) + "\n"
