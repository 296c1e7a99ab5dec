"""Each op of the nvvm dialect is a call of an intrinsic."""

from pyopt.dialects import llvm, nvvm
from pyopt.ir.operation import Op
from pyopt.ir.types import i32
from pyopt.targets.llvm_ir.spelling import Untranslatable, overload_suffix, spell_type
from pyopt.targets.llvm_ir.writer import Writer


def nvvm_call(op: Op, writer: Writer) -> str:
    match op:
        case nvvm.ReadRegister():
            return _read_register(op, writer)
        case nvvm.Barrier0():
            return f"call {writer.intrinsic('llvm.nvvm.barrier0', 'void', [])}"
        case nvvm.ShflSync():
            name = f"llvm.nvvm.shfl.sync.{op.kind}.{op.value.type.text}{'p' * op.with_flag}"
            return f"call {writer.intrinsic(name, spell_type(op.result.type), op.operands)}"
        case nvvm.ReduxSync() if op.value.type is i32:
            return f"call {writer.intrinsic(f'llvm.nvvm.redux.sync.{op.kind}', 'i32', op.operands)}"
    name = _wmma_intrinsic(op)
    type = op.result.type if op.results else llvm.VoidType()
    match type:
        case llvm.StructType(members=(register,)):  # the intrinsic gives a single register bare
            bare = writer.temporary(f"call {writer.intrinsic(name, spell_type(register), op.operands)}")
            return f"insertvalue {spell_type(type)} poison, {spell_type(register)} {bare}, 0"
    return f"call {writer.intrinsic(name, spell_type(type), op.operands)}"


def _read_register(op: nvvm.ReadRegister, writer: Writer) -> str:
    if op.result.type is not i32:
        raise Untranslatable("a special register has the type i32")
    bounds = ""
    if op.range and op.range.type is i32 and op.range.lower != op.range.upper:
        bounds = f"range(i32 {op.range.lower}, {op.range.upper}) "
    return f"call {bounds}{writer.intrinsic(f'llvm.{op.name}', 'i32', [])}"


def wmma_variant(op: Op) -> nvvm.Variant | None:
    """A multiplication that the op can be part of."""
    match op:
        case nvvm.WmmaLoad():
            return op.variant(**{op.frag: op.eltype})
        case nvvm.WmmaStore():
            return op.variant(c=op.eltype)
        case nvvm.WmmaMma():
            return op.variant(a=op.factor, c=op.accumulator)
        case nvvm.FixedLoad() | nvvm.FixedStore() | nvvm.FixedMma():
            return op.variant
    return None


def _wmma_intrinsic(op: Op) -> str:
    """The ops of 2021 have no layout: theirs is `row`."""
    variant = wmma_variant(op)
    if not variant:
        raise Untranslatable("pyopt knows no intrinsic for it")
    stem = "llvm.nvvm.wmma.m{}n{}k{}".format(*variant.geometry)
    if isinstance(op, nvvm.WmmaMma | nvvm.FixedMma):
        layouts = f"{op.layout_a}.{op.layout_b}" if isinstance(op, nvvm.WmmaMma) else "row.row"
        types = f"{variant.accumulator}.{variant.accumulator}" if variant.factor == "f16" else variant.factor
        return f"{stem}.mma.{layouts}.{types}"
    layout = op.layout if isinstance(op, nvvm.WmmaLoad | nvvm.WmmaStore) else "row"
    pointer = overload_suffix(op.operands[0].type)
    if isinstance(op, nvvm.WmmaLoad | nvvm.FixedLoad):
        return f"{stem}.load.{op.frag}.{layout}.stride.{variant.element_of(op.frag)}.{pointer}"
    return f"{stem}.store.d.{layout}.stride.{variant.accumulator}.{pointer}"
