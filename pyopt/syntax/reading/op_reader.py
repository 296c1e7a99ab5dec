"""Finds the class of an op by its written name, and reads the op in its custom form or the generic one."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from pyopt.editions.history import PROPERTIES
from pyopt.editions.names import synonym_in
from pyopt.ir.attributes import Attribute, DictAttr
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.registry import dialect_names
from pyopt.support.diagnostics import CompileError, did_you_mean
from pyopt.syntax import op_names
from pyopt.syntax.reading.scanner import ParseError

if TYPE_CHECKING:
    from pyopt.syntax.reading.reader import Reader


def read_custom_op(reader: Reader) -> Op:
    name = reader.read_keyword("an operation")
    candidates = op_names.candidates(name, reader.default_dialect, custom=True)
    if not candidates:
        raise reader.error(f"custom op '{name}' is unknown{_advice_on(name)}", reader.op_pos)
    return _read_as(reader, name, candidates, lambda kind: kind.read(reader))


def _advice_on(name: str) -> str:
    dialect, dot, _ = name.partition(".")
    if not dot or op_names.has_known_dialect(name):
        return op_names.suggest_op(name)
    if did_you_mean(dialect, dialect_names()) and (suggestion := op_names.suggest_op(name)):
        return suggestion
    return (
        "; pyopt reads other dialects in generic form only: print the file with the tool that knows them and"
        " --mlir-print-op-generic, then pass --allow-unregistered-dialect; or --load a plug-in that defines the op"
    )


def _read_as(reader: Reader, name: str, candidates: list[op_names.Candidate], read: Callable[[type[Op]], Op]) -> Op:
    """Reads the op as the first candidate that takes it."""

    def attempt(candidate: op_names.Candidate) -> Op:
        reader.kind = candidate.kind
        try:
            op = read(candidate.kind)
        except CompileError as error:  # such as a type that this candidate can't infer the others from
            if candidate is candidates[-1] or isinstance(error, ParseError):
                raise
            raise reader.error(error.diagnostic.message, reader.op_pos) from None
        if candidate is not candidates[-1] and not op.declaration.takes_types_of(op):
            op.erase()
            raise reader.error(f"'{name}' op can't take these types", reader.op_pos)
        for change, made in candidate.implies:
            reader.saw(change, made, reader.op_pos)
        return op

    if synonym := synonym_in(name):
        reader.evidence.synonyms[synonym] = None
    return reader.first_reading(candidates, attempt) if candidates[1:] else attempt(candidates[0])


def read_generic_op(reader: Reader) -> Op:
    name = reader.read_string()
    candidates = op_names.candidates(name)
    if not candidates and (op_names.has_known_dialect(name) or not reader.allow_unregistered or not name):
        hint = "; --allow-unregistered-dialect lets it pass" * (not op_names.has_known_dialect(name))
        raise reader.error(f"op '{name}' is unknown{op_names.suggest_op(name) or hint}", reader.op_pos)
    uses = reader.read_list("(", reader.read_use)
    successors = reader.read_list("[", reader.read_successor) if reader.peek("[") else []
    properties = _accept_properties(reader)
    reader.kind = Op
    regions = reader.read_list("(", reader.read_region) if reader.peek("(") else []
    attributes = reader.read_dictionary() if reader.peek("{") else {}
    reader.expect(":")
    signature = reader.read_function_type()
    operands = reader.resolve_all(uses, signature.inputs)
    if not candidates:
        kept = DictAttr.of(attributes).set(UnregisteredOp.PROPERTIES, properties)
        return UnregisteredOp.named(name).create(operands, signature.results, kept, regions, successors)
    if properties and not isinstance(properties, DictAttr):
        raise reader.error(f"the properties of '{name}' must be a dictionary", reader.op_pos)
    attributes |= properties.to_dict() if isinstance(properties, DictAttr) else {}
    op = _read_as(
        reader,
        name,
        candidates,
        lambda kind: kind.create(operands, signature.results, reader.op_attributes(attributes), regions, successors),
    )
    op.modernize(reader)
    return op


def _accept_properties(reader: Reader) -> Attribute | None:
    if not reader.peek("<"):
        return None
    reader.saw(PROPERTIES, True)
    reader.expect("<")
    properties = reader.read_attribute()
    reader.expect(">")
    return properties
