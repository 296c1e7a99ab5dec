"""Reads a whole file, or a chunk of one: aliases, ops and resources."""

from collections.abc import Mapping, Sequence

from pyopt.ir import registry
from pyopt.ir.attributes import quote, spell_key
from pyopt.ir.graph import Block, Region
from pyopt.ir.locations import LocationAttr
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError
from pyopt.support.limits import allow_deep_recursion
from pyopt.support.source import Bytecode
from pyopt.syntax.attributes.dialect_values import PREFIXED_NAME
from pyopt.syntax.printing.aliases import ForeignResources
from pyopt.syntax.reading.elements_reader import read_hex
from pyopt.syntax.reading.reader import Reader


def read_file(reader: Reader, implicit_module: bool = True) -> Op:
    """Gives the top-level op, unverified. Unless the text is one module, a new one holds its ops."""
    allow_deep_recursion()
    if isinstance(reader.source, Bytecode):
        from pyopt.syntax.bytecode.reader import read_ops

        body = read_ops(reader.source.data, reader)
    else:
        body = _read_text(reader)
    module = registry.op_class("builtin.module")
    only = body.first if body.first is body.last else None
    if only and (isinstance(only, module) or not implicit_module):
        body.remove(only)
        return only
    if not implicit_module:
        message = f"source must contain a single top-level operation, found {len(body.ops)}"
        raise CompileError((reader.source, -1), message)
    return module.create(regions=[Region(body)], location=(reader.source, -1))


def _read_text(reader: Reader) -> Block:
    body = Block()
    while not reader.at_end:
        if alias := reader.match(PREFIXED_NAME):
            reader.expect("=")
            reader.define_alias(alias[0], alias.start())
        elif reader.accept("{-#"):
            _read_resources(reader)
        else:
            reader.read_op(body)
    reader.values.finish()
    reader.labels.finish()
    _resolve_locations(reader)
    return body


def foreign_resources(reader: Reader) -> ForeignResources:
    """What the printer must be given to keep all the resources of the text that was read."""
    return ForeignResources(*map(spell_resource_groups, (reader.dialect_resources, reader.external_resources)))


def spell_resource_groups(resources: Mapping[str, Sequence[str]]) -> str:
    groups = {name: ",\n      ".join(entries) for name, entries in resources.items() if entries}
    return ",\n".join([f"    {spell_key(name)}: {{\n      {entries}\n    }}" for name, entries in groups.items()])


def _resolve_locations(reader: Reader) -> None:
    known: dict[str, LocationAttr] = {}
    for target, name, pos in reader.later_locations:
        if name not in known:
            location = reader.use_alias(name, pos)
            if not isinstance(location, LocationAttr):
                raise reader.error(f"expected a location, but '{name}' is '{location}'", pos)
            known[name] = location
        target.location = known[name]


def _read_resources(reader: Reader) -> None:
    """`dialect_resources: {builtin: {name: "0x..."}}`. All other groups are kept as text."""

    def read_blob(_: object) -> None:
        resource = reader.resource(reader.read_key())
        reader.expect(":")
        blob = read_hex(reader)
        if len(blob) < 4:
            raise ValueError("a blob starts with four bytes of alignment")
        resource.alignment, resource.data = int.from_bytes(blob[:4], "little"), blob[4:]

    def read_entry() -> str:
        key = reader.read_key()
        reader.expect(":")
        return f"{spell_key(key)}: {reader.accept_one_of('true', 'false') or quote(reader.read_string())}"

    def read_group(section: str) -> None:
        group = reader.read_key()
        reader.expect(":")
        if (section, group) == ("dialect_resources", "builtin"):
            reader.read_list("{", lambda: reader.nested(read_blob))
        else:
            groups = reader.external_resources if section == "external_resources" else reader.dialect_resources
            groups.setdefault(group, []).extend(reader.read_list("{", read_entry))

    def read_section() -> None:
        section = reader.accept_one_of("dialect_resources", "external_resources")
        if not section:
            raise reader.expected("'dialect_resources' or 'external_resources'")
        reader.expect(":")
        reader.read_list("{", lambda: read_group(section))

    if not reader.peek("#-}"):
        reader.read_separated(read_section)
    reader.expect("#-}")
