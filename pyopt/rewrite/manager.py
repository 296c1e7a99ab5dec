"""Runs a pipeline of passes, and verifies the IR after each one.

A pass that can't do its job raises a `CompileError`. Whatever it raises by accident becomes a `Crash`.
One of pyopt's own may return `False` to say that it changed nothing, which saves verifying the op again.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from pyopt.editions import LATEST, Edition, current_edition
from pyopt.ir.crashes import Crash, is_from_plugin
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.ir.verifier import verify
from pyopt.rewrite.analyses import invalidate_analyses, keeping_analyses
from pyopt.rewrite.options import Auto, Option
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import CompileError, Error

ANY_OP = "any"
UPGRADE = "upgrade"  # the one pass that changes the edition


class Step(NamedTuple):
    """A pass with its options. Given another op than its anchor, it finds its anchors inside."""

    definition: Pass
    arguments: Mapping[str, object]
    automatic: Mapping[str, object] = {}  # what the options that are `auto` were settled as

    @property
    def is_local(self) -> bool:
        """Options such as a limit on rewrites may count across the whole module."""
        return bool(self.definition.anchors) or (self.definition.is_parallel and not self.arguments)

    @property
    def may_fork(self) -> bool:
        return self.definition.may_fork

    def settled(self, edition: Edition) -> "Step":
        """The step with a value for each option that is `auto`."""
        given = {**(self.definition.function.__kwdefaults__ or {}), **self.arguments}
        values = {name: value.settle(edition) for name, value in given.items() if isinstance(value, Auto)}
        return self._replace(automatic={**values, **self.automatic})

    @property
    def values(self) -> dict[str, object]:
        return {**self.arguments, **self.automatic}

    def spell(self, indent: str = "") -> str:
        options = self.definition.options.items()
        values = {name: self.values.get(name.replace("-", "_"), option.default) for name, option in options}
        listed = " ".join(f"{name}={Option.spell(value)}" for name, value in values.items())
        return indent + self.definition.name + (f"{{{listed}}}" if listed else "")


class Nest(NamedTuple):
    """Steps for each op of one name directly inside the current op."""

    anchor: str
    items: Sequence["Step | Nest"]

    @property
    def may_fork(self) -> bool:
        return all(item.may_fork for item in self.items)

    def settled(self, edition: Edition) -> "Nest":
        items: list[Step | Nest] = []
        for item in self.items:
            items.append(item.settled(edition))
            if isinstance(item, Step) and item.definition.name == UPGRADE:
                edition = LATEST
        return self._replace(items=items)

    def spell(self, indent: str = "") -> str:
        items = [self._as_written(item) for item in self.items]
        inner = "".join(f"{',' * bool(at)}\n{item.spell(indent + '  ')}" for at, item in enumerate(items))
        return f"{indent}{self.anchor}({inner}\n{indent})"

    def _as_written(self, item: "Step | Nest") -> "Step | Nest":
        """A flag finds its anchors itself, but the text of a pipeline must name them."""
        if isinstance(item, Nest) or self.anchor == ANY_OP or item.definition.may_stand_in(self.anchor):
            return item
        nest = Nest(item.definition.anchors[0], [item])
        return Nest("gpu.module", [nest]) if nest.anchor == "gpu.func" else nest

    def takes(self, op: Op) -> bool:
        return op.name == self.anchor or (self.anchor == ANY_OP and op.has(IsolatedFromAbove))


class Observer:
    """Hears of each run of a pass on an op."""

    sees_steps = False  # whether, of a pass that works in steps, it hears of each step and not of the whole

    def before_pass(self, definition: Pass, op: Op) -> None:
        pass

    def after_pass(self, definition: Pass, op: Op) -> None:
        pass

    def after_failure(self, definition: Pass, op: Op) -> None:
        pass

    def after_rejection(self, definition: Pass, op: Op) -> None:
        """The pass ran to its end, but an observer found fault with what it did."""


_step_observers: ContextVar[Sequence[Observer]] = ContextVar("step_observers", default=())
_libraries: ContextVar[list[Op]] = ContextVar("libraries")


def preloaded_libraries() -> list[Op]:
    """The modules that a pass of the running pipeline has read for a later one."""
    return _libraries.get([])


@contextmanager
def step_of_pass(definition: Pass, op: Op) -> Iterator[None]:
    """Spans one change that a pass which works in steps makes in `op`."""
    observers = _step_observers.get()
    with _observed(observers, definition, op):
        yield
        if observers:
            verify(op)


@contextmanager
def _observed(observers: Sequence[Observer], definition: Pass, op: Op) -> Iterator[None]:
    for observer in observers:
        observer.before_pass(definition, op)
    try:
        yield
    except (CompileError, Crash):
        for observer in reversed(observers):
            observer.after_failure(definition, op)
        raise
    try:
        for observer in reversed(observers):
            observer.after_pass(definition, op)
    except CompileError:
        for observer in observers:
            observer.after_rejection(definition, op)
        raise
    except Exception as cause:  # an observer may run a plug-in's verifiers and meanings
        if isinstance(cause, Error) or not is_from_plugin(cause):
            raise
        raise Crash(cause, definition.name, op) from cause


class PassManager:
    def __init__(self, observers: Sequence[Observer] = (), verify_each: bool = True) -> None:
        self.observers, self.verify_each = observers, verify_each

    def run(self, items: Sequence[Step | Nest], op: Op) -> None:
        libraries = _libraries.set(list(preloaded_libraries()))
        observers = _step_observers.set([observer for observer in self.observers if observer.sees_steps])
        try:
            with keeping_analyses():
                self._run(Nest(ANY_OP, items).settled(current_edition()).items, op)
        finally:
            _libraries.reset(libraries)
            _step_observers.reset(observers)

    def _run(self, items: Sequence[Step | Nest], op: Op) -> None:
        for item in items:
            if isinstance(item, Nest):
                for child in filter(item.takes, _children(op)):
                    self._run(item.items, child)
            else:
                for target in _anchors_in(op, item.definition.anchors):
                    self._run_step(item, target)

    def _run_step(self, step: Step, op: Op) -> None:
        observers = [it for it in self.observers if not (it.sees_steps and step.definition.in_steps)]
        with _observed(observers, step.definition, op):
            self._apply(step, op)

    def _apply(self, step: Step, op: Op) -> None:
        try:
            changed = step.definition.function(op, **step.values)
            if changed is False and step.definition.is_built_in:
                return
            invalidate_analyses(op)
            if self.verify_each:
                _verify_after(step.definition, op)
        except Error:
            raise
        except (Exception, SystemExit) as cause:
            raise Crash(cause, step.definition.name, op) from cause


def _verify_after(definition: Pass, op: Op) -> None:
    try:
        verify(op)
    except CompileError as error:
        error.diagnostic.message += f" (after pass '{definition.name}')"
        raise


def _children(op: Op) -> list[Op]:
    return [child for region in op.regions for block in region.blocks for child in block.ops]


def _anchors_in(op: Op, anchors: tuple[str, ...]) -> list[Op]:
    """The outermost ops with one of these names."""
    if not anchors or op.name in anchors:
        return [op]
    return [found for child in _children(op) if child.regions for found in _anchors_in(child, anchors)]
