"""Compiles LLVM IR and calls its entry, in a process of its own. Both LLVM and the program may end that process."""

import ctypes
import ctypes.util
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Sequence
from importlib.resources import files
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, NoReturn

import llvmlite.binding as llvm
import numpy as np

from pyopt.targets.cpu.memory import Array, Descriptor, aligned_copy
from pyopt.targets.cpu.runtime import LIBC, Runtime, Stopped

_LIBRARIES = ("m", "gcc_s")  # mathematics, and the arithmetic that a processor lacks
_CAUSES = {
    signal.SIGSEGV: "it reached memory that is not its own, or ran out of stack",
    signal.SIGFPE: "it divided by zero, or the quotient overflowed",
    signal.SIGABRT: "the C library found its heap damaged, as by a double free",
}


class Address(NamedTuple):
    """Stands in a slot for the address of one of the job's buffers."""

    buffer: int


class ResultMemref(NamedTuple):
    """`slots` are those of its descriptor."""

    slots: slice
    is_ranked: bool
    dtype: np.dtype[Any]


class Job(NamedTuple):
    """`repeats` are further runs, which print nothing and are timed."""

    text: str
    entry: str
    arguments: Sequence[int | Address]
    buffers: Sequence[Array]
    result_slots: int
    result_memrefs: Sequence[ResultMemref]
    repeats: int


class Outcome(NamedTuple):
    slots: list[int]
    memrefs: list[Array]
    buffers: list[Array]
    seconds: list[float]
    processor: str


def run_job(job: Job) -> Outcome:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_serve, args=(job, sender), daemon=True)
    process.start()
    sender.close()
    is_compiled = False
    try:
        while (answer := receiver.recv()) is None:
            is_compiled = True
    except EOFError:
        process.join()
        answer = Stopped(_describe_end(process.exitcode or 0, is_compiled))
    finally:
        process.kill()
        process.join()
        receiver.close()
    if isinstance(answer, Exception):
        raise answer
    outcome: Outcome = answer
    return outcome


def _describe_end(status: int, is_compiled: bool) -> str:
    if not is_compiled:
        return "can't be compiled: LLVM gave up"
    if status >= 0:
        return f"ended its process, with the status {status}"
    cause = _CAUSES.get(signal.Signals(-status))
    return f"crashed ({signal.strsignal(-status)})" + (f": {cause}" if cause else "")


# In the other process.


def _serve(job: Job, sender: Connection) -> None:
    """Sends `None` once the program is compiled, and then the outcome or why there is none."""

    def answer(message: Outcome | Exception) -> NoReturn:
        LIBC.fflush(None)
        sender.send(message)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for the program to return
    threading.Thread(target=_end_with_parent, daemon=True).start()
    runtime = Runtime(answer)
    try:
        engine = _compile(job.text, runtime)
        sender.send(None)
        entry = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)(engine.get_function_address(job.entry))
        _, slots, buffers = _call(entry, job)
        memrefs = [_read(slots, memref) for memref in job.result_memrefs]
        runtime.is_quiet = True
        seconds = [_call(entry, job)[0] for _ in range(job.repeats)]
        answer(Outcome(slots, memrefs, buffers, seconds, llvm.get_host_cpu_name()))
    except Stopped as stopped:
        answer(stopped)
    except RuntimeError as error:
        answer(Stopped(f"can't be compiled: {str(error).strip()}"))
    except (ValueError, MemoryError) as error:
        answer(Stopped(f"gives a memref that can't be read: {error}"))


def _end_with_parent() -> None:
    """A parent that is killed can't stop a program that never returns."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _compile(text: str, runtime: Runtime) -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    machine = target.create_target_machine(llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten(), jit=True)
    # The layout goes into the text, since the parser takes the alignment of accesses from it.
    head = f'target datalayout = "{machine.target_data}"\ntarget triple = "{machine.triple}"\n'
    module = llvm.parse_assembly(head + text)
    module.link_in(llvm.parse_assembly(head + files(__package__).joinpath("runtime.ll").read_text()))
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = False  # on the small static loop nests of a model, it makes compiling ten times as slow
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    engine = llvm.create_mcjit_compiler(module, machine)
    _link([symbol.name for symbol in (*module.functions, *module.global_variables) if symbol.is_declaration], runtime)
    engine.finalize_object()
    return engine


def _link(names: Sequence[str], runtime: Runtime) -> None:
    """The optimizer has dropped the declarations that nothing uses."""
    for path in filter(None, map(ctypes.util.find_library, _LIBRARIES)):
        llvm.load_library_permanently(path)
    for name in names:
        if address := runtime.address_of(name):
            llvm.add_symbol(name, address)
        elif not name.startswith("llvm.") and not llvm.address_of_symbol(name):
            raise Stopped(f"needs @{name}, which has no definition", symbol=name)


def _call(entry: Any, job: Job) -> tuple[float, list[int], list[Array]]:
    """The time that the call took, the slots of its results, and the buffers as it left them."""
    buffers = list(map(aligned_copy, job.buffers))
    words = [buffers[it.buffer].ctypes.data if isinstance(it, Address) else it % (1 << 64) for it in job.arguments]
    arguments, results = np.array(words, np.uint64), np.zeros(job.result_slots, np.int64)
    start = time.perf_counter()
    entry(arguments.ctypes.data, results.ctypes.data)
    return time.perf_counter() - start, results.tolist(), buffers


def _read(slots: Sequence[int], memref: ResultMemref) -> Array:
    words = slots[memref.slots]
    return (Descriptor.of(words) if memref.is_ranked else Descriptor.at(*words)).read(memref.dtype)
