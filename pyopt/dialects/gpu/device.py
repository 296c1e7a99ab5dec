"""What a running kernel can ask of the device besides its ids."""

from collections.abc import Sequence

from pyopt.dialects.gpu.attributions import AddressSpace
from pyopt.ir.constraints import AnyFloat, AnyInteger, Index, RankedMemRef
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure
from pyopt.ir.types import i8
from pyopt.syntax.attributes.constraints import StringKind


class Printf(Op, name="gpu.printf"):
    """Prints numbers by a format string, as C's function of that name does."""

    format = attribute(StringKind)
    values = variadic_operand(AnyInteger | Index | AnyFloat)
    syntax = "$format attr-dict (`,` $values^ `:` type($values))?"

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", None)]


class DynamicSharedMemory(Op, name="gpu.dynamic_shared_memory", traits=(Pure,)):
    """The bytes of workgroup memory that the launch asked for."""

    result = result(RankedMemRef)
    syntax = "attr-dict `:` type($result)"

    def verify(self) -> None:
        type = self.result.type
        if (type.shape, type.element, type.space) != ((None,), i8, AddressSpace.encode("workgroup")):
            raise self.error(f"must give 'memref<?xi8, #gpu.address_space<workgroup>>', but gives '{type}'")
