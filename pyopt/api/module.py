"""A module of IR, together with the edition of MLIR that it is written in."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, overload

from pyopt.driver.chunks import read_chunks
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.output import decode_source, read_source, show
from pyopt.driver.settings import Request, Settings
from pyopt.editions import LATEST, NAMED_EDITIONS, current_edition, using_edition
from pyopt.ir.attributes import Attribute
from pyopt.ir.graph import Block, Region
from pyopt.ir.operation import Op
from pyopt.ir.registry import op_class
from pyopt.ir.types import Type
from pyopt.ir.verifier import is_valid, verify
from pyopt.rewrite.greedy import apply_patterns
from pyopt.rewrite.manager import Observer, PassManager
from pyopt.support.diagnostics import CompileError, UsageError, report
from pyopt.support.limits import deep_recursion
from pyopt.support.printouts import printing_to
from pyopt.support.source import Source
from pyopt.syntax.printing.highlighting import to_html
from pyopt.syntax.printing.printer import PrintOptions, print_op
from pyopt.syntax.reading.reader import Reader

if TYPE_CHECKING:
    from pyopt.api.compiled import CompiledFunction

OpT = TypeVar("OpT", bound=Op)
T = TypeVar("T")


class Module:
    """IR that is verified, rewritten and printed in its own edition."""

    def __init__(self) -> None:
        """An empty module, in today's spelling."""
        self._op = op_class("builtin.module").create(regions=[Region(Block())])
        self._edition, self._printing = LATEST, PrintOptions()

    @property
    def op(self) -> Op:
        """The `builtin.module` op."""
        return self._op

    @property
    def body(self) -> Block:
        """The block of the top-level ops."""
        return self._op.regions[0].entry

    @overload
    def walk(self) -> list[Op]: ...
    @overload
    def walk(self, kind: type[OpT]) -> list[OpT]: ...
    def walk(self, kind: type[Op] = Op) -> list[Any]:
        """All ops, or those of one class, outer ones first. The list is a snapshot."""
        with self._active():
            return self._op.walk(kind)

    def clone(self) -> "Module":
        """A deep copy."""
        copy = Module()
        with self._active():
            copy._op, copy._edition = self._op.clone(), self._edition
        copy._printing = self._printing
        return copy

    @contextmanager
    def edit(self) -> Iterator[None]:
        """For changes by hand: a `with` block whose ops are built for this edition, and verified at its end."""
        with self._active():
            yield
        self.verify()

    def verify(self) -> None:
        """Raises `CompileError` at the first fault."""
        with self._active():
            verify(self._op)

    def rewrite(self, *patterns: Callable[..., object]) -> bool:
        """Does `apply_patterns` on the whole module, and verifies the result."""
        self.verify()
        with self.edit():
            return apply_patterns(self._op, *patterns)

    def run_passes(self, pipeline: str, *, check_semantics: bool = False, prove: bool = False) -> None:
        """Runs passes in place, as in `"canonicalize{top-down=false},func.func(cse)"`.

        With `check_semantics`, a pass that changes what a function computes raises `CompileError`.
        `prove` checks likewise, with the solver too.
        """
        self.verify()
        observers: list[Observer] = []
        if check_semantics or prove:
            from pyopt.driver.checking import SemanticsChecker

            observers.append(SemanticsChecker("warn", Settings(prove=prove).proof_limit))
        with self._active():
            steps = Pipeline(Settings([Request(None, pipeline)])).for_root(self._op, may_omit_root=True)
            try:
                with printing_to(show):
                    PassManager(observers).run(steps.items, self._op)
            finally:
                self._edition = current_edition()  # `upgrade` changes it

    def run(self, function: str, /, *arguments: object, step_limit: int | None = None) -> Any:
        """Calls a function in the interpreter. Gives its result, a tuple of several, or `None`.

        Scalars are Python numbers, and the rest NumPy arrays. Those for memrefs change in place.
        The buffers that a kernel binds follow its arguments.
        """
        from pyopt.api.running import call

        self.verify()
        with self._active():
            return call(self._op, function, arguments, step_limit)

    def compile(self, function: str | None = None, /, *, device: str, options: str = "") -> "CompiledFunction":
        """Compiles a copy of a function for the device `"vulkan"` or `"cuda"`, with the `options` of its pipeline.

        The result is called as `run` is, and keeps the weights on the device until it is closed.
        """
        from pyopt.api.compiled import CompiledFunction

        self.verify()
        with self._active():
            return CompiledFunction(self._op.clone(), function, device, options)

    def text(self, *, generic: bool = False, debug_info: bool = False) -> str:
        """The module as `pyopt` prints it. Invalid IR comes out in generic form."""
        with self._active():
            options = self._printing._replace(generic=generic or not is_valid(self._op), debug_info=debug_info)
            return print_op(self._op, options) + "\n"

    def bytecode(self, *, version: int | None = None) -> bytes:
        """The module as `pyopt --emit-bytecode` writes it, in the newest `version` of the format by default."""
        from pyopt.driver.bytecode import to_bytecode

        self.verify()
        with self._active():
            return b"".join(to_bytecode(self._op, self._printing, version))

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return to_html(self.text())

    @contextmanager
    def _active(self) -> Iterator[None]:
        with using_edition(self._edition), deep_recursion():
            yield


def parse(
    text: str | bytes, *, name: str = "<string>", edition: str | None = None, allow_unregistered: bool = False
) -> Module:
    """Reads and verifies MLIR text or bytecode. Errors call it `name`. The other options are those of the command."""
    source = Source(text.removeprefix("\ufeff"), name) if isinstance(text, str) else decode_source(text, name)
    return _read(source, edition, allow_unregistered)


def parse_file(path: str | os.PathLike[str], *, edition: str | None = None, allow_unregistered: bool = False) -> Module:
    """Reads and verifies a file of text or bytecode."""
    return _read(read_source(os.fspath(path)), edition, allow_unregistered)


def _read(source: Source, edition: str | None, allow_unregistered: bool) -> Module:
    if edition is not None and edition not in NAMED_EDITIONS:
        raise UsageError(f"there is no edition {edition!r}; choose from {', '.join(map(repr, NAMED_EDITIONS))}")
    module, settings = Module(), Settings(edition=edition, allow_unregistered_dialect=allow_unregistered)
    with deep_recursion():
        (chunk,), module._edition, conflict = read_chunks(source, settings)
    if isinstance(chunk.content, CompileError):
        raise chunk.content
    if conflict:
        report(conflict)
    module._op, module._printing = chunk.content, chunk.printing
    module.verify()
    return module


def parse_type(text: str) -> Type:
    """The type that `text` spells, such as `"memref<?x4xf32, 3>"`."""
    return _read_whole(text, Reader.read_type)


def parse_attribute(text: str) -> Attribute:
    """The attribute that `text` spells, such as `"dense<[1, 2]> : vector<2xi32>"`."""
    return _read_whole(text, Reader.read_attribute)


def _read_whole(text: str, read: Callable[[Reader], T]) -> T:
    reader = Reader(Source(text))
    with deep_recursion():
        value = read(reader)
    if not reader.at_end:
        raise reader.expected("the end of the text")
    return value


def text_of(op: Op, *, generic: bool = False, debug_info: bool = False) -> str:
    """One op, with the value names of its module. In a pass or in `Module.edit`, it is in the module's edition."""
    root = op.top_level_op
    with deep_recursion():
        return print_op(op, PrintOptions(generic or not is_valid(op), debug_info), scope=root)
