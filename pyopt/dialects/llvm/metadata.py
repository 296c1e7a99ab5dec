"""Attributes that tell LLVM's optimizer about memory and targets."""

import re
from typing import Any, Self

from pyopt.dialects.llvm.base import LlvmOp
from pyopt.ir.attributes import ArrayAttr, Attribute, IntegerAttr, quote
from pyopt.ir.fields import AttrConstraint, attribute, optional_attribute
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import AnyTypeKind, BoolKind, I64Kind, InstanceKind, ListKind, StringKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import Enum, IntegerEnum
from pyopt.syntax.attributes.records import Record
from pyopt.syntax.reading.parser import Parser

FramePointer = Enum("llvm.framePointerKind", "none non-leaf all reserved")
UnwindTable = Enum("llvm.uwtableKind", "none sync async")


class NodeKind(InstanceKind[Attribute]):
    """Another node, which is printed with its name and may be read without."""

    def __init__(self, only: type[DialectAttr]) -> None:
        super().__init__(only, f"#{only.full_name}")

    def spell(self, attribute: Attribute) -> str:
        return attribute.text


class NodesKind(AttrConstraint[Attribute]):
    """Nodes with commas between them, up to the next parameter."""

    def read(self, parser: Parser) -> Attribute:
        nodes = [parser.read_attribute()]
        while parser.match(_COMMA_BEFORE_NODE):
            nodes.append(parser.read_attribute())
        return ArrayAttr(tuple(nodes))

    def spell(self, attribute: ArrayAttr) -> str:
        return ", ".join([node.text for node in attribute.items])


_COMMA_BEFORE_NODE = re.compile(r",(?=\s*#)")
_AnyNode = AttrConstraint[Attribute]()


class Node(Record):
    """A record that the printer hoists out under its own name. Its fields are attributes unless `kinds` says else."""

    @classmethod
    def kind_of(cls, key: str) -> AttrConstraint[Any]:
        return cls.kinds.get(key, _AnyNode)

    def alias(self) -> str | None:
        return "#" + self.full_name.removeprefix("llvm.")


class TbaaRoot(Node, name="llvm.tbaa_root"):
    """The root of a tree of types, for alias analysis by type."""

    id: str | None = None

    kinds = {"id": StringKind}

    @classmethod
    def read(cls, parser: Parser) -> Self:
        return super().read(parser) if parser.peek("<") else cls()

    def spell_body(self) -> str:
        return "" if self.id is None else super().spell_body()


class TbaaTypeDesc(Node, name="llvm.tbaa_type_desc"):
    """A type, with the type and the offset of each member."""

    id: str
    members: tuple[tuple[Attribute, int], ...]

    @classmethod
    def read(cls, parser: Parser) -> Self:
        def read_member() -> tuple[Attribute, int]:
            parser.expect("<")
            type = parser.read_attribute()
            parser.expect(",")
            offset = parser.read_integer()
            parser.expect(">")
            return type, offset

        parser.expect("<", "id", "=")
        name = parser.read_string()
        parser.expect(",", "members", "=")
        members = parser.read_list("{", read_member)
        parser.expect(">")
        return cls(name, tuple(members))

    def spell_body(self) -> str:
        members = ", ".join([f"<{type.text}, {offset}>" for type, offset in self.members])
        return f"<id = {quote(self.id)}, members = {{{members}}}>"


class TbaaTag(Node, name="llvm.tbaa_tag"):
    """Says that an access is to a member of a type."""

    base_type: Attribute
    access_type: Attribute
    offset: int
    constant: bool = False

    kinds = {
        "base_type": NodeKind(TbaaTypeDesc),
        "access_type": NodeKind(TbaaTypeDesc),
        "offset": I64Kind,
        "constant": BoolKind,
    }


class AliasScopeDomain(Node, name="llvm.alias_scope_domain"):
    """A set of scopes that are compared with each other."""

    id: Attribute
    description: str | None = None

    kinds = {"description": StringKind}


class AliasScope(Node, name="llvm.alias_scope"):
    """A set of accesses, which others may promise not to overlap."""

    id: Attribute
    domain: Attribute
    description: str | None = None

    kinds = {"domain": NodeKind(AliasScopeDomain), "description": StringKind}


class AccessGroup(Node, name="llvm.access_group"):
    """A set of accesses that a loop may call independent."""

    id: Attribute


class MemoryEffects(Record, name="llvm.memory_effects"):
    """What a function does to each kind of memory."""

    other: str
    argMem: str
    inaccessibleMem: str
    errnoMem: str
    targetMem0: str
    targetMem1: str

    @classmethod
    def kind_of(cls, key: str) -> AttrConstraint[Any]:
        return _Access


_Access = IntegerEnum("none read write readwrite")


class TargetFeatures(DialectAttr, name="llvm.target_features"):
    """The features of a processor to use (`+`) and to avoid (`-`)."""

    features: tuple[str, ...]

    def settle(self) -> None:
        if any(not feature.startswith(("+", "-")) or "," in feature for feature in self.features):
            raise ValueError("target features must start with '+' or '-', and can't contain ','")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        features = parser.read_list("[", parser.read_string)
        parser.expect(">")
        return cls(tuple(features))

    def spell_body(self) -> str:
        return f"<[{', '.join(map(quote, self.features))}]>"


class RelaxationTag(Node, name="llvm.mmra_tag"):
    """Accesses whose tags have one prefix and different suffixes needn't be ordered with each other."""

    prefix: str
    suffix: str

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        prefix = parser.read_string()
        parser.expect(":")
        suffix = parser.read_string()
        parser.expect(">")
        return cls(prefix, suffix)

    def spell_body(self) -> str:
        return f"<{quote(self.prefix)}:{quote(self.suffix)}>"


class VectorTypeHint(Record, name="llvm.vec_type_hint"):
    """The type that an OpenCL kernel mostly computes with."""

    hint: Type
    is_signed: bool = False

    kinds = {"hint": AnyTypeKind, "is_signed": BoolKind}


class VscaleRange(Record, name="llvm.vscale_range"):
    """The least and the greatest multiple that scalable vectors have."""

    minRange: IntegerAttr
    maxRange: IntegerAttr

    kinds = dict.fromkeys(("minRange", "maxRange"), InstanceKind(IntegerAttr, "integer attribute"))


class WorkgroupAttribution(DialectAttr, name="llvm.mlir.workgroup_attribution"):
    """Marks a kernel's argument as workgroup memory for so many elements of a type."""

    count: Attribute
    element: Type

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        count = parser.read_attribute_of(IntegerAttr, "an integer")
        parser.expect(",")
        element = parser.read_type()
        parser.expect(">")
        return cls(count, element)

    def spell_body(self) -> str:
        return f"<{self.count.text}, {self.element.text}>"


class ScopeDeclaration(LlvmOp, name="llvm.intr.experimental.noalias.scope.decl"):
    """Says where an alias scope starts, so that a copy of this code gets a scope of its own."""

    scope = attribute(NodeKind(AliasScope))
    syntax = "$scope attr-dict"


_Scopes = ListKind(InstanceKind(AliasScope, "#llvm.alias_scope"))


class Aliasing(LlvmOp):
    """An access to memory that may say which others it can overlap."""

    access_groups = optional_attribute(ListKind(InstanceKind(AccessGroup, "#llvm.access_group")))
    alias_scopes = optional_attribute(_Scopes)
    noalias_scopes = optional_attribute(_Scopes)
    tbaa = optional_attribute(ListKind(InstanceKind(TbaaTag, "#llvm.tbaa_tag")))
