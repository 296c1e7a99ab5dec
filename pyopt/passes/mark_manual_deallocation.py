"""Marks the functions that manage memory themselves, so that `--buffer-deallocation-pipeline` leaves them alone.

    func.func @row(%m: memref<4x4xf32>) -> memref<4xf32, strided<[1]>>

becomes

    func.func @row(%m: memref<4x4xf32>) -> memref<4xf32, strided<[1]>> attributes {pyopt.manual_deallocation}

Deallocation takes each buffer for that of a tensor: it would return a copy of this view, and refuse a `memref.dealloc`.
So run this before bufferization, while memrefs and tensors still differ. A function is marked if it

- allocates a memref on the heap, frees anything, or takes the buffer of a tensor;
- returns a memref, or gets one from a call;
- gets a tensor from a function without a body, or exchanges tensors with a marked one.
"""

from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.views import is_buffer
from pyopt.dialects import bufferization
from pyopt.dialects.bufferization.interface import is_tensor
from pyopt.ir.attributes import UNIT
from pyopt.ir.interfaces.calls import CallLike, ReturnLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import HeapAllocation
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.bufferization.ownership import MANUAL_FUNCTION


@define_pass(title="MarkManualDeallocation")
def mark_manual_deallocation(root: Op) -> None:
    graph = CallGraph(root)
    pending = [it for it in root.walk(FunctionLike) if any(_manages_memory(op, graph) for op in it.body.walk())]
    for function in pending:
        if MANUAL_FUNCTION not in function.attributes:
            function.set_attribute(MANUAL_FUNCTION, UNIT)
            calls = [call for call in graph.calls_to(function) if any(map(is_tensor, (*call.operands, *call.results)))]
            pending += filter(None, [call.enclosing(FunctionLike) for call in calls])


def _manages_memory(op: Op, graph: CallGraph) -> bool:
    if isinstance(op, ReturnLike):
        return any(map(is_buffer, op.operands))
    if isinstance(op, CallLike):
        is_known = (callee := graph.callee(op)) and callee.body.blocks
        return any(is_buffer(result) or (is_tensor(result) and not is_known) for result in op.results)
    if op.has(HeapAllocation) or isinstance(
        op, bufferization.ToBuffer | bufferization.DeallocTensor | bufferization.Dealloc
    ):
        return True
    return not op.regions and any(effect == "free" for effect, _ in op.effects() or ())
