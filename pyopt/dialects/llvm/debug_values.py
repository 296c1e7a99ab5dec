"""The debug information about data: types, variables, and where a variable's value is found."""

from typing import Self

from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.debug_info import DebugNode, DILabel, DwarfKind, QuotedFlags
from pyopt.dialects.llvm.metadata import NodeKind, NodesKind
from pyopt.dialects.llvm.types import LlvmValue, Pointer
from pyopt.ir.attributes import Attribute
from pyopt.ir.fields import attribute, operand
from pyopt.syntax.attributes.constraints import InstanceKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.reading.parser import Parser

_FLAGS = """
    Bit0 Bit1 FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete ObjectPointer
    Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance - IntroducedVirtual BitField
    NoReturn - TypePassByValue TypePassByReference EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed
"""
_Flags = QuotedFlags(
    {"Public": 3, "Protected": 2, "Private": 1}
    | {word: 1 << bit for bit, word in enumerate(_FLAGS.split()) if word != "-"}
    | {"MultipleInheritance": 1 << 16, "VirtualInheritance": 1 << 16},
    "|",
)


class DIExpression(DialectAttr, name="llvm.di_expression"):
    """A program of DWARF's stack machine: each step is an opcode and its arguments."""

    steps: tuple[tuple[str, tuple[int | str, ...]], ...] = ()

    @classmethod
    def read(cls, parser: Parser) -> Self:
        def read_argument() -> int | str:
            return parser.read_keyword() if parser.peek_keyword() else parser.read_integer()

        def read_step() -> tuple[str, tuple[int | str, ...]]:
            if not (opcode := parser.read_keyword("an opcode")).startswith("DW_OP_"):
                raise ValueError(f"expected an opcode that starts with DW_OP_, but got '{opcode}'")
            return opcode, tuple(parser.read_list("(", read_argument)) if parser.peek("(") else ()

        parser.expect("<")
        steps = parser.read_list("[", read_step) if parser.peek("[") else []
        parser.expect(">")
        return cls(tuple(steps))

    def spell_body(self) -> str:
        steps = [f"{opcode}({', '.join(map(str, given))})" if given else opcode for opcode, given in self.steps]
        return f"<[{', '.join(steps)}]>" if steps else "<>"


_Expression = InstanceKind(DIExpression, "#llvm.di_expression")


class DIDerivedType(DebugNode, name="llvm.di_derived_type"):
    """A pointer, member or other type that is made from one other."""

    tag: Attribute | None = None
    name: str | None = None
    baseType: Attribute | None = None
    sizeInBits: int = 0
    alignInBits: int = 0
    offsetInBits: int = 0
    dwarfAddressSpace: int | None = None
    extraData: Attribute | None = None

    kinds = {"tag": DwarfKind("DW_TAG_")}


class DICompositeType(DebugNode, name="llvm.di_composite_type"):
    """A struct, array or other type with elements. One with `isRecSelf` stands for the enclosing one of its `recId`."""

    recId: Attribute | None = None
    isRecSelf: bool = False
    tag: Attribute | None = None
    name: str | None = None
    file: Attribute | None = None
    line: int = 0
    scope: Attribute | None = None
    baseType: Attribute | None = None
    flags: frozenset[str] = frozenset()
    sizeInBits: int = 0
    alignInBits: int = 0
    dataLocation: Attribute | None = None
    rank: Attribute | None = None
    allocated: Attribute | None = None
    associated: Attribute | None = None
    elements: Attribute | None = None

    kinds = dict.fromkeys(("dataLocation", "rank", "allocated", "associated"), _Expression) | {
        "tag": DwarfKind("DW_TAG_"),
        "flags": _Flags,
        "elements": NodesKind(),
    }


class DIStringType(DebugNode, name="llvm.di_string_type"):
    """A string whose length may be known only at run time."""

    tag: Attribute | None = None
    name: str  # type: ignore[misc]
    sizeInBits: int = 0
    alignInBits: int = 0
    stringLength: Attribute | None = None
    stringLengthExp: Attribute | None = None
    stringLocationExp: Attribute | None = None
    encoding: Attribute | None = None

    kinds = {
        "tag": DwarfKind("DW_TAG_"),
        "stringLengthExp": _Expression,
        "stringLocationExp": _Expression,
        "encoding": DwarfKind("DW_ATE_"),
    }


class _InPlace(DebugNode):
    def alias(self) -> str | None:
        return None


class DISubrange(_InPlace, name="llvm.di_subrange"):
    """One dimension of an array."""

    count: Attribute | None = None
    lowerBound: Attribute | None = None
    upperBound: Attribute | None = None
    stride: Attribute | None = None


class DIGenericSubrange(_InPlace, name="llvm.di_generic_subrange"):
    """The dimensions of an array whose rank is known only at run time."""

    count: Attribute | None = None
    lowerBound: Attribute  # type: ignore[misc]
    upperBound: Attribute | None = None
    stride: Attribute  # type: ignore[misc]


class DIAnnotation(_InPlace, name="llvm.di_annotation"):
    """A key and a value that a front end attaches."""

    name: str
    value: str


class DILocalVariable(DebugNode, name="llvm.di_local_variable"):
    """A variable of a function or, with `arg`, one of its arguments."""

    scope: Attribute
    name: str | None = None
    file: Attribute | None = None
    line: int = 0
    arg: int = 0
    alignInBits: int = 0
    type: Attribute | None = None
    flags: frozenset[str] = frozenset()

    kinds = {"flags": _Flags}


class DIGlobalVariable(DebugNode, name="llvm.di_global_variable"):
    """A variable of a whole program."""

    scope: Attribute | None = None
    name: str | None = None
    linkageName: str | None = None
    file: Attribute  # type: ignore[misc]
    line: int  # type: ignore[misc]
    type: Attribute  # type: ignore[misc]
    isLocalToUnit: bool = False
    isDefined: bool = False
    alignInBits: int = 0


class DIGlobalVariableExpression(DebugNode, name="llvm.di_global_variable_expression"):
    """How a variable of the source lies in a global."""

    var: Attribute
    expr: Attribute | None = None

    kinds = {"expr": _Expression}


class DICommonBlock(DebugNode, name="llvm.di_common_block"):
    """Variables that Fortran's program units share."""

    scope: Attribute
    decl: Attribute | None = None
    name: str  # type: ignore[misc]
    file: Attribute | None = None
    line: int = 0


class _Binding(LlvmOp):
    variable = attribute(NodeKind(DILocalVariable), "varInfo")
    expression = attribute(_Expression, "locationExpr", default=DIExpression())
    syntax = "$variable (qualified($expression)^)? `=` $value `:` type($value) attr-dict"


class DebugDeclare(_Binding, name="llvm.intr.dbg.declare"):
    """Tells the debugger at which address a variable lives."""

    value = operand(Pointer)


class DebugValue(_Binding, name="llvm.intr.dbg.value"):
    """Tells the debugger which value a variable has from here on."""

    value = operand(LlvmValue)


class DebugLabel(LlvmOp, name="llvm.intr.dbg.label"):
    """Tells the debugger that a label of the source is here."""

    label = attribute(NodeKind(DILabel))
    syntax = "$label attr-dict"
