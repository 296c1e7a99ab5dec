"""The instruction for each op that isn't a branch. Most have the op's own name."""

from pyopt.dialects import llvm
from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr, IntegerAttr, TypeAttr, quote
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import find_symbol
from pyopt.ir.types import Type, i1, i32
from pyopt.targets.llvm_ir.intrinsic_calls import intrinsic_call
from pyopt.targets.llvm_ir.nvvm_calls import nvvm_call
from pyopt.targets.llvm_ir.spelling import Untranslatable, spell_type
from pyopt.targets.llvm_ir.writer import Writer

NOT_LOWERED = "it is not of the llvm or nvvm dialect; --explain says why a lowering left it"

_Atomic = llvm.Access | llvm.AtomicRmw
_RENAMED_CONVENTIONS = {
    "cc_10": "cc10",
    "cc_11": "cc11",
    "aarch64_vectorcallcc": "aarch64_vector_pcs",
    "aarch64_sve_vectorcallcc": "aarch64_sve_vector_pcs",
}


def instruction(op: Op, writer: Writer) -> str:
    if op.dialect == "nvvm":
        return nvvm_call(op, writer)
    opcode = " ".join([op.name.removeprefix("llvm."), *_flags(op)])
    match op:
        case llvm.IntegerBinary() | llvm.FloatBinary():
            return f"{opcode} {writer.typed(op.lhs)}, {writer.name(op.rhs)}"
        case llvm.ICmp() | llvm.FCmp():
            return f"{opcode} {op.predicate.removeprefix('_')} {writer.typed(op.lhs)}, {writer.name(op.rhs)}"
        case llvm.FNeg() | llvm.Select() | llvm.Freeze() | llvm.ExtractElement() | llvm.InsertElement():
            return f"{opcode} {writer.typed(*op.operands)}"
        case llvm.FPToSI() | llvm.FPToUI() if op.result.type.scalar is i1:
            # LLVM's back end for PTX gets the direct conversion wrong: it makes 0.0 true.
            wide = spell_type(op.result.type.with_element(i32))
            integer = writer.temporary(f"{opcode} {writer.typed(op.source)} to {wide}")
            return f"trunc {wide} {integer} to {spell_type(op.result.type)}"
        case llvm.Cast():
            return f"{opcode} {writer.typed(op.source)} to {spell_type(op.result.type)}"
        case llvm.MemberOp():
            return f"{opcode} {writer.typed(*op.operands)}, {', '.join(map(str, op.position))}"
        case llvm.ShuffleVector() if op.result.type.is_scalable and not any(op.mask):
            return f"{opcode} {writer.typed(*op.operands)}, <vscale x {len(op.mask)} x i32> zeroinitializer"
        case llvm.ShuffleVector() if not op.result.type.is_scalable:
            lanes = ", ".join([f"i32 {'poison' if lane < 0 else lane}" for lane in op.mask])
            return f"{opcode} {writer.typed(*op.operands)}, <{len(op.mask)} x i32> <{lanes}>"
        case llvm.Call():
            return _call(op, writer)
        case llvm.Return():
            return f"ret {writer.typed(*op.operands) or 'void'}"
        case llvm.Unreachable():
            return opcode
        case llvm.InlineAsm():
            words = ["sideeffect"] * op.has_side_effects + ["inteldialect"] * (op.asm_dialect == "intel")
            text = (
                f"{' '.join(['asm', *words])} {quote(op.text)}, {quote(op.constraints)}({writer.typed(*op.operands)})"
            )
            return f"call {spell_type(op.result.type) if op.results else 'void'} {text}"
    call = intrinsic_call(op, writer)
    return " ".join(["call", *_flags(op), call]) if call else _memory_instruction(op, opcode, writer)


def _flags(op: Op) -> list[str]:
    """The words between an opcode and its operands."""
    match op:
        case llvm.Wrapping() | llvm.Trunc():
            return sorted(op.overflow)
        case llvm.Discarding():
            return ["exact"] * op.exact
        case llvm.Or():
            return ["disjoint"] * op.disjoint
        case llvm.UnsignedCast():
            return ["nneg"] * op.non_negative
        case llvm.GetElementPtr():
            return sorted(op.no_wrap)
        case llvm.Access():
            return ["atomic"] * (op.ordering != "not_atomic") + ["volatile"] * op.is_volatile
        case llvm.AtomicRmw():
            return [*["volatile"] * op.is_volatile, op.bin_op.removeprefix("_")]
        case llvm.CmpXchg():
            return ["weak"] * op.weak + ["volatile"] * op.is_volatile
        case llvm.FCmp():
            return sorted(op.fastmath)
        case llvm.FastMathOp() if op.results and llvm.Floats.accepts(op.result.type):
            return sorted(op.fastmath)
    return []


