"""The debug information that compilers attach for line tables: files, functions and scopes."""

import re
from typing import Self

from pyopt.dialects.llvm.attributes import BitFlags
from pyopt.dialects.llvm.metadata import Node, NodeKind
from pyopt.ir.attributes import ArrayAttr, Attribute, IntegerAttr, StringAttr, quote, spell_key
from pyopt.ir.fields import Kind
from pyopt.syntax.attributes.constraints import BoolKind, I64Kind, StringKind
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.reading.parser import Parser


class _DwarfKind(Kind[Attribute]):
    """One of DWARF's constants, kept by name."""

    def __init__(self, prefix: str) -> None:
        self.prefix, self.summary = prefix, f"a name that starts with {prefix}"

    def accepts(self, attribute: Attribute) -> bool:
        return isinstance(attribute, StringAttr) and attribute.value.startswith(self.prefix)

    def read(self, parser: Parser) -> Attribute:
        return StringAttr(parser.read_keyword(self.summary))

    def spell(self, attribute: StringAttr) -> str:
        return attribute.value


class _QuotedFlags(BitFlags):
    """`Definition`, or several as `"Definition|Optimized"`."""

    def read(self, parser: Parser) -> Attribute:
        words = frozenset(word.strip() for word in parser.read_key().split("|"))
        if unknown := words - self.bits.keys():
            raise ValueError(f"expected flags among {', '.join(self.bits)}, but got '{min(unknown)}'")
        return self.encode(words)

    def spell(self, attribute: IntegerAttr) -> str:
        return spell_key(super().spell(attribute))


class _NodesKind(Kind[Attribute]):
    """Nodes with commas between them, up to the next parameter."""

    def read(self, parser: Parser) -> Attribute:
        nodes = [parser.read_attribute()]
        while parser.match(_COMMA_BEFORE_NODE):
            nodes.append(parser.read_attribute())
        return ArrayAttr(tuple(nodes))

    def spell(self, attribute: ArrayAttr) -> str:
        return ", ".join([node.text for node in attribute.items])


_COMMA_BEFORE_NODE = re.compile(r",(?=\s*#)")


class DIFile(Node, name="llvm.di_file"):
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


class DICompileUnit(Node, name="llvm.di_compile_unit"):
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
        "sourceLanguage": _DwarfKind("DW_LANG_"),
        "file": NodeKind(DIFile),
        "producer": StringKind,
        "isOptimized": BoolKind,
        "emissionKind": IntegerEnum("None Full LineTablesOnly DebugDirectivesOnly"),
        "nameTableKind": IntegerEnum("Default GNU None Apple"),
        "splitDebugFilename": StringKind,
    }


class DINullType(Node, name="llvm.di_null_type"):
    """The result type of a function without one."""

    @classmethod
    def read(cls, parser: Parser) -> Self:
        return cls()

    def spell_body(self) -> str:
        return ""


class DIBasicType(Node, name="llvm.di_basic_type"):
    """A type without parts."""

    tag: Attribute | None = None
    name: str  # type: ignore[misc]
    sizeInBits: int = 0
    encoding: Attribute | None = None

    kinds = {"tag": _DwarfKind("DW_TAG_"), "name": StringKind, "sizeInBits": I64Kind, "encoding": _DwarfKind("DW_ATE_")}


class DISubroutineType(Node, name="llvm.di_subroutine_type"):
    """A function's result type, then those of its arguments."""

    callingConvention: Attribute | None = None
    types: Attribute | None = None

    kinds = {"callingConvention": _DwarfKind("DW_CC_"), "types": _NodesKind()}


_SubprogramFlags = _QuotedFlags(
    {"Virtual": 1, "PureVirtual": 2, "LocalToUnit": 4, "Definition": 8, "Optimized": 16, "Pure": 32}
    | {"Elemental": 64, "Recursive": 128, "MainSubprogram": 256, "Deleted": 512, "ObjCDirect": 2048},
    "|",
)


class DISubprogram(Node, name="llvm.di_subprogram"):
    """A function of the source."""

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

    kinds = {
        "compileUnit": NodeKind(DICompileUnit),
        "name": StringKind,
        "linkageName": StringKind,
        "file": NodeKind(DIFile),
        "line": I64Kind,
        "scopeLine": I64Kind,
        "subprogramFlags": _SubprogramFlags,
        "type": NodeKind(DISubroutineType),
        "retainedNodes": _NodesKind(),
    }


class DILexicalBlock(Node, name="llvm.di_lexical_block"):
    """A scope within a function."""

    scope: Attribute
    file: Attribute | None = None
    line: int = 0
    column: int = 0

    kinds = {"file": NodeKind(DIFile), "line": I64Kind, "column": I64Kind}


class DILexicalBlockFile(Node, name="llvm.di_lexical_block_file"):
    """A part of a scope that comes from another file."""

    scope: Attribute
    file: Attribute | None = None
    discriminator: int  # type: ignore[misc]

    kinds = {"file": NodeKind(DIFile), "discriminator": I64Kind}
