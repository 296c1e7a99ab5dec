"""Writes an op, and all that it holds, as a file."""

from pyopt.editions import LATEST, current_edition
from pyopt.editions.names import spell_name
from pyopt.ir import registry
from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, StringAttr
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.locations import UnknownLocation, location_attr
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.packing import Buffer
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.support.diagnostics import CompileError, Diagnostic, report
from pyopt.support.limits import allow_deep_recursion
from pyopt.syntax.bytecode import encoding
from pyopt.syntax.bytecode.container import Numbering, OpName, OutputFile
from pyopt.syntax.bytecode.encoding import Encoder, Section
from pyopt.syntax.bytecode.entry_writer import Entries, FieldEncoder
from pyopt.syntax.bytecode.layouts import is_native, layout_of
from pyopt.syntax.bytecode.properties import has_required, write_properties
from pyopt.syntax.bytecode.resources import write_resources
from pyopt.syntax.older_forms import as_written
from pyopt.syntax.printing.aliases import ForeignResources
from pyopt.syntax.printing.generic_printer import with_defaults

# Those of MLIR and IREE that pyopt lacks, wholly or in part. A tool that has an op takes its properties from its
# dictionary, but not in the form that is meant for unregistered ops.
_DIALECTS_OF_OTHERS = """
    acc amdgpu amx arm_neon arm_sme arm_sve async check chlo emitc hal_inline hal_loader io_parameters irdl iree_cpu
    iree_encoding iree_gpu iree_linalg_ext iree_map iree_vector_ext ml_program mpi nvgpu omp pcf pdl pdl_interp ptr
    quant rocdl rocm shape shard smt sparse_tensor stablehlo stream tm_tensor torch torch_c tosa vhlo vm vmvx wasmssa
    x86vector xegpu xevm
""".split()  # noqa: SIM905 (a list would take a line for each)

_SPLIT_DISTINCT = (
    "several attributes share one 'distinct', as alias scopes do a domain; the format keeps them as separate texts, "
    "so tools other than pyopt will read a different 'distinct' in each. Give those tools text"
)


def write_file(root: Op, foreign: ForeignResources, version: int = encoding.NEWEST_VERSION) -> list[Buffer]:
    """The parts of the file, among which large constants are not copied. `root` must be valid."""
    allow_deep_recursion()
    if root.results:
        raise root.error("has results, which the top-level op of bytecode can't have")
    try:
        return _OpWriter(version).write(root, foreign)
    except ValueError as reason:
        raise CompileError(root.location, f"cannot write bytecode: {reason}") from None


