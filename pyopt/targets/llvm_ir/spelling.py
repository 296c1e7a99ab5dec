"""How LLVM IR writes types. What it can't write is `Untranslatable`."""

from collections.abc import Iterable

from pyopt.dialects import llvm
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, IntegerType, Type, bf16, f16, f32, f64
from pyopt.targets.blame import Unwritable

_FLOATS: dict[Type, str] = {
    f16: "half",
    bf16: "bfloat",
    f32: "float",
    f64: "double",
    FloatType("f80"): "x86_fp80",
    FloatType("f128"): "fp128",
}


class Untranslatable(Unwritable):
    prefix = "can't be translated to LLVM IR: "


def spell_type(type: Type) -> str:
    match type:
        case IntegerType(width=width) if 0 < width < 1 << 23:
            return f"i{width}"
        case llvm.VoidType():
            return "void"
        case llvm.PointerType(space=space):
            return f"ptr addrspace({space})" if space else "ptr"
        case VectorType():
            return f"<{'vscale x ' * type.is_scalable}{type.element_count} x {spell_type(type.element)}>"
        case llvm.ArrayType():
            return f"[{type.size} x {spell_type(type.element)}]"
        case llvm.StructType(members=tuple(members)):
            body = f"{{ {spell_types(members)} }}"
            return f"<{body}>" if type.packed else body
        case llvm.FuncType():
            inputs = [*map(spell_type, type.inputs), *["..."] * type.is_variadic]
            return f"{spell_type(type.result)} ({', '.join(inputs)})"
    if type not in _FLOATS:
        raise Untranslatable(f"the type '{type}' is not supported")
    return _FLOATS[type]


def spell_types(types: Iterable[Type]) -> str:
    return ", ".join(map(spell_type, types))


def overload_suffix(type: Type) -> str:
    """What tells an intrinsic for one type from the same one for another."""
    match type:
        case VectorType():
            return f"{'nx' * type.is_scalable}v{type.element_count}{overload_suffix(type.element)}"
        case llvm.PointerType():
            return f"p{type.space}"
    return type.text
