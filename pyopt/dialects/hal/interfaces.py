"""The interface of an executable, and the ops through which its functions reach it."""

from collections.abc import Sequence

from pyopt.dialects.hal.symbols import Container, Named
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, result, variadic_operand
from pyopt.ir.interfaces.views import NamedBuffer
from pyopt.ir.operation import Op
from pyopt.ir.traits import HasParent, Pure, UsesGrid
from pyopt.syntax.attributes.constraints import IndexKind, StringKind, SymbolRefKind


class Interface(Container, name="hal.interface"):
    """Lists the buffers that a dispatch binds."""


class InterfaceBinding(Named, name="hal.interface.binding", traits=(HasParent("hal.interface"),)):
    """One buffer: its place among the descriptors, and how it may be accessed."""

    set = attribute(IndexKind)
    binding = attribute(IndexKind)
    descriptor_type = attribute(StringKind, "type")
    access = attribute(StringKind)
    syntax = """
        $sym_name `,` `set` `` `=` `` $set `,` `binding` `` `=` `` $binding `,`
        `type` `` `=` `` $descriptor_type `,` `access` `` `=` `` $access attr-dict-with-keyword
    """


class InterfaceBindingSubspan(NamedBuffer, name="hal.interface.binding.subspan"):
    """Views a bound buffer from a byte offset on. It is never merged with another, nor removed.

    Today's op of this name, which has a `layout`, is `LayoutBindingSubspan`.
    """

    binding = attribute(SymbolRefKind)
    byte_offset = operand(Index)
    byte_length = optional_operand(Index)
    dynamic_sizes = variadic_operand(Index)
    result = result()
    syntax = """
        $binding `[` $byte_offset (`,` $byte_length^)? `]` attr-dict `:` type($result) (`{` $dynamic_sizes^ `}`)?
    """

    @property
    def buffer_name(self) -> Attribute | None:
        return self.attributes.get("binding")


class InterfaceLoadConstant(Op, name="hal.interface.load.constant", traits=(Pure,)):
    """Reads a push constant."""

    offset = attribute(IndexKind)
    result = result()
    syntax = "`offset` `=` $offset attr-dict `:` type($result)"


class WorkgroupQuery(Op, traits=(Pure,)):
    dimension = attribute(IndexKind)
    upper_bound = optional_attribute(IndexKind)
    result = result(Index)
    syntax = "`[` $dimension `]` (`upper_bound` $upper_bound^)? attr-dict `:` type($result)"

    def verify(self) -> None:
        if self.dimension not in range(3):
            raise self.error(f"expects dimension 0, 1 or 2, but got {self.dimension}")

    def result_names(self) -> Sequence[str]:
        return [f"workgroup_{self.name.rpartition('.')[2]}_{'xyz'[self.dimension]}"]


class InterfaceWorkgroupId(WorkgroupQuery, name="hal.interface.workgroup.id", traits=(UsesGrid,)):
    """This workgroup's position in the grid."""


class InterfaceWorkgroupCount(WorkgroupQuery, name="hal.interface.workgroup.count"):
    """The number of workgroups along one dimension."""


class InterfaceWorkgroupSize(WorkgroupQuery, name="hal.interface.workgroup.size"):
    """The number of invocations in a workgroup along one dimension."""
