"""Kernels, and the functions that they call."""

from pyopt.conversions.spirv.abi import ARGUMENT_ABI, ENTRY_POINT_ABI, stated_abi
from pyopt.conversions.spirv.arith.casts import resized
from pyopt.conversions.spirv.kernels.types import KernelRewriter, KernelTypes
from pyopt.conversions.spirv.memref.allocation import declare_buffer
from pyopt.conversions.spirv.scf import passed_types
from pyopt.conversions.spirv.terms import Term
from pyopt.conversions.spirv.types import SpirvRewriter, storage_class_of
from pyopt.dialects import func, gpu, spirv
from pyopt.ir.attributes import Attribute, DictAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import FunctionType, Type, i1, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def function(op: gpu.Func | func.Func, rewriter: KernelRewriter) -> Outcome:
    if len(op.body.blocks) != 1 or len(op.signature.results) > 1:
        raise Refused("a function must have one block, and at most one result")
    parameters = op.body.arguments[: len(op.signature.inputs)]
    is_kernel = isinstance(op, gpu.Func) and op.is_kernel
    if is_kernel:
        inputs = [_kernel_input(rewriter, parameter.type) for parameter in parameters]
    else:
        inputs = passed_types(rewriter, op.signature.inputs)
    entry, signature = Block(inputs), FunctionType(tuple(inputs), tuple(passed_types(rewriter, op.signature.results)))
    lowered = rewriter.add(spirv.Func(sym_name=op.sym_name, function_type=signature, body=Region(entry)))
    if isinstance(op, gpu.Func) and is_kernel:
        _record_abi(op, lowered, rewriter.types)
    rewriter.move_to(entry)
    arguments = [_received(rewriter, new, old.type) for new, old in zip(entry.arguments, parameters, strict=True)]
    buffers = [declare_buffer(rewriter, attribution) for attribution in op.body.arguments[len(parameters) :]]
    rewriter.inline(op.body.entry, [*arguments, *buffers])
    return ()


def _kernel_input(rewriter: SpirvRewriter, type: Type) -> Type:
    """A boolean has no layout in memory, so the host passes 0 or 1."""
    in_global_memory = not isinstance(type, MemRefType) or storage_class_of(type) == "StorageBuffer"
    if rewriter.types.exact and not rewriter.types.is_opencl and (isinstance(type, VectorType) or not in_global_memory):
        raise Refused(f"a kernel takes scalars and buffers in global memory, but not '{type}'")
    return i32 if type is i1 else rewriter.types.convert(type)


def _received(rewriter: SpirvRewriter, argument: Value, declared: Type) -> Value:
    return resized(Term(rewriter, argument), i1, signed=False).value if declared is i1 else argument


def _record_abi(kernel: gpu.Func, lowered: spirv.Func, types: KernelTypes) -> None:
    """OpenCL's host chooses the workgroup size, and passes arguments as they are."""
    abi = stated_abi(kernel)
    size = abi.workgroup_size or kernel.known_block_size
    if (len(size) != 3 or min(size) < 1) if size else types.exact and not types.is_opencl:
        raise Refused(f"it needs a workgroup size of three positive numbers, in known_block_size or {ENTRY_POINT_ABI}")
    if kernel.known_block_size not in (None, size):
        raise Refused(f"known_block_size and {ENTRY_POINT_ABI} give different workgroup sizes")
    lowered.set_attribute(ENTRY_POINT_ABI, abi.replace(workgroup_size=size and tuple(size)))
    if not types.is_opencl:
        places = [_place(kernel, argument, types) for argument in lowered.body.arguments]
        lowered.arg_attrs = tuple(DictAttr.of({ARGUMENT_ABI: place}) for place in places) or None


def _place(kernel: gpu.Func, argument: Value, types: KernelTypes) -> Attribute:
    """What the kernel states for the argument, or else the binding in set 0 that is its position."""
    if kernel.arg_attrs and (stated := kernel.arg_attrs[argument.index].get(ARGUMENT_ABI)):
        return stated
    scalars = "PushConstant" if types.push_constants else "StorageBuffer"
    return spirv.InterfaceVarAbi(0, argument.index, None if isinstance(argument.type, spirv.PointerType) else scalars)


@lowering
def call(op: func.Call, rewriter: SpirvRewriter) -> Outcome:
    passed_types(rewriter, op.operand_types)  # refuses buffers
    results = passed_types(rewriter, op.result_types)
    if len(results) > 1:
        raise Refused("a function may have at most one result")
    return spirv.FunctionCall(rewriter.converted_all(op.operands), callee=op.callee, output=next(iter(results), None))
