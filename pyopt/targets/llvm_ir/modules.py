"""Modules, with their functions and globals."""

from collections.abc import Callable, Sequence

from pyopt.dialects import builtin, gpu, llvm
from pyopt.ir.attributes import DenseArrayAttr, IntegerAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type
from pyopt.targets.blame import blaming
from pyopt.targets.llvm_ir.bodies import Body
from pyopt.targets.llvm_ir.constants import as_bytes, member_types, spell_aggregate, spell_bytes, spell_constant
from pyopt.targets.llvm_ir.instructions import alignment, convention, passing
from pyopt.targets.llvm_ir.spelling import Untranslatable, spell_type
from pyopt.targets.llvm_ir.writer import Writer

_WIDEST_NUMBER = 8  # bytes
_LAUNCH_BOUNDS = ("nvvm.maxntid", "nvvm.reqntid", "nvvm.cluster_dim", "nvvm.minctasm", "nvvm.maxnreg")


def device_modules(root: Op) -> Sequence[Op]:
    """The gpu.modules in a file, whose host code is not translated. Without any, the file's own module."""
    return root.walk(gpu.Module) or [root]


def translate(modules: Sequence[Op], rename: Callable[[str], str] = str) -> str:
    """One LLVM module with the symbols of all `modules`. `rename` gives the name that each is to have there."""
    writer = Writer(rename)
    if any(op.dialect == "nvvm" or "nvvm.kernel" in op.attributes for module in modules for op in module.walk()):
        writer.lines += ['target triple = "nvptx64-nvidia-cuda"', ""]
    for op in _symbols(modules):
        with blaming(op):
            if isinstance(op, llvm.Global):
                _write_global(op, writer)
            else:
                _write_function(op, writer)
        writer.lines.append("")
    return "\n".join([*writer.lines, *writer.intrinsics.values()]).strip() + "\n"


def _symbols(modules: Sequence[Op]) -> list[llvm.Func | llvm.Global]:
    """Modules may declare the same function, but share no other name."""
    symbols: dict[str, llvm.Func | llvm.Global] = {}
    for op in [op for module in modules for op in module.regions[0].entry]:
        if not isinstance(op, llvm.Func | llvm.Global):
            flag = "--convert-gpu-to-nvvm" if isinstance(op.parent_op, gpu.Module) else "--lower-to-llvm-pipeline"
            advice = "" if isinstance(op, builtin.Module) else f"; lower it first, as with pyopt {flag}"
            raise op.error(f"can't be translated to LLVM IR, which takes only llvm.func and llvm.mlir.global{advice}")
        first = symbols.setdefault(op.sym_name, op)
        if first is not op and not (_declared_type(op) and _declared_type(op) is _declared_type(first)):
            error = op.error("has the name of a symbol in another gpu.module, and all become one LLVM module")
            raise error.note(first.location, "the other symbol is here")
    return list(symbols.values())


def _declared_type(op: Op) -> llvm.FuncType | None:
    return op.llvm_type if isinstance(op, llvm.Func) and not op.body.blocks else None


def _write_global(op: llvm.Global, writer: Writer) -> None:
    type, bytes = spell_type(op.global_type), op.alignment
    value: str | None
    if op.value and (data := as_bytes(op.value, op.global_type)):
        type, value, bytes = f"[{len(data)} x i8]", spell_bytes(data), max(bytes or 1, _WIDEST_NUMBER)
    else:
        value = _first_value(op, writer)
    words = [op.linkage] if op.linkage != "external" or not value else []
    words += ["thread_local"] * op.is_thread_local
    words += [f"addrspace({op.addr_space})"] if op.addr_space else []
    words += ["constant" if op.is_constant else "global", type, *filter(None, [value])]
    writer.lines.append(f"{writer.symbol(op.sym_name)} = {' '.join(words)}{alignment(bytes)}")


def _first_value(op: llvm.Global, writer: Writer) -> str | None:
    """`None` if the global is defined elsewhere."""
    if op.value:
        return spell_constant(op.value, op.global_type)
    if not op.initializer.blocks:
        return None if op.linkage in ("external", "extern_weak") else "undef"
    return _computed(op.initializer.entry.terminator.operands[0], writer)


def _computed(value: Value, writer: Writer) -> str:
    """A value of a global's region, as a constant expression."""
    match op := value.owner:
        case llvm.Constant() | llvm.Placeholder() | llvm.AddressOf():
            return writer.name(value)
        case llvm.GetElementPtr(elem_type=Type() as element) if not op.dynamic_indices:
            base = f"{spell_type(op.base.type)} {_computed(op.base, writer)}"
            return f"getelementptr ({', '.join([spell_type(element), base, *[f'i32 {it}' for it in op.indices]])})"
        case llvm.InsertValue():
            members: dict[tuple[int, ...], str] = {}
            while isinstance(op, llvm.InsertValue):  # the last insertion comes first, and hides earlier ones
                if not any(op.position[: len(later)] == later for later in members):
                    members[tuple(op.position)] = _computed(op.value, writer)
                op = op.container.owner
            if isinstance(op, llvm.Placeholder):
                return _assembled(value.type, (), members, writer.name(op.result))
    raise Untranslatable("its region may only put constants and addresses into a struct or an array")


def _assembled(type: Type, position: tuple[int, ...], members: dict[tuple[int, ...], str], rest: str) -> str:
    is_split = any(len(at) > len(position) and at[: len(position)] == position for at in members)
    if not is_split:
        return members.get(position, rest)
    if position in members:
        raise Untranslatable("its region may not change a part of a member that it has inserted")
    types = member_types(type)
    return spell_aggregate(type, [_assembled(it, (*position, at), members, rest) for at, it in enumerate(types)])


def _write_function(op: llvm.Func, writer: Writer) -> None:
    words = [op.linkage] if op.linkage != "external" else []
    words += ["ptx_kernel"] if "nvvm.kernel" in op.attributes else convention(op)
    words += passing(op.res_attrs[0]) if op.res_attrs else []
    words += [spell_type(op.llvm_type.result), writer.symbol(op.sym_name)]
    head = f"{' '.join(words)}({', '.join(_parameters(op, writer))})"
    if not op.body.blocks:
        writer.lines.append(f"declare {head}")
        return
    writer.lines.append(" ".join(["define", head, *_function_attributes(op), "{"]))
    Body(op.body, writer).write()
    writer.lines.append("}")


def _parameters(op: llvm.Func, writer: Writer) -> list[str]:
    parameters = []
    for position, type in enumerate(op.llvm_type.inputs):
        words = [spell_type(type)]
        words += passing(op.arg_attrs[position]) if op.arg_attrs else []
        if op.arg_attrs and isinstance(type, llvm.PointerType):
            words += [word for word in ("noalias", "readonly") if f"llvm.{word}" in op.arg_attrs[position]]
        words += [writer.name(op.body.arguments[position])] if op.body.blocks else []
        parameters.append(" ".join(words))
    return parameters + ["..."] * op.llvm_type.is_variadic


def _function_attributes(op: llvm.Func) -> list[str]:
    words = ["convergent"] * op.convergent + ["noinline"] * op.no_inline + ["alwaysinline"] * op.always_inline
    for key in _LAUNCH_BOUNDS:
        match op.attributes.get(key):
            case DenseArrayAttr(values=numbers):
                words.append(f'"{key}"="{",".join(map(str, numbers))}"')
            case IntegerAttr(value=number):
                words.append(f'"{key}"="{number}"')
    return words
