"""Finds out whether lavapipe has cut a kernel's loops short, which it does in silence.

Once an invocation has spent its budget of iterations, each further loop ends after one pass. So the kernel gets a last
loop of `TRIPS` trips, and clears a word if that one ends early. The number comes from that word, so that the driver
can't unroll the loop.
"""

from pyopt.conversions.spirv.abi import lowered_kernel
from pyopt.dialects import spirv
from pyopt.editions import LATEST, using_edition
from pyopt.ir.builder import Builder
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader
from pyopt.targets.devices import Launch
from pyopt.transforms.mapping.loop_budget import LAVAPIPE_BUDGET, IterationCounter

TRIPS = 2

_EXTENSION = "SPV_KHR_storage_buffer_storage_class"
_WATCH = """
!buffer = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 {{
  spirv.GlobalVariable @__loop_watch_word bind(0, {binding}) : !buffer
  spirv.func @__loop_watch() "None" {{
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %buffer = spirv.mlir.addressof @__loop_watch_word : !buffer
    %word = spirv.AccessChain %buffer[%zero] : !buffer, i32 -> !spirv.ptr<i32, StorageBuffer>
    %trips = spirv.Load "StorageBuffer" %word : i32
    %made = spirv.mlir.loop -> i32 {{
      spirv.Branch ^header(%zero : i32)
    ^header(%count: i32):
      %goes_on = spirv.SLessThan %count, %trips : i32
      spirv.BranchConditional %goes_on, ^next, ^end
    ^next:
      %more = spirv.IAdd %count, %one : i32
      spirv.Branch ^header(%more : i32)
    ^end:
      spirv.mlir.merge %count : i32
    }}
    %is_cut = spirv.INotEqual %made, %trips : i32
    spirv.mlir.selection {{
      spirv.BranchConditional %is_cut, ^tell, ^end
    ^tell:
      spirv.Store "StorageBuffer" %word, %zero : i32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }}
    spirv.Return
  }}
}}"""


def suspect_loops(launch: Launch) -> list[Op]:
    """The loops that may take this launch beyond the budget: those without a known bound, or else the longest."""
    body = launch.kernel.regions[0]
    if len(body.walk()) == 1 and (lowered := lowered_kernel(launch.kernel)):  # it stands for hand-written SPIR-V
        return list((lowered.parent_op or lowered).walk(spirv.Loop))
    known = {body.arguments[at]: number for at, number in launch.integers.items()}
    counter = IterationCounter(launch.grid, launch.block, known)
    is_long = counter.passes_in(launch.kernel) > LAVAPIPE_BUDGET
    return list(counter.unbounded) or ([max(counter.trips, key=counter.trips.__getitem__)] if is_long else [])


def with_loop_watch(module: spirv.Module, entry_point: str, binding: int) -> spirv.Module:
    """A copy in which that function takes the word at `binding`."""
    with using_edition(LATEST):
        text = Source(_WATCH.format(binding=binding), "<loop watch>")
        (template,) = read_file(Reader(text)).walk(spirv.Module)
    copy = module.clone()
    (kernel,) = [function for function in copy.walk(spirv.Func) if function.sym_name == entry_point]
    for op in template.body.entry:
        Builder.before(kernel).add(op.clone())
    for leave in kernel.walk(spirv.Return):
        Builder.before(leave).add(spirv.FunctionCall(callee="__loop_watch"))
    if (vce := copy.vce_triple) and _EXTENSION not in vce.extensions:
        copy.vce_triple = spirv.Vce(vce.version, vce.capabilities, (*vce.extensions, _EXTENSION))
    return copy


def cut_short(launch: Op, loops: list[Op]) -> CompileError:
    error = launch.error(f"needs more than the {LAVAPIPE_BUDGET} loop iterations that lavapipe allows an invocation")
    for location in dict.fromkeys(loop.location for loop in loops if loop.location != launch.location):
        error.note(location, "this loop may be too long")
    return error
