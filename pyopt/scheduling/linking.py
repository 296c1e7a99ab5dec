"""Finds a script's entry point and the sequences that it runs, in the payload or in libraries."""

from collections.abc import Sequence
from pathlib import Path

from pyopt.dialects.transform import Caller, NamedSequence
from pyopt.ir.attributes import SymbolRef, spell_symbol
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import CompileError, UsageError, did_you_mean
from pyopt.support.source import Source, scripts_read
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader

ENTRY_POINT = "__transform_main"

_MAX_DEPTH = 100  # of sequences that include one another
_MOST_OPS = 1_000_000  # in a sequence with all that it includes, which may double at each level


def read_library(path: Path) -> Op:
    try:
        source = Source.decode(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(f"cannot open the script '{path}': {error.strerror}") from None
    except UnicodeDecodeError as error:
        raise UsageError(f"cannot read the script '{path}' as {error.encoding}: {error.reason}") from None
    scripts_read[str(path)] = None
    verify(library := read_file(Reader(source)))
    return library


class Script:
    """Holds copies of the sequences, so that the script stays whole while it changes the module that it stands in."""

    def __init__(self, root: Op, libraries: Sequence[Op] = (), entry_point: str = ENTRY_POINT) -> None:
        self._symbols = Symbols()
        self._library = _definitions(libraries)
        self._copies: dict[NamedSequence, NamedSequence] = {}
        self._callees: dict[tuple[Op, SymbolRef], NamedSequence] = {}
        self._sizes: dict[NamedSequence, int] = {}
        own = root.walk(NamedSequence)
        entry = next((it for it in own if it.sym_name == entry_point and it.body.blocks), None)
        if not (entry := entry or self._library.get(entry_point)):
            hint = did_you_mean(entry_point, [*self._library, *(it.sym_name for it in own)], "@")
            raise CompileError(root.location, f"there is no named sequence {spell_symbol(entry_point)} to run{hint}")
        self.entry = self._link(entry, [])

    def callee(self, caller: Op, name: SymbolRef) -> NamedSequence:
        return self._callees[caller, name]

    def _link(self, sequence: NamedSequence, callers: list[NamedSequence]) -> NamedSequence:
        if sequence in callers:
            raise sequence.error("runs itself, but a script can't be recursive")
        if len(callers) > _MAX_DEPTH:
            raise sequence.error(f"is included too deeply: sequences may nest only {_MAX_DEPTH} deep")
        if sequence not in self._copies:
            copy = self._copies[sequence] = sequence.clone()
            size = len(copy.walk())
            for caller, twin in zip(sequence.walk(Caller), copy.walk(Caller), strict=True):
                for name in caller.callees:
                    callee = self._callees[twin, name] = self._link(self._defined(caller, name), [*callers, sequence])
                    size += self._sizes[callee]
            if size > _MOST_OPS:
                raise sequence.error(f"has over {_MOST_OPS} ops with all that it includes")
            self._sizes[copy] = size
        return self._copies[sequence]

    def _defined(self, caller: Op, name: SymbolRef) -> NamedSequence:
        declared = self._symbols.lookup(caller, name)
        assert isinstance(declared, NamedSequence)
        if declared.body.blocks:
            return declared
        if not (found := self._library.get(declared.sym_name)):
            raise caller.error(f"runs {name}, which has no body; --transform-preload-library can supply one")
        if found.function_type is not declared.function_type:
            error = declared.error(f"has the type '{declared.function_type}', unlike its definition")
            raise error.note(found.location, f"defined here as '{found.function_type}'")
        return found


def _definitions(libraries: Sequence[Op]) -> dict[str, NamedSequence]:
    """The public sequences that have a body."""
    found: dict[str, NamedSequence] = {}
    for sequence in [it for library in libraries for it in library.walk(NamedSequence)]:
        is_offered = sequence.body.blocks and sequence.sym_visibility != "private"
        if is_offered and (first := found.setdefault(sequence.sym_name, sequence)) is not sequence:
            raise sequence.error(f"defines {spell_symbol(first.sym_name)} again").note(first.location, "first here")
    return found
