"""The debug information that compilers attach for line tables: files, functions and scopes."""

from typing import Any, Self, get_args

from pyopt.dialects.llvm.attributes import BitFlags
from pyopt.dialects.llvm.metadata import Node, NodeKind, NodesKind
from pyopt.ir.attributes import Attribute, IntegerAttr, StringAttr, quote, spell_key
from pyopt.ir.fields import AttrConstraint
from pyopt.syntax.attributes.constraints import BoolKind, I64Kind, StringKind
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.reading.parser import Parser


class DwarfKind(AttrConstraint[Attribute]):
    """One of DWARF's constants, kept by name."""

    def __init__(self, prefix: str) -> None:
        self.prefix, self.summary = prefix, f"a name that starts with {prefix}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, StringAttr) and attribute.value.startswith(self.prefix)

    def read(self, parser: Parser) -> Attribute:
        return StringAttr(parser.read_keyword(self.summary))

    def spell(self, attribute: StringAttr) -> str:
        return attribute.value


class QuotedFlags(BitFlags):
    """`Definition`, or several as `"Definition|Optimized"`."""

    def read(self, parser: Parser) -> Attribute:
        words = frozenset(word.strip() for word in parser.read_key().split("|"))
        if unknown := words - self.bits.keys():
            raise ValueError(f"expected flags among {', '.join(self.bits)}, but got '{min(unknown)}'")
        return self.encode(words)

    def spell(self, attribute: IntegerAttr) -> str:
        return spell_key(super().spell(attribute))


class DebugNode(Node):
    """A parameter's annotation says how it is written, unless `kinds` does: a number, a string, a truth or a node."""

    @classmethod
    def kind_of(cls, key: str) -> AttrConstraint[Any]:
        plain: dict[object, AttrConstraint[Any]] = {int: I64Kind, str: StringKind, bool: BoolKind}
        annotation = cls.__annotations__[key]
        return cls.kinds.get(key) or plain.get((*get_args(annotation), annotation)[0]) or super().kind_of(key)


class DIFile(DebugNode, name="llvm.di_file"):
    """A source file."""

    name: str
    directory: str

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        name = parser.read_string()
        parser.expect("in")
        directory = parser.read_string()
        parser.expect(">")
        return cls(name, directory)

    def spell_body(self) -> str:
        return f"<{quote(self.name)} in {quote(self.directory)}>"


class DICompileUnit(DebugNode, name="llvm.di_compile_unit"):
    """One run of a compiler."""

    id: Attribute
    sourceLanguage: Attribute
    file: Attribute
    producer: str | None = None
    isOptimized: bool  # type: ignore[misc]
    emissionKind: str  # type: ignore[misc]
    nameTableKind: str = "Default"
    splitDebugFilename: str | None = None

    kinds = {
        "sourceLanguage": DwarfKind("DW_LANG_"),
        "file": NodeKind(DIFile),
        "emissionKind": IntegerEnum("None Full LineTablesOnly DebugDirectivesOnly"),
        "nameTableKind": IntegerEnum("Default GNU None Apple"),
    }


class DINullType(DebugNode, name="llvm.di_null_type"):
    """The result type of a function without one."""

    @classmethod
    def read(cls, parser: Parser) -> Self:
        return cls()

    def spell_body(self) -> str:
        return ""


class DIBasicType(DebugNode, name="llvm.di_basic_type"):
    """A type without parts."""

    tag: Attribute | None = None
    name: str  # type: ignore[misc]
    sizeInBits: int = 0
    encoding: Attribute | None = None

    kinds = {"tag": DwarfKind("DW_TAG_"), "encoding": DwarfKind("DW_ATE_")}


class DISubroutineType(DebugNode, name="llvm.di_subroutine_type"):
    """A function's result type, then those of its arguments."""

    callingConvention: Attribute | None = None
    types: Attribute | None = None

    kinds = {"callingConvention": DwarfKind("DW_CC_"), "types": NodesKind()}


_SubprogramFlags = QuotedFlags(
    {"Virtual": 1, "PureVirtual": 2, "LocalToUnit": 4, "Definition": 8, "Optimized": 16, "Pure": 32}
    | {"Elemental": 64, "Recursive": 128, "MainSubprogram": 256, "Deleted": 512, "ObjCDirect": 2048},
    "|",
)


class DISubprogram(DebugNode, name="llvm.di_subprogram"):
    """A function of the source."""

    recId: Attribute | None = None
    isRecSelf: bool = False
    id: Attribute | None = None
    compileUnit: Attribute | None = None
    scope: Attribute | None = None
    name: str | None = None
    linkageName: str | None = None
    file: Attribute | None = None
    line: int = 0
    scopeLine: int = 0
    subprogramFlags: frozenset[str] = frozenset()
    type: Attribute | None = None
    retainedNodes: Attribute | None = None
    annotations: Attribute | None = None

    kinds = {
        "compileUnit": NodeKind(DICompileUnit),
        "file": NodeKind(DIFile),
        "subprogramFlags": _SubprogramFlags,
        "type": NodeKind(DISubroutineType),
        "retainedNodes": NodesKind(),
        "annotations": NodesKind(),
    }


class DILexicalBlock(DebugNode, name="llvm.di_lexical_block"):
    """A scope within a function."""

    scope: Attribute
    file: Attribute | None = None
    line: int = 0
    column: int = 0

    kinds = {
        "file": NodeKind(DIFile),
    }


class DILexicalBlockFile(DebugNode, name="llvm.di_lexical_block_file"):
    """A part of a scope that comes from another file."""

    scope: Attribute
    file: Attribute | None = None
    discriminator: int  # type: ignore[misc]

    kinds = {
        "file": NodeKind(DIFile),
    }


class DINamespace(DebugNode, name="llvm.di_namespace"):
    """A named or anonymous scope outside functions."""

    name: str | None = None
    scope: Attribute | None = None
    exportSymbols: bool  # type: ignore[misc]


class DIModule(DebugNode, name="llvm.di_module"):
    """A module of the source language."""

    file: Attribute | None = None
    scope: Attribute | None = None
    name: str | None = None
    configMacros: str | None = None
    includePath: str | None = None
    apinotes: str | None = None
    line: int = 0
    isDecl: bool = False


class DIImportedEntity(DebugNode, name="llvm.di_imported_entity"):
    """Something that a scope takes over from another."""

    tag: Attribute | None = None
    scope: Attribute  # type: ignore[misc]
    entity: Attribute  # type: ignore[misc]
    file: Attribute | None = None
    line: int = 0
    name: str | None = None
    elements: Attribute | None = None

    kinds = {"tag": DwarfKind("DW_TAG_"), "elements": NodesKind()}


class DILabel(DebugNode, name="llvm.di_label"):
    """A label of the source."""

    scope: Attribute
    name: str | None = None
    file: Attribute | None = None
    line: int = 0
