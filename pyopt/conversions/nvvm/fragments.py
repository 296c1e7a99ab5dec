"""Finds the variant of PTX's WMMA instructions that a `!gpu.mma_matrix` belongs to."""

from typing import NamedTuple

from pyopt.dialects import gpu, nvvm
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type, f16, f32, f64, i8, i32
from pyopt.rewrite.conversion import Refused

_FRAGS = {"AOp": "a", "BOp": "b", "COp": "c"}

# What each of PTX's element types is in a matrix.
_ELEMENTS: dict[str, Type] = {"f16": f16, "f32": f32, "tf32": f32, "f64": f64, "s8": gpu.si8, "u8": gpu.ui8, "s32": i32}


class Fragment(NamedTuple):
    """One thread's share of matrix `frag`, which is "a", "b" or "c", in a multiplication."""

    variant: nvvm.Variant
    frag: str

    @staticmethod
    def of(matrix: gpu.MmaMatrixType) -> "Fragment":
        """A matrix shows only two of m, n and k, so this takes the first variant that fits."""
        candidates = [Fragment(variant, _FRAGS[matrix.role]) for variant in nvvm.VARIANTS]
        for fragment in candidates:
            if fragment.matrix is matrix:
                return fragment
        supported = dict.fromkeys(spell_matrix(fragment.matrix) for fragment in candidates)
        raise Refused(f"'{matrix}' is not supported: \"{matrix.role}\" must be one of {', '.join(supported)}")

    @property
    def matrix(self) -> gpu.MmaMatrixType:
        shape = self.variant.geometry.shape_of(self.frag)
        return gpu.MmaMatrixType(shape, _ELEMENTS[self.eltype], f"{self.frag.upper()}Op")

    @property
    def eltype(self) -> str:
        return self.variant.element_of(self.frag)

    @property
    def type(self) -> Type:
        return self.variant.fragment_type(self.frag)

    @property
    def registers(self) -> tuple[Type, ...]:
        return self.variant.registers(self.frag)

    @property
    def lanes_type(self) -> Type:
        """The type in which to compute on a register. Bytes and tf32 travel as i32, which hides their elements."""
        if self.eltype in ("s8", "u8"):
            return VectorType((4,), i8)
        return f32 if self.eltype == "tf32" else self.registers[0]


def multiplication_of(*matrices: gpu.MmaMatrixType) -> nvvm.Variant:
    """The variant that takes these matrices as A, B and C."""
    for variant in nvvm.VARIANTS:
        if tuple(Fragment(variant, frag).matrix for frag in "abc") == matrices:
            return variant
    shapes: dict[str, list[str]] = {}
    for variant in nvvm.VARIANTS:
        elements = f"{_ELEMENTS[variant.factor]} into {_ELEMENTS[variant.accumulator]}"
        shapes.setdefault(elements, []).append(str(variant.geometry))
    supported = "; ".join(f"{elements} at {', '.join(geometries)}" for elements, geometries in shapes.items())
    lhs, rhs, acc = map(spell_matrix, matrices)
    raise Refused(f"tensor cores can't multiply {lhs} by {rhs} into {acc}; as m x n x k, they multiply {supported}")


def spell_matrix(matrix: gpu.MmaMatrixType) -> str:
    rows, columns = matrix.shape
    return f"{rows}x{columns}x{matrix.element}"
