"""The interface of the ops that define or declare a function."""

from pyopt.ir.attributes import DictAttr
from pyopt.ir.graph import Region
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol
from pyopt.ir.traits import AffineScope, AllocationScope, IsolatedFromAbove
from pyopt.ir.types import FunctionType, Type


class FunctionLike(Op, traits=(Symbol, IsolatedFromAbove, AffineScope, AllocationScope)):
    """A named function. Its body has no blocks if it is only declared."""

    sym_name: str
    function_type: FunctionType
    sym_visibility: str | None
    arg_attrs: tuple[DictAttr, ...] | None
    res_attrs: tuple[DictAttr, ...] | None
    body: Region

    @property
    def signature(self) -> FunctionType:
        """The inputs and results. Override it where `function_type` is of the dialect's own kind."""
        return self.function_type

    @property
    def entry_types(self) -> tuple[Type, ...]:
        """The arguments that the entry block must have."""
        return self.signature.inputs

    @property
    def is_public(self) -> bool:
        return self.sym_visibility in (None, "public")
