"""Addresses within code."""

from typing import Any

from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.functions import Func, Indirection
from pyopt.dialects.llvm.types import Pointer
from pyopt.ir.fields import attribute, result
from pyopt.ir.symbols import Symbols
from pyopt.ir.traits import ConstantLike, Pure, TiedToFunction
from pyopt.syntax.attributes.constraints import FlatRefKind, InstanceKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.records import Record


class BlockTagAttr(Record, name="llvm.blocktag"):
    """The number of a block within its function."""

    id: int


_TagKind = InstanceKind(BlockTagAttr, "#llvm.blocktag")


class BlockAddressAttr(Record, name="llvm.blockaddress"):
    """A tagged block of a function."""

    function: str
    tag: BlockTagAttr

    kinds = {"function": FlatRefKind, "tag": _TagKind}


class BlockTag(LlvmOp, name="llvm.blocktag", traits=(TiedToFunction,)):
    """Names the block that it stands in, so that its address can be taken."""

    tag = attribute(_TagKind)
    syntax = "$tag attr-dict"


class BlockAddress(LlvmOp, name="llvm.blockaddress", traits=(Pure,)):
    """A pointer to a tagged block."""

    address = attribute(InstanceKind(BlockAddressAttr, "#llvm.blockaddress"), "block_addr")
    result = result(Pointer)
    syntax = "$address attr-dict `:` type($result)"

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        function = symbols.lookup(self, self.address.function)
        if not isinstance(function, Func):
            raise self.error("must reference a function defined by 'llvm.func'")
        if all(op.tag is not self.address.tag for op in function.walk(BlockTag)):
            raise self.error("expects an existing block label target in the referenced function")


class LocalFunction(DialectAttr):
    """The constant that an `llvm.dso_local_equivalent` gives. Folds see it, but the text never holds it."""

    full_name = constant_op = "llvm.dso_local_equivalent"

    function: str


class DsoLocalEquivalent(LlvmOp, name="llvm.dso_local_equivalent", traits=(Pure, ConstantLike)):
    """A pointer to a function that acts like the named one, and lies in the same linked unit."""

    function_name = attribute(FlatRefKind)
    result = result(Pointer)
    syntax = "$function_name attr-dict `:` type($result)"

    def __init__(self, value: LocalFunction | None = None, **fields: Any) -> None:
        if value:
            fields["function_name"] = value.function
        super().__init__(**fields)

    @property
    def value(self) -> LocalFunction:
        return LocalFunction(self.function_name)

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        function = symbols.lookup(self, self.function_name)
        if not isinstance(function, Func | Indirection) or function.linkage == "extern_weak":
            raise self.error("must reference an 'llvm.func' whose linkage isn't 'extern_weak'")
