"""What the named ops of this dialect share."""

from pyopt.editions import Change
from pyopt.ir.fields import attribute, optional_attribute, region
from pyopt.ir.operation import Op
from pyopt.ir.symbols import VISIBILITIES, Symbol
from pyopt.ir.traits import IsolatedFromAbove, NoTerminator, SymbolTable
from pyopt.syntax.attributes.constraints import StringKind, SymbolNameKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

VISIBILITY_KEYWORD = Change("2021-09-01", "visibility in front of a HAL symbol's name")


class Named(Op, traits=(Symbol,)):
    """Later text has the visibility in front of `syntax`; earlier text leaves it to the dictionary."""

    sym_name = attribute(SymbolNameKind)
    sym_visibility = optional_attribute(StringKind)

    @classmethod
    def read(cls, reader: Reader) -> Op:
        keyword = reader.accept_one_of(*VISIBILITIES)
        op = reader.read_by_format(cls)
        if keyword:
            reader.saw(VISIBILITY_KEYWORD, True, reader.op_pos)
            op.set_attribute("sym_visibility", StringKind.encode(keyword))
        return op

    def write(self, printer: Printer) -> str | None:
        if not (self.sym_visibility and printer.edition.has(VISIBILITY_KEYWORD)):
            return printer.write_by_format(self)
        return f" {self.sym_visibility}{printer.write_by_format(self, shown=['sym_visibility'])}"


class Container(Named, traits=(SymbolTable, IsolatedFromAbove, NoTerminator)):
    body = region("one")
    syntax = "$sym_name attr-dict-with-keyword $body"
