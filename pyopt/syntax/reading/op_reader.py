"""Finds the class of an op by its written name, and reads the op in its custom form or the generic one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from pyopt.editions.history import ALWAYS, PROPERTIES, REUSED_NAMES
from pyopt.editions.names import synonym_in
from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictAttr
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.registry import IREE_DIALECTS, dialect_names
from pyopt.ir.types import Type
from pyopt.support.diagnostics import CompileError, did_you_mean
from pyopt.syntax import op_names
from pyopt.syntax.older_forms import restore_segments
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
    if not dot or op_names.has_whole_dialect(name):
        return op_names.suggest_op(name)
    if (op_names.has_known_dialect(name) or did_you_mean(dialect, dialect_names())) and (
        suggestion := op_names.suggest_op(name)
    ):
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

    if change := REUSED_NAMES.get(name):
        candidates = candidates[:1] if reader.evidence.means_as_after(change) else candidates[1:]
    if synonym := synonym_in(name):
        reader.evidence.synonyms[synonym] = None
    return reader.first_reading(candidates, attempt) if candidates[1:] else attempt(candidates[0])


def read_generic_op(reader: Reader) -> Op:
    name = reader.read_string()
    require_readable(reader, name)
    uses = reader.read_list("(", reader.read_use)
    successors = reader.read_list("[", reader.read_successor) if reader.peek("[") else []
    properties = _accept_properties(reader)
    reader.kind = Op
    regions = reader.read_list("(", reader.read_region) if reader.peek("(") else []
    attributes = reader.read_dictionary() if reader.peek("{") else {}
    reader.expect(":")
    signature = reader.read_function_type()
    operands = reader.resolve_all(uses, signature.inputs)
    return create_generic_op(reader, name, operands, signature.results, successors, properties, regions, attributes)


def require_readable(reader: Reader, name: str) -> None:
    if not op_names.candidates(name) and (op_names.has_whole_dialect(name) or not (reader.allow_unregistered and name)):
        hint = "; --allow-unregistered-dialect lets it pass" * (not op_names.has_whole_dialect(name))
        raise reader.error(f"op '{name}' is unknown{op_names.suggest_op(name) or hint}", reader.op_pos)


def create_generic_op(
    reader: Reader,
    name: str,
    operands: Sequence[Value],
    result_types: Sequence[Type],
    successors: Sequence[Block],
    properties: Attribute | None,
    regions: Sequence[Region],
    attributes: dict[str, Attribute],
) -> Op:
    """The op in today's shape, from the parts that the generic form and bytecode have."""
    candidates = op_names.candidates(name)
    if reader.allow_unregistered and isinstance(properties, DictAttr):
        candidates = [it for it in candidates if not _is_newer_than(it.kind, properties, len(regions))]
    if not candidates:
        kept = DictAttr.of(attributes).set(UnregisteredOp.PROPERTIES, properties)
        return UnregisteredOp.named(name).create(operands, result_types, kept, regions, successors)
    if properties and not isinstance(properties, DictAttr):
        raise reader.error(f"the properties of '{name}' must be a dictionary", reader.op_pos)
    attributes |= properties.to_dict() if isinstance(properties, DictAttr) else {}
    if candidates[1:]:
        candidates = [it for it in candidates if _takes_attributes(it.kind, attributes)] or candidates
    op = _read_as(
        reader,
        name,
        candidates,
        lambda kind: kind.create(operands, result_types, reader.op_attributes(attributes), regions, successors),
    )
    if not properties:
        _note_omissions(op, attributes, reader)
    if op.newer_operands and SEGMENT_SIZES not in op.attributes:
        restore_segments(op, reader, reader.op_pos)
    op.modernize(reader)
    return op


def _note_omissions(op: Op, written: dict[str, Attribute], reader: Reader) -> None:
    """Later releases print properties, and the defaults of newer attributes, though they also read text without."""
    if written.keys() & op.declaration.attribute_keys:
        reader.saw_tolerated(PROPERTIES)
    for field in op.declaration.attributes:
        if field.since and field.since is not ALWAYS and field.key not in written:
            reader.saw_tolerated(field.since)


def _takes_attributes(kind: type[Op], attributes: dict[str, Attribute]) -> bool:
    """Tells ops of one name apart, by the attributes that each requires."""
    required = [it for it in kind.declaration.attributes if it.arity == "one" and it.default is None and not it.was]
    return all(it.key in attributes and (it.kind.older or it.kind.accepts(attributes[it.key])) for it in required)


def _is_newer_than(kind: type[Op], properties: DictAttr, region_count: int) -> bool:
    """Whether the text is of an op that IREE has since given this name, and other fields."""
    declaration = kind.declaration
    if kind.name.partition(".")[0] not in IREE_DIALECTS:
        return False
    sizes = properties.get(SEGMENT_SIZES)
    has_other_operands = isinstance(sizes, DenseArrayAttr) and len(sizes.values) != len(declaration.operands)
    has_other_keys = any(key not in declaration.attribute_keys for key, _ in properties.entries)
    return has_other_operands or has_other_keys or region_count > len(declaration.regions)


def _accept_properties(reader: Reader) -> Attribute | None:
    if not reader.peek("<"):
        return None
    reader.saw(PROPERTIES, True)
    reader.expect("<")
    properties = reader.read_attribute()
    reader.expect(">")
    return properties
