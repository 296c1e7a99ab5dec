"""Compiles a function for this machine's processor and runs it there, for `pyopt-run --device cpu`."""

import statistics
from collections.abc import Sequence

from pyopt.checking.matching import dependencies
from pyopt.commands.run.devices import BENCHMARK_RUNS
from pyopt.commands.run.slots import Arguments, Results
from pyopt.dialects import llvm
from pyopt.driver.devices import run_pipeline
from pyopt.interpreter.values import Datum
from pyopt.ir.builder import Builder
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import FreshNames, Symbols, symbol_name
from pyopt.ir.types import FunctionType
from pyopt.rewrite.conversion.casts import CAST
from pyopt.support.diagnostics import CompileError, Diagnostic, UsageError, reporting_to
from pyopt.support.explanations import explaining
from pyopt.targets import llvm_ir
from pyopt.targets.cpu.entry import entry_for, number_aborts, scalars_in
from pyopt.targets.cpu.process import Job, run_job
from pyopt.targets.cpu.runtime import Stopped

_PREFIX = "pyopt."  # of the program's own symbols, so that none is taken for one of the C library
_LOWERED = ("llvm", "builtin")


def run_on_cpu(
    function: FunctionLike, signature: FunctionType, inputs: Sequence[Datum], options: str, benchmark: bool
) -> tuple[Sequence[Datum], Sequence[Datum], str]:
    """Gives the results, each input as it is afterwards, and with `benchmark` a line about the time."""
    module = function.parent_op
    if not module or module.dialect != "builtin":
        raise UsageError(f"@{function.sym_name} is a kernel; the CPU runs functions that stand in a plain module")
    arguments, results = Arguments(function, signature.inputs, inputs), Results(signature.results)
    lowered = _lowered(module, function, options)
    slots = [
        len([it for type in types for it in scalars_in(type)])
        for types in (lowered.signature.inputs, lowered.signature.results)
    ]
    if slots != [len(arguments.slots), results.count]:
        raise lowered.error(f"can't be called as a function of type '{signature}', which passes descriptors")
    entry = Builder(module.regions[0].entry).add(entry_for(lowered, FreshNames(lowered.block).like("entry")))
    aborts = number_aborts(module)
    own = {symbol_name(op) for op in lowered.block if _is_defined(op)}
    text = llvm_ir.translate([module], lambda name: _PREFIX + name if name in own else name)
    repeats = BENCHMARK_RUNS if benchmark else 0
    job = Job(
        text, _PREFIX + entry.sym_name, arguments.slots, arguments.buffers, results.count, results.memrefs, repeats
    )
    try:
        outcome = run_job(job)
    except Stopped as stopped:
        raise _error(stopped, lowered, aborts) from None
    timing = _timing(outcome.seconds, outcome.processor) if benchmark else ""
    return results.values(outcome.slots, outcome.memrefs), arguments.afterwards(outcome.buffers), timing


def _lowered(module: Op, function: FunctionLike, options: str) -> llvm.Func:
    """What the function doesn't reach is dropped first: it would cost time, and might not compile."""
    reached = set(dependencies(function, Symbols()))
    for op in module.regions[0].entry.ops:
        if symbol_name(op) is not None and op not in reached:
            op.erase()
    if module.parent_op:
        module.block.remove(module)
    if not isinstance(function, llvm.Func):
        function.set_attribute("sym_visibility", None)
    if any(op.dialect not in _LOWERED or op.name == CAST for op in module.walk()):
        run_pipeline(module, "lower-to-llvm-pipeline", options)
    if left := [op for op in module.walk() if op.dialect not in _LOWERED]:
        raise _not_lowered(left[0], module)
    lowered = Symbols().lookup_in(module, function.sym_name)
    assert isinstance(lowered, llvm.Func)
    return lowered


def _not_lowered(op: Op, module: Op) -> CompileError:
    """Tries again, to hear why the patterns refuse."""
    error = op.error("can't be lowered for the CPU")
    remarks: list[Diagnostic] = []
    with explaining(), reporting_to(remarks.append):
        run_pipeline(module, "convert-to-llvm", "")
    for remark in [it for it in remarks if it.location == op.location][:1]:
        error.diagnostic.notes.extend(remark.notes)
    return error


def _is_defined(op: Op) -> bool:
    if isinstance(op, llvm.Global):
        return bool(op.value or op.initializer.blocks) or op.linkage not in ("external", "extern_weak")
    return isinstance(op, llvm.Func) and bool(op.body.blocks)


def _error(stopped: Stopped, function: llvm.Func, aborts: Sequence[llvm.Call]) -> CompileError:
    if stopped.abort is not None:
        call = aborts[stopped.abort]
        is_assertion = any(isinstance(op, llvm.Call) and op.callee == "puts" for op in call.block)
        return CompileError(
            call.location, f"assertion failed: {stopped.line}" if is_assertion else "the program aborts"
        )
    error = CompileError(function.location, f"@{function.sym_name} {stopped.reason}")
    if stopped.symbol and (declaration := Symbols().lookup(function, stopped.symbol)):
        error.note(declaration.location, "it is declared here; the C library and the runner utilities lack it")
    elif stopped.reason.startswith("crashed"):
        error.note(function.location, "--device interpreter finds the op at fault")
    return error


def _timing(seconds: Sequence[float], processor: str) -> str:
    spread = f"the least of {len(seconds)} runs; the median is {statistics.median(seconds) * 1000:.3f} ms"
    return f"time: {min(seconds) * 1000:.3f} ms on {processor} ({spread})\n"
