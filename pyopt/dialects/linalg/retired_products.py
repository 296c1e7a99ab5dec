"""Products that had a name for each layout or element type, and are now covered by a more general op."""

from typing import ClassVar

from pyopt.dialects.linalg.arithmetic import TypeFn
from pyopt.dialects.linalg.contractions import BatchMatmul, Dot, Matmul, MatrixProduct, Matvec, Product, Vecmat
from pyopt.dialects.linalg.named import declare
from pyopt.editions import Change

NO_TYPED_PRODUCTS = Change("2021-08-01", "products with element types in their names were removed")
NO_TRANSPOSED_PRODUCTS = Change("2025-08-08", "indexing maps replaced the transposed matrix products")


class RetiredProduct(Product):
    successor: ClassVar[type[Product | MatrixProduct]]

    def verify(self) -> None:
        super().verify()
        if "cast" in self.attributes and self.attributes.get("cast") is not TypeFn.encode("cast_signed"):
            raise self.error(f"is supported with signed casts only; use '{self.successor.name}'")


def _declare(successor: type[Product | MatrixProduct], ending: str, subscripts: str, until: Change) -> None:
    name = f"{successor.name.removeprefix('linalg.')}_{ending}"
    summary = f"A special case of `{successor.name}`."
    declare(RetiredProduct, name, summary, successor=successor, subscripts=subscripts, until=until)


for _general in (Dot, Matvec, Vecmat, Matmul, BatchMatmul):
    for _factor in ("i8", "i16", "i32"):
        _declare(_general, f"{_factor}_{_factor}_i32", _general.subscripts, NO_TYPED_PRODUCTS)
_declare(Matmul, "transpose_a", "mnk: km kn mn", NO_TRANSPOSED_PRODUCTS)
_declare(Matmul, "transpose_b", "mnk: mk nk mn", NO_TRANSPOSED_PRODUCTS)
_declare(BatchMatmul, "transpose_a", "bmnk: bkm bkn bmn", NO_TRANSPOSED_PRODUCTS)
_declare(BatchMatmul, "transpose_b", "bmnk: bmk bnk bmn", NO_TRANSPOSED_PRODUCTS)

_summary = "Multiplies two matrices that are stored, like their product, column by column."
declare(Product, "matmul_column_major", _summary, subscripts="nmk: km nk nm", until=NO_TYPED_PRODUCTS)
