"""The base class of all ops."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, overload

from pyopt.editions import Change, current_edition
from pyopt.editions.names import spell_name
from pyopt.ir import registry
from pyopt.ir.attributes import NO_ATTRIBUTES, Attribute, DictAttr
from pyopt.ir.declaration import Declaration
from pyopt.ir.graph import Block, Region, Value, types_of
from pyopt.ir.traits import NoEffects, Pure, Trait
from pyopt.ir.types import Type
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Location

if TYPE_CHECKING:
    from pyopt.editions import Edition
    from pyopt.ir.effects import Effect
    from pyopt.ir.symbols import Symbols
    from pyopt.syntax.printing.printer import Printer
    from pyopt.syntax.reading.reader import Reader


class Op:
    """An operation. Each kind is a subclass that declares its fields, traits and syntax:

        class Fma(Op, name="vector.fma", traits=(Pure, SameType)):
            lhs = operand(FloatVector)
            ...
            syntax = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"

    A subclass without a name is a base for a family of ops. `since` and `until` date an op that
    upstream added or removed.
    """

    __slots__ = ("attributes", "location", "next", "operands", "parent", "prev", "regions", "results", "successors")

    name: ClassVar[str] = ""
    traits: ClassVar[dict[Trait, None]] = {}
    declaration: ClassVar[Declaration]
    since: ClassVar[Change | None] = None
    until: ClassVar[Change | None] = None

    syntax: ClassVar[str | None] = None
    iree_syntax: ClassVar[str | None] = None  # the format in today's IREE, whose MLIR is newer than 22, if it differs
    older_syntax: ClassVar[Mapping[Change, str | None]] = {}  # the format before each change; `None` is generic
    newer_operands: ClassVar[Mapping[Change, tuple[str, ...]]] = {}  # the fields that each change added, oldest first
    newer_properties: ClassVar[Mapping[Change, tuple[str, ...]]] = {}  # the keys that each change moved into `<{...}>`
    default_dialect: ClassVar[str] = ""  # the prefix that ops directly inside this one leave out
    outside_properties: ClassVar[tuple[str, ...]] = ()  # declared keys that the generic form shows in `{...}`
    constant_op: ClassVar[str] = "arith.constant"  # what this op becomes when it folds to an attribute

    operands: tuple[Value, ...]  # change with `set_operands` or through a field, which keep `users` right
    results: tuple[Value, ...]
    attributes: DictAttr
    regions: tuple[Region, ...]
    successors: tuple[Block, ...]
    location: Location
    parent: Block | None
    prev: Op | None
    next: Op | None

    def __init_subclass__(
        cls, name: str = "", traits: Iterable[Trait] = (), since: Change | None = None, until: Change | None = None
    ) -> None:
        inherited = [trait for base in cls.__bases__ for trait in getattr(base, "traits", ())]
        cls.traits = dict.fromkeys([*inherited, *traits])
        if NoEffects in cls.traits:  # the one member of a pure family that can be undefined
            cls.traits.pop(Pure, None)
        cls.name, cls.since, cls.until = name, since or cls.since, until or cls.until
        cls.declaration = Declaration(cls)
        if name:
            registry.add_op(cls)

    def __init__(self, *operands: Any, attributes: DictAttr = NO_ATTRIBUTES, location: Location = None, **fields: Any):
        """Builds a detached op. Operands go by position or name, and other fields by name.

        A result's field takes its type, unless that follows from the rest.
        """
        self.declaration.build(self, operands, fields, attributes, location)

    @classmethod
    def create(
        cls,
        operands: Iterable[Value] = (),
        result_types: Iterable[Type] = (),
        attributes: DictAttr = NO_ATTRIBUTES,
        regions: Iterable[Region] = (),
        successors: Iterable[Block] = (),
        location: Location = None,
    ) -> Self:
        """Builds a detached op from flat lists, as the generic form has them."""
        op = object.__new__(cls)
        op.assemble(tuple(operands), attributes, tuple(regions), tuple(successors), location)
        if result_types:
            op.set_result_types(result_types)
        return op

    def assemble(
        self,
        operands: tuple[Value, ...],
        attributes: DictAttr,
        regions: tuple[Region, ...],
        successors: tuple[Block, ...],
        location: Location,
    ) -> None:
        self.operands, self.results, self.attributes = operands, (), attributes
        self.regions, self.successors, self.location = regions, successors, location
        self.parent = self.prev = self.next = None
        for operand in operands:
            operand.users[self] = None
        for region in regions:
            region.parent = self
        for successor in successors:
            successor.users[self] = None

    def set_result_types(self, types: Iterable[Type]) -> None:
        results: list[Value] = []
        for type in types:
            results.append(Value(type, self, len(results)))
        self.results = tuple(results)

    def clone(self, mapping: dict[Value, Value] | None = None, blocks: Mapping[Block, Block] | None = None) -> Self:
        """A detached deep copy. `mapping` gives values to substitute, and learns the copy's results."""
        mapping = {} if mapping is None else mapping
        regions, successors = self.regions, self.successors
        operands = tuple(map(mapping.get, self.operands, self.operands))
        if regions:
            regions = tuple([region.clone(mapping) for region in regions])
        if successors and blocks:
            successors = tuple(map(blocks.get, successors, successors))
        copy = object.__new__(type(self))
        copy.assemble(operands, self.attributes, regions, successors, self.location)
        results = []
        for result in self.results:
            mapping[result] = Value(result.type, copy, result.index)
            results.append(mapping[result])
        copy.results = tuple(results)
        return copy

    # What a kind of op may define.

    def verify(self) -> None:
        """Raises `self.error(...)` if types or attributes don't fit. Declared constraints already hold.

        For ops without regions, one call stands for all ops with the same types and attributes.
        """

    def verify_in_context(self) -> None:
        """Checks what `verify` may not look at: the parent, neighbours and the owners of operands."""

    def verify_regions(self) -> None:
        """Runs once the nested ops are known to be valid."""

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        """Checks the symbols that the op refers to, once these are known to be valid."""

    def infer_result_types(self) -> Sequence[Type] | None:
        """The result types that operands and attributes imply, where no trait says it."""
        return None

    def operand_segments(self) -> Sequence[int]:
        """How many operands each field has. Override it if they follow from something else than an attribute."""
        return self.declaration.stored_segments(self)

    def effects(self) -> Sequence[tuple[Effect, Value | None]] | None:
        """What the op itself does to memory, and through which value; `None` if that is unknown."""
        return self.declaration.effects(self)

    def is_speculatable(self) -> bool:
        """Whether the op is defined, and ends, whatever its operands hold. Effects and nested ops don't count."""
        return Pure in self.traits

    def result_names(self) -> Sequence[str | None]:
        """Names for the printer, by position. `None` continues a group, and "" starts a numbered one."""
        return ()

    def argument_names(self, region: Region) -> Sequence[str | None]:
        return ()

    @classmethod
    def read(cls, reader: Reader) -> Op:
        """Reads what follows the op's name. Override it, with `write`, where `syntax` can't say it."""
        return reader.read_by_format(cls)

    def write(self, printer: Printer) -> str | None:
        """The text that follows the op's name, or `None` for the generic form."""
        return printer.write_by_format(self)

    def modernize(self, reader: Reader) -> None:
        """Brings an op that was just read in generic form, and not verified yet, into today's shape."""

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        """The inverse of `modernize`: edits the attributes that the generic form is about to show in `edition`."""

    def write_as_other_ops(self, printer: Printer) -> str | None:
        """The whole text, in either form, if the printer's edition has other ops in this one's place."""
        return None

    def forwarded(self, successor: int) -> tuple[Value, ...] | None:
        """The operands that a branch passes to one of its successors, if that is known."""
        field = self.declaration.forwarding_field(successor)
        return None if field is None else getattr(self, field, ())

    def set_forwarded(self, successor: int, values: Sequence[Value]) -> None:
        """Changes what `forwarded` gives."""
        field = self.declaration.forwarding_field(successor)
        assert field, f"{self.name} can pass nothing to successor {successor}"
        setattr(self, field, values)

    def drop_forwarded(self, dead: Container[Value]) -> None:
        """Stops passing values to the `dead` ones among the arguments of its successors."""
        for position, target in enumerate(self.successors):
            if passed := self.forwarded(position):
                self.set_forwarded(position, [passed[it.index] for it in target.arguments if it not in dead])

    # Looking around.

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    @property
    def written_name(self) -> str:
        """The name in the current edition, for messages."""
        return spell_name(self.name, current_edition()).removeprefix("std.")

    @property
    def dialect(self) -> str:
        return self.name.partition(".")[0]

    if TYPE_CHECKING:
        result: Value
    else:
        result = property(lambda self: self.results[0], doc="The only result.")

    @property
    def operand_types(self) -> tuple[Type, ...]:
        return types_of(self.operands)

    @property
    def result_types(self) -> tuple[Type, ...]:
        return types_of(self.results)

    @property
    def is_used(self) -> bool:
        for result in self.results:  # noqa: SIM110 (hot: a generator would double the time)
            if result.users:
                return True
        return False

    @property
    def extra_attributes(self) -> DictAttr:
        """The attributes that the op's declaration doesn't name."""
        return self.attributes.without(*self.declaration.attribute_keys)

    @property
    def block(self) -> Block | Any:
        """`None` for a top-level or detached op. As in typeshed, `Any` spares the many callers that know it isn't."""
        return self.parent

    @property
    def parent_op(self) -> Op | None:
        region = self.parent.parent if self.parent else None
        return region.parent if region else None

    def ancestors(self) -> Iterator[Op]:
        op = self.parent_op
        while op:
            yield op
            op = op.parent_op

    @property
    def top_level_op(self) -> Op:
        """The outermost op around this one, or itself if it stands in none."""
        return [self, *self.ancestors()][-1]

    def enclosing(self, kind: type[OpT]) -> OpT | None:
        return next((op for op in self.ancestors() if isinstance(op, kind)), None)

    def contains(self, other: Op) -> bool:
        """Whether `other` is this op or is nested in it."""
        return other is self or self in other.ancestors()

    def is_before(self, other: Op) -> bool:
        """Compares two ops of one block."""
        return self.block.order(self) < self.block.order(other)

    @overload
    def walk(self) -> list[Op]: ...
    @overload
    def walk(self, kind: type[OpT]) -> list[OpT]: ...
    def walk(self, kind: type[Op] | None = None) -> list[Any]:
        """This op and all that are nested in it, outer ones first. The list is a snapshot."""
        ops = [self]
        for region in self.regions:
            ops += region.walk()
        return [op for op in ops if isinstance(op, kind)] if kind else ops

    # Changing.

    def set_operands(self, operands: Iterable[Value]) -> None:
        old, self.operands = self.operands, tuple(operands)
        if old != self.operands:
            for operand in old:
                operand.users.pop(self, None)
            for operand in self.operands:
                operand.users[self] = None

    def set_operand(self, position: int, value: Value) -> None:
        self.set_operands((*self.operands[:position], value, *self.operands[position + 1 :]))

    def set_successors(self, successors: Iterable[Block]) -> None:
        old, self.successors = self.successors, tuple(successors)
        for successor in old:
            successor.users.pop(self, None)
        for successor in self.successors:
            successor.users[self] = None

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        self.attributes = self.attributes.set(name, value)

    def move_before(self, other: Op) -> None:
        other.block.insert(self, other)

    def move_after(self, other: Op) -> None:
        other.block.insert(self, other.next)

    def replace_with(self, values: Sequence[Value]) -> None:
        """Redirects the uses of each result, and erases the op."""
        for result, value in zip(self.results, values, strict=True):
            result.replace_uses(value)
        self.erase()

    def erase(self) -> None:
        """Removes the op and all that is nested in it. Erased ops have no parent."""
        if self.parent:
            self.parent.remove(self)
        for op in self.walk() if self.regions else (self,):
            op.parent = None
            for operand in op.operands:
                operand.users.pop(op, None)
            for successor in op.successors:
                successor.users.pop(op, None)

    def error(self, message: str) -> CompileError:
        """An error at this op, to be raised."""
        return CompileError(self.location, f"'{self.written_name}' op {message}", op=self)

    def __repr__(self) -> str:
        return f"<{self.name}>"


Op.declaration = Declaration(Op)
OpT = TypeVar("OpT", bound=Op)


class UnregisteredOp(Op):
    """An op of a dialect that pyopt doesn't know. Nothing is assumed about it."""

    PROPERTIES = "\ud800"  # the key of its `<{...}>`, which no text can spell

    _kinds: ClassVar[dict[str, type[Op]]] = {}

    @staticmethod
    def named(name: str) -> type[Op]:
        if name not in UnregisteredOp._kinds:
            kind = UnregisteredOp._kinds[name] = type("UnregisteredOp", (UnregisteredOp,), {})
            kind.name = name  # type: ignore[attr-defined]
        return UnregisteredOp._kinds[name]
