"""Matrix products and their relatives. Each states its subscripts as a sum convention does."""

from functools import cache
from typing import ClassVar, Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.arithmetic import Arithmetic, TypeFn
from pyopt.dialects.linalg.named import Named
from pyopt.dialects.linalg.structured import MapsKind
from pyopt.editions import Change
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.fields import attribute, optional_attribute
from pyopt.ir.graph import Value
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

MATMUL_MAPS = Change("2024-10-10", "matrix products take indexing maps")


@cache
def _maps(subscripts: str) -> tuple[AffineMap, ...]:
    """From the loops' letters and each operand's, as in "mnk: mk kn mn". A dot stands for a scalar."""
    loops, operands = subscripts.split(":")
    return tuple(AffineMap.projection(len(loops), map(loops.index, word.strip("."))) for word in operands.split())


class MultiplyAdd(Named):
    """Adds products of two inputs to the output. A quantized op has two more: the zero point of each."""

    @property
    def is_unsigned(self) -> bool:
        return False

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        factors, zero_points, total = [], elements[2:-1], elements[-1]
        for position, element in enumerate(elements[:2]):
            factor = scalars.cast(element, unsigned=self.is_unsigned)
            factors.append(scalars.apply("sub", factor, scalars.cast(zero_points[position])) if zero_points else factor)
        return scalars.apply("add", total, scalars.apply("mul", *factors))


class Product(MultiplyAdd):
    subscripts: ClassVar[str]
    shows_maps = True

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        return _maps(self.subscripts)


class Dot(Product, name="linalg.dot"):
    """The inner product of two vectors."""

    subscripts = "k: k k ."


class Matvec(Product, name="linalg.matvec"):
    """Multiplies a matrix by a vector."""

    subscripts = "mk: mk k m"


class Vecmat(Product, name="linalg.vecmat"):
    """Multiplies a vector by a matrix."""

    subscripts = "nk: k kn n"


class BatchMatvec(Product, name="linalg.batch_matvec"):
    """Multiplies each matrix of a batch by its vector."""

    subscripts = "bmk: bmk bk bm"


class BatchVecmat(Product, name="linalg.batch_vecmat"):
    """Multiplies each vector of a batch by its matrix."""

    subscripts = "bnk: bk bkn bn"


class Mmt4D(Product, name="linalg.mmt4d"):
    """Multiplies a matrix of tiles by the transpose of another."""

    subscripts = "MNKmnk: MKmk NKnk MNmn"


class BatchMmt4D(Product, name="linalg.batch_mmt4d"):
    """A batch of `linalg.mmt4d`."""

    subscripts = "bMNKmnk: bMKmk bNKnk bMNmn"


class QuantizedMatmul(Product, name="linalg.quantized_matmul"):
    """Multiplies two matrices, after subtracting its zero point from each."""

    subscripts, arity = "mnk: mk kn . . mn", 4


class QuantizedBatchMatmul(Product, name="linalg.quantized_batch_matmul"):
    """A batch of `linalg.quantized_matmul`."""

    subscripts, arity = "bmnk: bmk bkn . . bmn", 4


class Contraction(MultiplyAdd):
    """A product whose maps the text may give, to transpose or broadcast operands."""

    indexing_maps = attribute(MapsKind)
    cast = optional_attribute(TypeFn)

    @property
    def is_unsigned(self) -> bool:
        return self.cast == "cast_unsigned"

    def verify(self) -> None:
        super().verify()
        maps = self.indexing_maps
        if len(maps) != 3 or any(map.positions is None or map.dims != maps[0].dims for map in maps):
            raise self.error("expected 3 indexing maps over the same loops, each with distinct dimensions as results")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        return cls.read_clauses(reader, clauses.accept_maps(reader))

    def write(self, printer: Printer) -> str:
        maps = clauses.spell_maps(self.indexing_maps) if "indexing_maps" in self.attributes else ""
        return maps + self.write_clauses(printer, ["indexing_maps"])


class Contract(Contraction, name="linalg.contract"):
    """Sums products over the loops that index both inputs and not the output."""

    def verify(self) -> None:
        super().verify()
        left, right, output = (set(map.positions or ()) for map in self.indexing_maps)
        for loop in range(self.loop_count):
            if loop not in output and loop not in left & right:
                raise self.error(f"expected loop #{loop} to index the output or both inputs")
        if not (left & right) - output:
            raise self.error("expected a loop to sum over: one that indexes both inputs and not the output")


class MatrixProduct(Contraction):
    """An input keeps to the loops that it has by default. It may be transposed, or else leave some out."""

    subscripts: ClassVar[str]
    has_fixed_output: ClassVar[bool] = True

    def verify(self) -> None:
        super().verify()
        maps, defaults = self.indexing_maps, _maps(self.subscripts)
        for position, (map, default) in enumerate(zip(maps, defaults, strict=True)):
            fits = _is_variant(map, default) if position < 2 else map is default or not self.has_fixed_output
            if not fits:
                raise self.error(f"can't index operand #{position} by '{map}'; the default is '{default}'")


def _is_variant(map: AffineMap, default: AffineMap) -> bool:
    """The last loop is the one that is summed over, so no input may leave it out."""
    *batch, row, column = default.results
    in_order = tuple(loop for loop in default.results if loop in map.results)
    is_arranged = map.results in (in_order, (*batch, column, row))
    return is_arranged and map.dims == default.dims and AffineDim(map.dims - 1) in map.results


class Matmul(MatrixProduct, name="linalg.matmul"):
    """Multiplies two matrices."""

    subscripts = "mnk: mk kn mn"
    indexing_maps = attribute(MapsKind, default=_maps(subscripts), since=MATMUL_MAPS)
    has_fixed_output = False


class BatchMatmul(MatrixProduct, name="linalg.batch_matmul"):
    """Multiplies each pair of matrices of a batch."""

    subscripts = "bmnk: bmk bkn bmn"
    indexing_maps = attribute(MapsKind, default=_maps(subscripts), since=MATMUL_MAPS)


class BatchReduceMatmul(MatrixProduct, name="linalg.batch_reduce_matmul"):
    """Sums the products of each pair of matrices of a batch."""

    subscripts = "bmnk: bmk bkn mn"
    indexing_maps = attribute(MapsKind, default=_maps(subscripts), since=MATMUL_MAPS)
