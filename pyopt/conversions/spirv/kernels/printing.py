"""Lowers `gpu.printf` for OpenCL."""

from pyopt.conversions.spirv.memref.allocation import current_function, declared_globals
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import gpu, spirv
from pyopt.ir.attributes import UNIT, IntegerAttr, to_signed
from pyopt.ir.graph import Value
from pyopt.ir.types import i8, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.support.source import to_bytes

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def printf(op: gpu.Printf, rewriter: SpirvRewriter) -> Outcome:
    if not rewriter.types.is_opencl:
        return Refusal("Vulkan has no printf; write to a buffer, and print that on the host")
    characters = spirv.PointerType(i8, "UniformConstant")
    format = rewriter.value(spirv.Bitcast(_string(rewriter, op.format), result=characters))
    rewriter.add(spirv.CLPrintf(format, rewriter.converted_all(op.values), result=i32))
    return ()


def _string(rewriter: SpirvRewriter, text: str) -> Value:
    """The initializer of a global variable can only be made of specialization constants."""
    module, data = current_function(rewriter).block, to_bytes(text) + b"\0"
    names, array = rewriter.fresh_names(module), spirv.ArrayType(i8, len(data))
    name = names.like(f"printfMsg{sum(bool(op.initializer) for op in declared_globals(rewriter))}")
    parts, whole = [names.like(f"{name}_sc{at}") for at in range(len(data))], names.like(f"{name}_scc")
    type = spirv.PointerType(array, "UniformConstant")
    with rewriter.at(module, module.first):
        for part, byte in zip(parts, data, strict=True):
            rewriter.add(spirv.SpecConstant(sym_name=part, default_value=IntegerAttr(to_signed(byte, 8), i8)))
        rewriter.add(spirv.SpecConstantComposite(sym_name=whole, constituents=parts, composite_type=array))
        variable = rewriter.add(spirv.GlobalVariable(sym_name=name, pointer_type=type, initializer=whole))
        variable.set_attribute("Constant", UNIT)
    return rewriter.value(spirv.AddressOf(variable=name, result=type))
