"""Executables, their code for each target, and their entry points."""

from pyopt.dialects.hal.symbols import Container, Named
from pyopt.ir.fields import attribute, region, variadic_operand
from pyopt.ir.operation import Op
from pyopt.ir.traits import AffineScope, HasParent, IsolatedFromAbove, Pure, Terminator
from pyopt.ir.types import index
from pyopt.syntax.attributes.constraints import AnyKind, StringKind
from pyopt.syntax.attributes.dialect_values import keep_as_written
from pyopt.syntax.printing.printer import Printer

keep_as_written("#hal.executable.target", "#hal.device.target")


class Executable(Container, name="hal.executable"):
    """Holds interfaces, and the code for each target."""


class ExecutableCode(Container, traits=(HasParent("hal.executable"),)):
    """Holds entry points, and a module with their functions."""


class ExecutableTarget(ExecutableCode, name="hal.executable.target"):
    """The code for the back ends whose names match a filter."""

    filter = attribute(StringKind, "target_backend_filter")
    syntax = "$sym_name `,` `filter` `` `=` `` $filter attr-dict-with-keyword $body"


class ExecutableVariant(ExecutableCode, name="hal.executable.variant"):
    """The code for one target; it took the place of `hal.executable.target`."""

    target = attribute(AnyKind)
    syntax = "$sym_name `,` `target` `=` qualified($target) attr-dict-with-keyword $body"

    def write(self, printer: Printer) -> str | None:
        """Today's IREE, which ends the body with a terminator, has another custom form but reads the generic one."""
        last = self.body.entry.last
        return None if last and last.name == "hal.executable.variant_end" else super().write(printer)


class ExecutableEntryPoint(
    Named,
    name="hal.executable.entry_point",
    traits=(IsolatedFromAbove, AffineScope, HasParent("hal.executable.target", "hal.executable.variant")),
):
    """Exports the function of the same name. Its region turns a workload into a number of workgroups."""

    workgroup_count = region("optional")
    syntax = "$sym_name attr-dict-with-keyword ($workgroup_count^)?"

    def verify_regions(self) -> None:
        for block in self.workgroup_count.blocks:
            if block.argument_types != (index,) * 3:
                raise self.error("expects its region to take three index arguments, the workload")
            if not isinstance(block.terminator, Return) or block.terminator.operand_types != (index,) * 3:
                raise self.error("expects its region to end with a hal.return of three indices")


class Return(Op, name="hal.return", traits=(Pure, Terminator)):
    """Ends a region with its results."""

    values = variadic_operand()
    syntax = "($values^ `:` type($values))? attr-dict"