def _call(op: llvm.Call, writer: Writer) -> str:
    if op.callee is None:
        callee, arguments = writer.name(op.operands[0]), op.operands[1:]
    else:
        callee, arguments = writer.symbol(op.callee), op.operands
    type = op.var_callee_type or (op.result.type if op.results else llvm.VoidType())
    words = ["call", *_flags(op), *convention(op), spell_type(type)]
    function = find_symbol(op, op.callee) if op.callee else None
    attributes = op.arg_attrs or (function.arg_attrs if isinstance(function, llvm.Func) else None) or ()
    passed = [
        " ".join(
            [
                spell_type(value.type),
                *passing(attributes[at] if at < len(attributes) else NO_ATTRIBUTES),
                writer.name(value),
            ]
        )
        for at, value in enumerate(arguments)
    ]
    return f"{' '.join(words)} {callee}({', '.join(passed)})"


def passing(attributes: DictAttr) -> list[str]:
    """The attributes of an argument or a result that change how it is passed. Caller and callee must agree on them."""
    words = [word for word in ("signext", "zeroext", "inreg") if f"llvm.{word}" in attributes]
    for word in ("byval", "sret"):
        if isinstance(pointee := attributes.get(f"llvm.{word}"), TypeAttr):
            words.append(f"{word}({spell_type(pointee.value)})")
    if isinstance(bytes := attributes.get("llvm.align"), IntegerAttr):
        words.append(alignment(bytes.value).removeprefix(", "))
    return words


def convention(op: llvm.Call | llvm.Func) -> list[str]:
    """The word for a calling convention, unless that is C's."""
    if op.convention == "ccc":
        return []
    if op.convention.startswith(("ptx_", "spir_", "amdgpu_")):
        return [op.convention.removesuffix("cc")]
    return [_RENAMED_CONVENTIONS.get(op.convention, op.convention)]


def _memory_instruction(op: Op, opcode: str, writer: Writer) -> str:
    match op:
        case llvm.Alloca():
            element, space = _element(op.elem_type, op.result), op.result.type.space
            tail = f", addrspace({space})" if space else ""
            return f"{opcode} {element}, {writer.typed(op.count)}{alignment(op.alignment)}{tail}"
        case llvm.GetElementPtr():
            indices = [f"i32 {index}" if isinstance(index, int) else writer.typed(index) for index in op.indices]
            return f"{opcode} {', '.join([_element(op.elem_type, op.base), writer.typed(op.base), *indices])}"
        case llvm.Load():
            return f"{opcode} {spell_type(op.result.type)}, {writer.typed(op.address)}{_access_details(op)}"
        case llvm.Store() | llvm.AtomicRmw():
            return f"{opcode} {writer.typed(*op.operands)}{_access_details(op)}"
        case llvm.CmpXchg():
            orderings = f"{_scope(op)} {op.success_ordering} {op.failure_ordering}"
            return f"{opcode} {writer.typed(*op.operands)}{orderings}{alignment(op.alignment)}"
        case llvm.Fence():
            return f"{opcode}{_scope(op)} {op.ordering}"
    if op.dialect == "llvm":
        raise Untranslatable("pyopt reads it, but has no translation for it")
    raise Untranslatable(NOT_LOWERED)


def _element(stated: Type | None, pointer: Value) -> str:
    """Older text has the element in the pointer's type."""
    assert isinstance(pointer.type.scalar, llvm.PointerType)
    element = stated or pointer.type.scalar.pointee
    assert element
    return spell_type(element)


def _access_details(op: _Atomic) -> str:
    if op.ordering == "not_atomic":
        return alignment(op.alignment)
    return f"{_scope(op)} {op.ordering}{alignment(op.alignment)}"


def _scope(op: _Atomic | llvm.CmpXchg | llvm.Fence) -> str:
    return f" syncscope({quote(op.syncscope)})" if op.syncscope else ""


def alignment(bytes: int | None) -> str:
    if bytes and (bytes < 0 or bytes.bit_count() != 1):
        raise Untranslatable("an alignment must be a power of two")
    return f", align {bytes}" if bytes else ""
