"""Marks the memory that a program manages itself, so that `--buffer-deallocation-pipeline` frees only tensors.

    %own = memref.alloc() : memref<4xf32>

becomes

    %own = memref.alloc() {bufferization.manual_deallocation} : memref<4xf32>

Deallocation takes each buffer for that of a tensor: it would return a copy of a view, and refuse a `memref.dealloc`.
So run this before bufferization, while memrefs and tensors still differ. The mark goes on the ops that allocate or free
a memref. A function that returns memrefs gets `pyopt.manual_results`.

A function gets `pyopt.manual_deallocation`, and is left alone, if it takes charge of tensors' buffers:

- It frees a tensor, takes a tensor's buffer, or returns both tensors and memrefs.
- It gets a tensor from a function without a body, or a memref from an unknown one.
- It exchanges tensors with such a function.
"""

from pyopt.analysis.call_graph import CallGraph
from pyopt.analysis.views import is_buffer
from pyopt.dialects import bufferization, memref
from pyopt.dialects.bufferization.interface import is_tensor
from pyopt.ir.attributes import UNIT
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType
from pyopt.ir.traits import HeapAllocation
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.ownership import MANUAL, MANUAL_FUNCTION, MANUAL_RESULTS


@define_pass(title="MarkManualDeallocation")
def mark_manual_deallocation(root: Op) -> None:
    graph = CallGraph(root)
    functions = root.walk(FunctionLike)
    _leave_alone([function for function in functions if _takes_charge(function, graph)], graph)
    for function in functions:
        if _returns(function, MemRefType, UnrankedMemRefType):
            Rewriter().set_attribute(function, MANUAL_RESULTS, UNIT)
        for op in () if MANUAL_FUNCTION in function.attributes else function.body.walk():
            if isinstance(op, memref.Dealloc) or (op.has(HeapAllocation) and is_buffer(op.result)):
                Rewriter().set_attribute(op, MANUAL, UNIT)


def _leave_alone(pending: list[FunctionLike], graph: CallGraph) -> None:
    for function in pending:
        if MANUAL_FUNCTION not in function.attributes:
            Rewriter().set_attribute(function, MANUAL_FUNCTION, UNIT)
            calls = [call for call in graph.calls_to(function) if any(map(is_tensor, (*call.operands, *call.results)))]
            pending += filter(None, [call.enclosing(FunctionLike) for call in calls])


def _takes_charge(function: FunctionLike, graph: CallGraph) -> bool:
    if _returns(function, TensorType, UnrankedTensorType) and _returns(function, MemRefType, UnrankedMemRefType):
        return True
    for op in function.body.walk():
        if isinstance(op, bufferization.ToBuffer | bufferization.DeallocTensor | bufferization.Dealloc):
            return True
        if isinstance(op, CallLike):
            callee = graph.callee(op)
            has_body = callee and callee.body.blocks
            if any((is_buffer(it) and not callee) or (is_tensor(it) and not has_body) for it in op.results):
                return True
    return False


def _returns(function: FunctionLike, *kinds: type) -> bool:
    return any(isinstance(type, kinds) for type in function.signature.results)
