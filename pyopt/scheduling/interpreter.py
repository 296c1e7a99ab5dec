"""Runs the ops of a script one by one. The observers of passes see each that changes the payload as a step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext

from pyopt.dialects.transform import Control, MergeHandles, NamedSequence, Payload, Query, TransformOp
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.registry import is_built_in
from pyopt.ir.verifier import verify
from pyopt.rewrite.analyses import invalidate_analyses
from pyopt.rewrite.composites import stage
from pyopt.rewrite.manager import PassManager, Step, step_of_pass
from pyopt.rewrite.passes import Pass
from pyopt.rewrite.rewriter import History, recording
from pyopt.scheduling.definitions import Action, action_of
from pyopt.scheduling.failures import Definite, Silenceable, at_script
from pyopt.scheduling.handles import Handles
from pyopt.scheduling.linking import Script
from pyopt.support.diagnostics import CompileError, Diagnostic, plural, report
from pyopt.support.source import position_of

Items = list[Payload]
FindSteps = Callable[[str, Mapping[str, str]], Sequence[Step]]  # by the name of a pass or pipeline, and its options


def run_script(script: Script, root: Op, arguments: Sequence[Items], find_steps: FindSteps) -> None:
    """Runs the entry point on handles with these items. They all lie in `root`."""
    if (count := len(script.entry.body.arguments)) != len(arguments):
        raise script.entry.error(f"takes {plural(count, 'argument')}, but gets {len(arguments)}")
    with recording(History()) as history:
        Interpreter(script, root, history, find_steps).run_sequence(script.entry, arguments)


class ScriptStep(Pass):
    """One op of a script, as the observers of passes see it."""

    def __init__(self, op: TransformOp, name: str | None = None) -> None:
        self._op, position = op, position_of(op.location)
        title = f"{position.file}:{position.line}" if position else "Script"
        super().__init__(type(op), name or op.name, title, reorders=op.reorders)

    @property
    def summary(self) -> str:
        return f"{self.title}: {' '.join((type(self._op).__doc__ or '').split())}"

    @property
    def described(self) -> str:
        return f"{'the step' if self.name == self._op.name else super().described} at {self.title}"


class Interpreter:
    def __init__(self, script: Script, root: Op, history: History, find_steps: FindSteps) -> None:
        self.script, self.root, self.find_steps = script, root, find_steps
        self.handles = Handles(root, history)
        self.covering_loops: set[Op] = set()  # made by tiling, so their trips together write all of their results
        self._history = history
        self._step: Pass | None = None
        self._is_trying = self._is_matching = False

    def run_sequence(self, callee: NamedSequence, arguments: Sequence[Items], suppress: bool = False) -> list[Items]:
        return self.run_block(callee.body.entry, arguments, suppress)

    def run_block(self, block: Block, arguments: Sequence[Items], suppress: bool = False) -> list[Items]:
        """Gives what the block yields. With `suppress`, it goes on after a silenceable failure."""
        owner, handles = block.parent_op, self.handles
        assert owner
        try:
            for argument, items in zip(block.arguments, arguments, strict=True):
                with _failing_at(owner):
                    handles.bind(argument, items, owner)
            for op in block.ops[:-1]:
                assert isinstance(op, TransformOp)
                try:
                    with self.trying() if suppress else nullcontext():
                        self._run(op)
                except Silenceable:
                    if not suppress:
                        raise
            with _failing_at(block.terminator):
                return [handles.items(handle, block.terminator) for handle in block.terminator.operands]
        finally:
            handles.forget([*block.arguments, *(result for op in block for result in op.results)])

    @contextmanager
    def trying(self, matching: bool = False) -> Iterator[None]:
        """For a part of the script that is expected to fail at times. One that is `matching` may change nothing."""
        outer = self._is_trying, self._is_matching
        self._is_trying, self._is_matching = True, self._is_matching or matching
        try:
            yield
        finally:
            self._is_trying, self._is_matching = outer

    @contextmanager
    def step(self, op: TransformOp, name: str | None = None) -> Iterator[Pass]:
        """Spans a change of the payload."""
        if self._is_matching:
            raise Definite(op.location, f"'{op.name}' op changes the payload, so it can't stand in a matcher")
        definition = self._step = ScriptStep(op, name)
        try:
            with step_of_pass(definition, self.root):
                yield definition
                invalidate_analyses(self.root)
                if not is_built_in(type(op)):
                    verify(self.root)
        except CompileError as error:
            raise at_script(op, error, Definite) from None

    def allow_reordering(self) -> None:
        """Says that this run of the op reorders sums of floats, for an op that doesn't always."""
        assert self._step
        self._step.reorders = True

    def run_pass(self, name: str, target: Op, **options: object) -> bool:
        """Runs a pass as a part of the current step. Says whether it replaced or erased anything."""
        edits = self._history.edits
        PassManager(verify_each=False).run(self.find_steps(*stage(name, **options)), target)
        return self._history.edits != edits

    def _run(self, op: TransformOp) -> None:
        handles, results = self.handles, [Items() for _ in op.results]
        misses = [handles.misses[it] for it in op.operands if it in handles.misses]
        omissions = [miss for it in op.operands for miss in handles.omissions.get(it, ())]
        try:
            with _failing_at(op):
                try:
                    self._perform(op, results)
                finally:
                    for result in op.results:
                        handles.bind(result, (), op)
                for result, items in zip(op.results, results, strict=True):
                    handles.bind(result, handles.current(items, op), op)
        except (Silenceable, Definite) as failure:
            if failure.diagnostic.location is op.location:
                failure.diagnostic.notes += [note for miss in misses + omissions for note in (miss, *miss.notes)]
            raise
        if isinstance(op, MergeHandles) and results[0]:
            handles.omissions[op.results[0]] = misses + omissions
        self._follow_up(op, misses[0] if misses else None)

    def _perform(self, op: TransformOp, results: list[Items]) -> None:
        action, handles = action_of(op), self.handles
        for handle in op.operands:
            handles.items(handle, op)
        endings = handles.ended_by(op, op.consumed_handles)
        try:
            with nullcontext() if isinstance(op, Query | Control) else self.step(op):
                failure = self._call(action, op, results)
        finally:
            handles.end(endings)
        if failure:
            raise failure

    def _call(self, action: Action, op: TransformOp, results: list[Items]) -> CompileError | None:
        """Gives the first silenceable failure. The other targets still have their turn."""
        failure = None
        targets = action.targets(op, self.handles)
        try:
            runs = action.arguments(op, self.handles, 1 if targets is None else len(targets), self)
        except CompileError as error:
            return error
        for run, arguments in enumerate(runs):
            if targets and not self.handles.is_alive(targets[run]):
                if op.operands[0] in op.consumed_handles:
                    raise op.error("got an op twice in one handle, or after an op around it")
                continue
            edits = self._history.edits
            try:
                for items, more in zip(results, action.call(op, arguments), strict=True):
                    items += more
            except CompileError as error:
                has_changed = self._history.edits != edits and not isinstance(error, Silenceable)
                if has_changed or isinstance(error, Definite):
                    raise (error if isinstance(error, Definite) else at_script(op, error, Definite)) from None
                failure = failure or error
            if not isinstance(op, Query):
                invalidate_analyses(self.root)
        return failure

    def _follow_up(self, op: TransformOp, miss: Diagnostic | None) -> None:
        """Carries the reason why a handle is empty along, to the first op that would have changed its payload."""
        handles = self.handles
        miss, handles.last_miss = miss or handles.last_miss, None
        if miss and isinstance(op, Query | Control) and not op.consumed_handles:
            handles.misses.update({result: miss for result in op.results if not handles.items(result, op)})
        elif miss and not self._is_trying:
            warning = Diagnostic("warning", op.location, f"'{op.name}' op has nothing to work on")
            warning.notes += [miss, *miss.notes]
            report(warning)


@contextmanager
def _failing_at(op: Op) -> Iterator[None]:
    """Makes a silenceable failure of an error that is of neither kind yet."""
    try:
        yield
    except (Silenceable, Definite):
        raise
    except CompileError as error:
        raise at_script(op, error, Silenceable) from None