class _OpWriter:
    def __init__(self, version: int) -> None:
        self.file, self.edition = OutputFile(version), current_edition()
        self.entries = Entries(self.file)
        self.properties = Numbering[bytes]()
        self.headings: dict[tuple[type[Op], DictAttr], tuple[int, int | None, int | None]] = {}
        self.moved: list[Attribute] = []  # for unregistered ops: the name, the dictionary, and the properties in that
        self.values: dict[Value, int] = {}
        self.blocks: dict[Block, int] = {}

    def write(self, root: Op, foreign: ForeignResources) -> list[Buffer]:
        ops = Encoder()
        ops.flagged(1, False)
        self.write_op(ops, root, 0)
        if self.entries.splits_distinct:
            report(Diagnostic("warning", root.location, _SPLIT_DISTINCT))
        notes = self.entries[ArrayAttr(tuple(self.moved))] if self.moved else None
        sections = self.entries.sections() | {Section.OPS: ops}
        if self.file.version >= encoding.PROPERTIES:
            sections[Section.PROPERTIES] = lists = Encoder()
            lists.number(len(self.properties))
            for encoded in self.properties:
                lists.number(len(encoded))
                lists.raw(encoded)
        sections |= write_resources(self.file, self.entries.resource_names.items(), foreign)
        return self.file.finish(sections, notes)

    def write_op(self, ops: Encoder, op: Op, visible: int) -> None:
        """`visible` is the number of values in the regions around it."""
        key, entries = (type(op), op.attributes), self.entries
        name, attributes, properties = self.headings.get(key) or self.headings.setdefault(key, self.heading(op))
        ops.number(name)
        ops.byte(
            (attributes is not None) * encoding.HAS_ATTRIBUTES
            | (properties is not None) * encoding.HAS_PROPERTIES
            | bool(op.results) * encoding.HAS_RESULTS
            | bool(op.operands) * encoding.HAS_OPERANDS
            | bool(op.successors) * encoding.HAS_SUCCESSORS
            | bool(op.regions) * encoding.HAS_REGIONS
        )
        for index in (entries[location_attr(op.location)], attributes, properties):
            if index is not None:
                ops.number(index)
        if op.results:
            ops.many([entries[result.type] for result in op.results], ops.number)
        if op.operands:
            ops.many(map(self.values.__getitem__, op.operands), ops.number)
        if op.successors:
            ops.many(map(self.blocks.__getitem__, op.successors), ops.number)
        if op.regions:
            self.write_regions(ops, op, visible)

    def heading(self, op: Op) -> tuple[int, int | None, int | None]:
        """The indices of the op's name, its dictionary and its properties."""
        fields = FieldEncoder(self.entries)
        is_registered = not isinstance(op, UnregisteredOp)
        attributes = self.take_properties(op, fields) if is_registered else self.take_opaque_properties(op, fields)
        return (
            self.file.op_names[OpName(spell_name(op.name, self.edition), is_registered)],
            self.entries[DictAttr.of(attributes)] if attributes else None,
            self.properties[b"".join(fields.parts)] if fields.size else None,
        )

    def take_properties(self, op: Op, fields: FieldEncoder) -> dict[str, Attribute]:
        """Gives the other attributes. Where the reader's layout isn't known, properties go among those, by name."""
        attributes = as_written(type(op), with_defaults(op, self.edition), self.edition)
        layout = layout_of(type(op), self.edition, self.file.version)
        native = [slot.key for slot in layout if is_native(slot)]
        is_upstream = registry.is_built_in(type(op)) and op.dialect not in registry.IREE_DIALECTS
        is_known = is_upstream and (self.edition.until == LATEST.until or any(key in op.attributes for key in native))
        if is_known and self.file.version >= encoding.PROPERTIES and has_required(layout, attributes):
            write_properties(layout, attributes, fields)
        return {key: value for key, value in attributes.items() if key not in native or key in op.attributes}

    def take_opaque_properties(self, op: Op, fields: FieldEncoder) -> dict[str, Attribute]:
        attributes = op.attributes.to_dict()
        if not (properties := attributes.pop(UnregisteredOp.PROPERTIES, None)):
            return attributes
        has_section = self.file.version >= encoding.PROPERTIES
        is_known_elsewhere = op.dialect in _DIALECTS_OF_OTHERS or op.dialect in registry.dialect_names()
        if isinstance(properties, DictAttr) and not any(key in properties for key in attributes):
            if is_known_elsewhere or not has_section:
                attributes |= properties.to_dict()
                self.moved.append(ArrayAttr((StringAttr(op.name), DictAttr.of(attributes), properties)))
                return attributes
        elif not has_section:
            raise op.error(f"has properties that bytecode can hold only from version {encoding.PROPERTIES} on")
        fields.refer(properties)
        return attributes

    def write_regions(self, ops: Encoder, op: Op, visible: int) -> None:
        is_isolated = IsolatedFromAbove in op.traits or not op.parent
        ops.flagged(len(op.regions), is_isolated)
        contents = Encoder() if is_isolated and self.file.version >= encoding.REGION_SECTIONS else ops
        for region in op.regions:
            self.write_region(contents, region, 0 if is_isolated else visible)
        if contents is not ops:
            ops.section(Section.OPS, contents)

    def write_region(self, ops: Encoder, region: Region, visible: int) -> None:
        values: list[Value] = []
        for position, block in enumerate(region.blocks):
            self.blocks[block] = position
            values += block.arguments
            values += [result for op in block for result in op.results]
        self.values.update(zip(values, range(visible, visible + len(values)), strict=True))
        ops.number(len(region.blocks))
        if region.blocks:
            ops.number(len(values))
        for block in region.blocks:
            self.write_block(ops, block, visible + len(values))

    def write_block(self, ops: Encoder, block: Block, visible: int) -> None:
        ops.flagged(len(members := block.ops), block.arguments)
        if block.arguments:
            ops.many(block.arguments, lambda argument: self.write_argument(ops, argument))
            if self.file.version >= encoding.USE_ORDERS:
                ops.byte(0)
        for op in members:
            self.write_op(ops, op, visible)

    def write_argument(self, ops: Encoder, argument: Value) -> None:
        type, location = self.entries[argument.type], location_attr(argument.location)
        is_optional = self.file.version >= encoding.OPTIONAL_ARGUMENT_LOCATIONS
        has_location = location is not UnknownLocation() or not is_optional
        ops.number(type << 1 | has_location if is_optional else type)
        if has_location:
            ops.number(self.entries[location])
