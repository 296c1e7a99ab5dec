"""The kinds of memory on a device, and the buffers that a kernel or a launch declares in them."""

from collections.abc import Sequence

from pyopt.ir.attributes import NO_ATTRIBUTES, DictAttr
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.enums import Enum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import NamedArgument, Reader

AddressSpace = Enum("gpu.address_space", "global workgroup private")


class WithAttributions(Op):
    """The last arguments of its region are buffers that no one passes: the workgroup's, then the thread's own."""

    body: Region
    workgroup_count: int | None

    @property
    def first_attribution(self) -> int:
        """The number of arguments before them."""
        raise NotImplementedError

    @property
    def workgroup_attributions(self) -> Sequence[Value]:
        return self.body.arguments[self.first_attribution :][: self.workgroup_count or 0]

    @property
    def private_attributions(self) -> Sequence[Value]:
        return self.body.arguments[self.first_attribution + (self.workgroup_count or 0) :]

    def insert_argument(self, position: int, type: Type) -> Value:
        """A further argument of the region. The caller records what kind it is."""
        entry = self.body.entry
        argument = entry.add_argument(type, self.location)
        entry.arguments.insert(position, entry.arguments.pop())
        for number, moved in enumerate(entry.arguments):
            moved.index = number
        return argument

    def check_attributions(self) -> None:
        """A numbered memory space passes, since its meaning depends on the target."""
        if len(self.workgroup_attributions) != (count := self.workgroup_count or 0):
            raise self.error(f"has no arguments for {plural(count, 'workgroup attribution')}")
        for space, buffers in (("workgroup", self.workgroup_attributions), ("private", self.private_attributions)):
            for buffer in buffers:
                if not isinstance(buffer.type, MemRefType):
                    raise self.error("expected memref type in attribution")
                stated = buffer.type.space
                if stated and AddressSpace.accepts(stated) and stated is not AddressSpace.encode(space):
                    raise self.error(f"expected memory space {space} in attribution")


def accept_attributions(reader: Reader, keyword: str) -> list[NamedArgument]:
    """`workgroup(%buffer : memref<...>, ...)`, or nothing."""
    return reader.read_list("(", lambda: reader.read_argument(with_attributes=True)) if reader.accept(keyword) else []


def attributes_of(arguments: Sequence[NamedArgument]) -> tuple[DictAttr, ...] | None:
    dicts = tuple(argument.attributes for argument in arguments)
    return dicts if any(attributes.entries for attributes in dicts) else None


def write_attributions(
    printer: Printer, keyword: str, buffers: Sequence[Value], dicts: Sequence[DictAttr] | None = None
) -> str:
    items = []
    for buffer, attributes in zip(buffers, [*(dicts or ()), *[NO_ATTRIBUTES] * len(buffers)], strict=False):
        items.append(printer.typed([buffer]) + (f" {attributes.text}" if attributes.entries else ""))
    return f" {keyword}({', '.join(items)})" if items else ""
