"""How code that knows no dialect measures a tensor or memref, and takes parts of it.

The dialect that is at home with the type builds the ops, in its module `parts`.
"""

from collections.abc import Sequence
from typing import Protocol, cast

from pyopt.ir import registry
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import MemRefType


class Parts(Protocol):
    def emit_size(self, builder: Builder, whole: Value, axis: int) -> Value: ...

    def take(
        self, builder: Builder, whole: Value, offsets: Sequence[StaticOrDynamic], sizes: Sequence[StaticOrDynamic]
    ) -> Value: ...

    def put(
        self,
        builder: Builder,
        part: Value,
        whole: Value,
        offsets: Sequence[StaticOrDynamic],
        sizes: Sequence[StaticOrDynamic],
    ) -> Value: ...


def parts_of(whole: Value) -> Parts:
    return cast(Parts, registry.load_part("memref" if isinstance(whole.type, MemRefType) else "tensor", "parts"))
