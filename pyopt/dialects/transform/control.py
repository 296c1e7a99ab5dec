"""Sequences, and the ops that call, repeat or try them."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._common.functions import read_function_fields
from pyopt.dialects.transform.base import SIGNATURE, Control, TransformOp, consumed
from pyopt.dialects.transform.types import AnyHandle, HandleType, OpHandle
from pyopt.ir.attributes import NO_ATTRIBUTES, SymbolRef, spell_symbol
from pyopt.ir.declared_checks import expect_types
from pyopt.ir.fields import (
    attribute,
    operand,
    optional_attribute,
    optional_operand,
    region,
    result,
    variadic_operand,
    variadic_region,
    variadic_result,
)
from pyopt.ir.graph import Block, types_of
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import ImplicitTerminator, IsolatedFromAbove, SymbolTable, Terminator
from pyopt.ir.types import FunctionType, Type, i32, spell_results
from pyopt.syntax.attributes.constraints import (
    DictKind,
    ListKind,
    StringKind,
    SymbolNameKind,
    SymbolRefKind,
    TypeKind,
    UnitKind,
)
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

WITH_NAMED_SEQUENCE = "transform.with_named_sequence"

_EndsInYield = ImplicitTerminator("transform.yield")
FailureMode = IntegerEnum({"propagate": 1, "suppress": 2}, i32)


class Yield(Op, name="transform.yield", traits=(Terminator,)):
    """Ends a sequence, and gives its results."""

    values = variadic_operand(AnyHandle)
    syntax = "$values attr-dict (`:` type($values)^)?"


def check_block(op: Op, block: Block, results: Sequence[Type]) -> None:
    for inner in block:
        if not (isinstance(inner, TransformOp) or (isinstance(inner, Yield) and inner is block.last)):
            raise op.error("may hold only transform ops").note(inner.location, f"'{inner.written_name}' is none")
    if not all(isinstance(type, HandleType) for type in block.argument_types):
        raise op.error("may have only handles and parameters as arguments")
    expect_types(op, "the yielded values", block.terminator.operand_types, results)


def _check_like(op: Op, what: str, found: Sequence[Type], expected: Sequence[Type]) -> None:
    """Handles to ops go together whatever names their types ask for, and so do parameters."""
    if [type(it).__base__ for it in found] != [type(it).__base__ for it in expected]:
        expect_types(op, what, found, expected)


class NamedSequence(Op, name="transform.named_sequence", traits=(Symbol, IsolatedFromAbove)):
    """A function of a script. Without a body, it stands for one in a library."""

    sym_name = attribute(SymbolNameKind)
    function_type = attribute(TypeKind(FunctionType, "function type"))
    sym_visibility = optional_attribute(StringKind)
    arg_attrs = optional_attribute(ListKind(DictKind))
    res_attrs = optional_attribute(ListKind(DictKind))
    body = region("optional")

    def is_marked(self, position: int, key: str) -> bool:
        return any(key in attributes for attributes in (self.arg_attrs or ())[position : position + 1])

    def verify(self) -> None:
        if self.arg_attrs is not None and len(self.arg_attrs) != len(self.function_type.inputs):
            raise self.error("needs one dictionary in 'arg_attrs' for each argument")
        if self.body.blocks:
            expect_types(self, "the body's arguments", self.body.entry.argument_types, self.function_type.inputs)

    def verify_in_context(self) -> None:
        parent = self.parent_op
        if parent and parent.has(SymbolTable) and WITH_NAMED_SEQUENCE not in parent.attributes:
            raise self.error(f"must stand in a `module attributes {{{WITH_NAMED_SEQUENCE}}}`")

    def verify_regions(self) -> None:
        for block in self.body.blocks:
            check_block(self, block, self.function_type.results)
        for argument in self.body.arguments:
            consumers = [it for it in argument.users if isinstance(it, TransformOp) and argument in it.consumed_handles]
            if consumers and self.is_marked(argument.index, "transform.readonly"):
                error = self.error(f"consumes argument #{argument.index}; mark it {{transform.consumed}}")
                raise error.note(consumers[0].location, "consumed here")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls(**read_function_fields(reader))

    def write(self, printer: Printer) -> str | None:
        if self.res_attrs:
            return None
        inputs, results = self.function_type.inputs, self.function_type.results
        dicts = self.arg_attrs or [NO_ATTRIBUTES] * len(inputs)
        if self.body.blocks:
            arguments = list(map(printer.argument, self.body.arguments, dicts))
        else:
            arguments = [f"{type.text} {it.text}".removesuffix(" {}") for type, it in zip(inputs, dicts, strict=True)]
        text = f" {self.sym_visibility}" if self.sym_visibility else ""
        text += f" {spell_symbol(self.sym_name)}({', '.join(arguments)})"
        text += f" -> {spell_results(results)}" if results else ""
        text += printer.attributes(self, self.declaration.attribute_keys, keyword=True)
        return text + (" " + printer.region(self.body, arguments=False) if self.body.blocks else "")


class Caller(Control):
    """Runs named sequences."""

    @property
    def callees(self) -> Sequence[SymbolRef]:
        raise NotImplementedError

    def signature_of(self, name: SymbolRef, symbols: Symbols) -> FunctionType:
        callee = symbols.lookup(self, name)
        if not isinstance(callee, NamedSequence):
            raise self.error(f"refers to {name}, which is no named sequence")
        return callee.function_type


class Include(Caller, name="transform.include"):
    """Runs a named sequence."""

    target = attribute(SymbolRefKind)
    failures = attribute(FailureMode, "failure_propagation_mode")
    arguments = variadic_operand(AnyHandle)
    outputs = variadic_result(AnyHandle)
    syntax = "$target `failures` `(` $failures `)` `(` $arguments `)`" + SIGNATURE

    @property
    def callees(self) -> Sequence[SymbolRef]:
        return [self.target]

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        signature = self.signature_of(self.target, symbols)
        expect_types(self, "the operands", self.operand_types, signature.inputs)
        _check_like(self, "the results", self.result_types, signature.results)


class CollectMatching(Caller, name="transform.collect_matching"):
    """Runs a matcher on each op in `root`, and gathers what it yields where it succeeds."""

    root = operand(OpHandle)
    matcher = attribute(SymbolRefKind)
    outputs = variadic_result(AnyHandle)
    syntax = "$matcher `in` $root" + SIGNATURE

    @property
    def callees(self) -> Sequence[SymbolRef]:
        return [self.matcher]

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        signature = self.signature_of(self.matcher, symbols)
        _check_like(self, "the matcher's arguments", signature.inputs, self.operand_types)
        _check_like(self, "the results", self.result_types, signature.results)


class ForeachMatch(Caller, name="transform.foreach_match"):
    """Tries the matchers on each op in `root`, inner ones first. The first that succeeds has its action run."""

    root = consumed()
    inputs = variadic_operand(AnyHandle)
    restrict_root = optional_attribute(UnitKind, default=False)
    flatten_results = optional_attribute(UnitKind, default=False)
    matchers = attribute(ListKind(SymbolRefKind))
    actions = attribute(ListKind(SymbolRefKind))
    updated = result(OpHandle)
    outputs = variadic_result(AnyHandle)
    syntax = (
        "(`restrict_root` $restrict_root^)? (`flatten_results` $flatten_results^)? `in` $root (`,` $inputs^)?"
        " custom<pairs>($matchers, $actions)" + SIGNATURE
    )

    @property
    def callees(self) -> Sequence[SymbolRef]:
        return [*self.matchers, *self.actions]

    @staticmethod
    def read_pairs(reader: Reader) -> tuple[tuple[SymbolRef, ...], ...]:
        def read_pair() -> tuple[SymbolRef, SymbolRef]:
            matcher = SymbolRef(reader.read_symbol_name())
            reader.expect("->")
            return matcher, SymbolRef(reader.read_symbol_name())

        return tuple(zip(*reader.read_separated(read_pair), strict=True))

    def write_pairs(self, printer: Printer) -> str:
        pairs = zip(self.matchers, self.actions, strict=True)
        return ", ".join(f"{printer.newline()}    {matcher.text} -> {action.text}" for matcher, action in pairs)

    def result_names(self) -> Sequence[str | None]:
        return ["updated_root", *["yielded"] * len(self.outputs)]

    def verify(self) -> None:
        if not self.matchers or len(self.matchers) != len(self.actions):
            raise self.error("needs at least one matcher, and an action for each")

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        for names in zip(self.matchers, self.actions, strict=True):
            matcher, action = (self.signature_of(name, symbols) for name in names)
            _check_like(self, f"the arguments of {names[0]}", matcher.inputs, self.operand_types)
            _check_like(self, f"the arguments of {names[1]}", action.inputs, matcher.results)
            _check_like(self, f"the results of {names[1]}", action.results, types_of(self.outputs))


class SequenceOp(Control, name="transform.sequence", traits=(_EndsInYield,)):
    """Runs its ops in order. With `suppress`, it goes on after a silenceable failure."""

    failures = attribute(FailureMode, "failure_propagation_mode")
    root = optional_operand(OpHandle)
    extra_bindings = variadic_operand(AnyHandle)
    outputs = variadic_result(AnyHandle)
    body = region("one")
    syntax = (
        "custom<handles>($root, type($root), $extra_bindings, type($extra_bindings)) (`->` type($outputs)^)?"
        " `failures` `(` $failures `)` attr-dict-with-keyword $body"
    )
    default_dialect = "transform"

    @staticmethod
    def read_handles(reader: Reader) -> tuple[Use | None, Type | None, list[Use], list[Type]]:
        if not (uses := reader.read_uses()):
            return None, None, [], []
        reader.expect(":")
        types = reader.read_result_types() if reader.peek("(") else reader.read_types()
        return uses[0], types[0], uses[1:], types[1:]

    def write_handles(self, printer: Printer) -> str:
        types = printer.types(self.operands)
        return types and f"{printer.names(self.operands)} : {f'({types})' if self.extra_bindings else types}"

    def verify_regions(self) -> None:
        check_block(self, self.body.entry, self.result_types)
        if self.root or self.extra_bindings:
            expect_types(self, "the body's arguments", self.body.entry.argument_types, self.operand_types)
        elif self.enclosing(NamedSequence) or self.enclosing(TransformOp):
            raise self.error("needs a root handle, since it stands in another sequence")


class Foreach(Control, name="transform.foreach", traits=(_EndsInYield,)):
    """Runs its body for each item of its handles, side by side, and joins what the runs yield."""

    targets = variadic_operand(AnyHandle)
    with_zip_shortest = optional_attribute(UnitKind, default=False)
    outputs = variadic_result(AnyHandle)
    body = region("one")
    syntax = (
        "$targets (`with_zip_shortest` $with_zip_shortest^)? `:` type($targets) (`->` type($outputs)^)? $body attr-dict"
    )

    def verify_regions(self) -> None:
        if not self.targets:
            raise self.error("needs a handle to go through")
        expect_types(self, "the body's arguments", self.body.entry.argument_types, self.operand_types)
        check_block(self, self.body.entry, self.result_types)


class Alternatives(Control, name="transform.alternatives", traits=(IsolatedFromAbove, _EndsInYield)):
    """Tries its regions in order on `scope`, and undoes the changes of each that fails silenceably."""

    scope = optional_operand(OpHandle, effect="free")
    outputs = variadic_result(OpHandle)
    alternatives = variadic_region("one")
    syntax = "($scope^ `:` type($scope))? (`->` type($outputs)^)? attr-dict-with-keyword $alternatives"

    def verify_regions(self) -> None:
        for alternative in self.alternatives:
            if list(map(OpHandle.accepts, alternative.entry.argument_types)) != [True]:
                raise self.error("needs each region to take one handle to ops")
            check_block(self, alternative.entry, self.result_types)
