"""The dialect's own encoding of debug information and loop hints in bytecode. All else goes as text.

A node is its code and then its parameters, in the order of their declaration.
"""

from typing import Any, TypeVar

from pyopt.dialects.llvm import debug_info, debug_values, dwarf
from pyopt.dialects.llvm.attributes import BitFlags
from pyopt.dialects.llvm.debug_info import DwarfKind
from pyopt.dialects.llvm.debug_values import DIExpression
from pyopt.dialects.llvm.loop_hints import LoopAnnotation
from pyopt.dialects.llvm.metadata import Node, NodesKind
from pyopt.ir.attributes import ArrayAttr, Attribute, IntegerAttr, StringAttr, to_signed
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import BoolKind, I64Kind, StringKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.bytecode.encoding import WORD, Unsupported, pick
from pyopt.syntax.bytecode.entry_reader import FieldDecoder
from pyopt.syntax.bytecode.entry_writer import FieldEncoder

A = TypeVar("A", bound=Attribute)


class _Step(DialectAttr):
    """One step of an expression, which has an entry of its own."""

    full_name = "llvm.di_expression_elem"

    opcode: str
    arguments: tuple[int | str, ...]


_BY_CODE: list[type[DialectAttr]] = [
    debug_info.DIBasicType,
    debug_info.DICompileUnit,
    debug_values.DICompositeType,
    debug_values.DIDerivedType,
    _Step,
    DIExpression,
    debug_info.DIFile,
    debug_values.DIGlobalVariable,
    debug_values.DIGlobalVariableExpression,
    debug_info.DIImportedEntity,
    debug_info.DILabel,
    debug_info.DILexicalBlock,
    debug_info.DILexicalBlockFile,
    debug_values.DILocalVariable,
    debug_info.DINamespace,
    debug_info.DISubprogram,
    debug_values.DISubrange,
    debug_info.DISubroutineType,
    LoopAnnotation,
]
_LEFT_OUT = "splitDebugFilename"  # the encoding has no place for it


def _keys(node: type[Node]) -> list[str]:
    keys: tuple[str, ...] = node.__match_args__
    return [key for key in keys if key != _LEFT_OUT]


def read_attribute(fields: FieldDecoder) -> Attribute:
    kind = pick(_BY_CODE, fields.number(), "kind of LLVM attribute")
    if issubclass(kind, Node):
        return kind(**{key: _read_parameter(kind, key, fields) for key in _keys(kind)})
    if kind is _Step:
        return _read_step(fields)
    return DIExpression(tuple([(step.opcode, step.arguments) for step in _read_list(fields, _Step)]))


def _read_list(fields: FieldDecoder, kind: type[A]) -> tuple[A, ...]:
    """The list and each of its items start with a flag that says whether they are there."""
    items = fields.many(fields.optional_attribute) if fields.byte() else ()
    if len(fitting := tuple([it for it in items if isinstance(it, kind)])) < len(items):
        raise ValueError("a list in an LLVM attribute has a gap, or an item of another kind")
    return fitting


def _read_step(fields: FieldDecoder) -> _Step:
    opcode = _dwarf_name("DW_OP_", fields.number())
    numbers = fields.many(fields.number) if fields.byte() else ()
    if opcode == "DW_OP_LLVM_convert" and len(numbers) == 2:
        return _Step(opcode, (numbers[0], _dwarf_name("DW_ATE_", numbers[1])))
    return _Step(opcode, tuple([to_signed(number, 64) for number in numbers]))


def _dwarf_name(prefix: str, number: int) -> str:
    if (prefix, number) not in dwarf.NAMES:
        raise Unsupported(f"pyopt has no name for the constant {number:#x} among DWARF's {prefix}*")
    return dwarf.NAMES[prefix, number]


def _read_parameter(node: type[Node], key: str, fields: FieldDecoder) -> Any:
    kind, is_required = node.kind_of(key), not hasattr(node, key)
    value: Attribute | None
    if kind is BoolKind:
        return bool(fields.byte())
    if kind is I64Kind:
        number, is_present = fields.flagged() if getattr(node, key, 0) is None else (fields.number(), True)
        return to_signed(number, 64) if is_present else None
    if isinstance(kind, DwarfKind):
        return StringAttr(_dwarf_name(kind.prefix, number)) if (number := fields.number()) or is_required else None
    if isinstance(kind, NodesKind):
        return ArrayAttr(items) if (items := _read_list(fields, Attribute)) else None
    if isinstance(kind, IntegerEnum | BitFlags):
        value = IntegerAttr(fields.number(), kind.type if isinstance(kind, IntegerEnum) else i32)
    elif is_required:
        value = StringAttr(fields.string()) if kind is StringKind else fields.attribute()
    else:
        value = fields.optional_attribute()
    if value and not kind.accepts(value):
        raise ValueError(f"the parameter '{key}' of #{node.full_name} must be {kind.summary}")
    return kind.decode(value) if value else None


def write_attribute(attribute: DialectAttr, fields: FieldEncoder) -> None:
    """Writes nothing for one that must go as text."""
    if type(attribute) not in _BY_CODE or not _fits_encoding(attribute):
        return
    fields.number(_BY_CODE.index(type(attribute)))
    match attribute:
        case Node():
            for key in _keys(type(attribute)):
                _write_parameter(type(attribute), key, getattr(attribute, key), fields)
        case DIExpression(steps):
            _write_list([_Step(*step) for step in steps], fields)
        case _Step(opcode, arguments):
            fields.number(dwarf.NUMBERS[opcode])
            fields.byte(bool(arguments))
            if arguments:
                fields.many(
                    [dwarf.NUMBERS[it] if isinstance(it, str) else it & WORD for it in arguments], fields.number
                )


def _fits_encoding(attribute: DialectAttr) -> bool:
    names: list[object] = []
    if isinstance(attribute, DIExpression):
        names = [word for opcode, arguments in attribute.steps for word in (opcode, *arguments)]
    elif isinstance(attribute, Node):
        stated = attribute.stated()
        names = [value.value for key, value in stated.items() if isinstance(attribute.kind_of(key), DwarfKind)]
        if _LEFT_OUT in stated:
            return False
    return all(name in dwarf.NUMBERS for name in names if isinstance(name, str))


def _write_parameter(node: type[Node], key: str, value: Any, fields: FieldEncoder) -> None:
    kind, is_required = node.kind_of(key), not hasattr(node, key)
    if kind is BoolKind:
        fields.byte(value)
    elif kind is I64Kind and getattr(node, key, 0) is None:
        fields.flagged((value or 0) & WORD >> 1, value is not None)
    elif kind is I64Kind:
        fields.number(value & WORD)
    elif isinstance(kind, DwarfKind):
        fields.number(dwarf.NUMBERS[value.value] if value else 0)
    elif isinstance(kind, NodesKind):
        _write_list(value.items if value else [], fields)
    elif isinstance(kind, IntegerEnum | BitFlags):
        number = kind.encode(value)
        assert isinstance(number, IntegerAttr)
        fields.number(number.unsigned)
    elif is_required and kind is StringKind:
        fields.string(value)
    elif is_required:
        fields.refer(value)
    else:
        fields.optional_attribute(None if value is None else kind.encode(value))


def _write_list(items: list[Attribute], fields: FieldEncoder) -> None:
    fields.byte(bool(items))
    if items:
        fields.many(items, fields.optional_attribute)
