"""`--check-semantics` and `--equivalent-to`, with or without `--prove`."""

from collections.abc import Sequence

from pyopt.checking import EXACT, QUICK, REORDERED, THOROUGH, Tolerance, Verdict, compare_modules, functions_by_name
from pyopt.checking.matching import Callers, launchers_of, wrapped_name
from pyopt.checking.search import Effort
from pyopt.checking.verdicts import prover
from pyopt.conversions.spirv.abi import LOWERED_PREFIX
from pyopt.driver.chunks import read_chunks
from pyopt.driver.output import read_source, say, write_output
from pyopt.driver.settings import Settings
from pyopt.editions import Edition, current_edition, using_edition
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import CompileError, Diagnostic, UsageError, report
from pyopt.support.source import to_bytes


class SemanticsChecker(Observer):
    """Keeps a copy of the whole module one pass behind, since a function needs its callees and globals.

    A function that is being lowered to LLVM is compared with its *source*, the last version before that began.
    """

    sees_steps = True

    def __init__(self, mode: str, proof_limit: int = 0) -> None:
        self.mode, self.effort = mode, _effort(QUICK if mode == "quick" else THOROUGH, proof_limit)
        self._twins: dict[Op, Op] = {}
        self._callers: Callers | None = None  # of the module that `_twins` are of, once a pass has run on a part of it
        self._edition: Edition | None = None  # before the pass, which may switch it
        self._sources: dict[str, FunctionLike] = {}
        self._snapshot: dict[str, FunctionLike] = {}  # of the twins, which a run of nested passes takes sources from
        self._has_reordered = False  # since there are sources

    def before_pass(self, definition: Pass, op: Op) -> None:
        self._edition = current_edition()
        if op not in self._twins:
            root = op.top_level_op
            self._twins = dict(zip(root.walk(), root.clone().walk(), strict=True))
            self._callers = None if op is root else Callers(root)

    def after_pass(self, definition: Pass, op: Op) -> None:
        verify(op)
        original = self._twins[op]
        changed: Sequence[Op] = launchers_of(op) or [op]
        callers = [it for it in self._callers.outside(op) if it not in changed] if self._callers else []
        for caller in callers:
            verify(caller)
        after = [*changed, *callers]
        before = [self._twins[it] for it in after]
        functions, unchanged = functions_by_name(*after) | functions_by_name(*before), functions_by_name(*callers)
        self._has_reordered = definition.reorders or (self._has_reordered and bool(self._sources))
        tolerance = REORDERED if self._has_reordered else EXACT
        deallocated = op if definition.deallocates else None
        verdicts = compare_modules(before, after, tolerance, self.effort, self._edition, deallocated, self._sources)
        for name, verdict in verdicts.items():
            location = functions[name].location
            if verdict.outcome == "different":
                error = CompileError(location, f"{definition.described} changed what {name} computes")
                for reason in verdict.reasons:
                    error.note(location, reason)
                raise error
            if verdict.outcome == "not checked" and self.mode != "quick" and name not in unchanged:
                message = f"{name} is not checked after {definition.described}: {verdict.reasons[0]}"
                if self.mode == "strict":
                    raise CompileError(location, message)
                report(Diagnostic("warning", location, message))
            elif verdict.unproved and name not in unchanged:
                message = f"{name} is not proved after {definition.described}: {verdict.unproved}"
                report(Diagnostic("warning", location, message))
        self._keep_sources(op, original)
        self._catch_up(op, original)

    def _keep_sources(self, op: Op, original: Op) -> None:
        for name, function in functions_by_name(op).items():
            if name in self._sources or not any(it.dialect == "llvm" for it in function.walk()):
                continue
            if not self._snapshot:
                self._snapshot = functions_by_name(original.top_level_op.clone())
            own = name if name in self._snapshot else wrapped_name(name)
            if (source := self._sources.get(own) or self._snapshot.get(own)) and source.dialect != "llvm":
                self._sources[name] = source

    def _catch_up(self, op: Op, original: Op) -> None:
        if not original.parent_op:
            self._twins, self._snapshot = {}, {}
            return
        copy = op.clone()
        copy.move_before(original)
        original.erase()
        self._twins.update(zip(op.walk(), copy.walk(), strict=True))
        if self._callers:
            self._callers.update(op)


def _effort(effort: Effort, proof_limit: int) -> Effort:
    if proof_limit:
        prover()  # to say at once if it is missing
    return effort._replace(proof_limit=proof_limit)


def read_roots(path: str, settings: Settings) -> tuple[Sequence[Op], Edition]:
    """The verified top-level op of each chunk of a file, and the file's edition."""
    chunks, edition, _ = read_chunks(read_source(path), settings)
    roots = []
    for chunk in chunks:
        if isinstance(chunk.content, CompileError):
            raise chunk.content
        with using_edition(edition):
            verify(chunk.content)
        roots.append(chunk.content)
    return roots, edition


def compare_files(original: str, changed: str, output: str, settings: Settings, tolerance: float) -> bool:
    """Prints a verdict for each function, and says whether all are the same."""
    if settings.requests:
        raise UsageError("--equivalent-to runs no passes; to check those, use --check-semantics")
    effort = _effort(THOROUGH, settings.proof_limit)
    (old_roots, old_edition), (new_roots, new_edition) = read_roots(original, settings), read_roots(changed, settings)
    with using_edition(new_edition):
        verdicts = compare_modules(
            old_roots, new_roots, Tolerance(tolerance, reorders=tolerance > 0), effort, old_edition
        )
    before, after = functions_by_name(*old_roots), functions_by_name(*new_roots)
    for name, function in after.items():
        is_by_product = name in verdicts or f"@{LOWERED_PREFIX}" in name  # of a lowering
        if function.is_public and name not in before and not is_by_product:
            verdicts[name] = Verdict("not checked", ["the original doesn't define it"])
    if not verdicts:
        raise UsageError("the files have no functions to compare")
    write_output(output, to_bytes("".join(f"{name}: {verdict}\n" for name, verdict in verdicts.items())))
    for name, verdict in verdicts.items():
        for reason in verdict.reasons:
            say(f"note: {name}: {reason}")
        if verdict.unproved and verdict.unproved not in verdict.reasons:
            say(f"note: {name}: not proved: {verdict.unproved}")
    return all(verdict.holds for verdict in verdicts.values())
