"""Vectors, tensors and memrefs."""

import math
from collections.abc import Iterable, Sequence
from typing import Self

from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute, DictAttr, IntegerAttr, StringAttr, spell_untyped
from pyopt.ir.interned import Spelled
from pyopt.ir.layouts import Extent, StridedLayout, contiguous_strides, spell_extent, strides_of_map
from pyopt.ir.types import FunctionType, NoneType, TupleType, Type
from pyopt.support.memo import lazy

Shape = tuple[Extent, ...]


def spell_shape(shape: Iterable[Extent]) -> str:
    """The `4x?x` that precedes an element type."""
    return "".join([f"{spell_extent(size)}x" for size in shape])


def compatible_shapes(first: Sequence[Extent], second: Sequence[Extent]) -> bool:
    """Whether both could be the same at run time."""
    return len(first) == len(second) and all(
        a is None or b is None or a == b for a, b in zip(first, second, strict=True)
    )


class ShapedType(Type):
    """A type with a rank. A dynamic size is `None`."""

    shape: Shape
    element: Type

    @lazy
    def rank(self) -> int:
        return len(self.shape)

    @lazy
    def is_static(self) -> bool:
        return None not in self.shape

    @lazy
    def static_shape(self) -> tuple[int, ...]:
        assert self.is_static, f"{self} has a dynamic size"
        return tuple(size or 0 for size in self.shape)

    @lazy
    def element_count(self) -> int:
        return math.prod(self.static_shape)

    @property
    def scalar(self) -> Type:
        return self.element

    def with_element(self, element: Type) -> Self:
        return self.replace(element=element)


class UnrankedType(Type):
    element: Type

    @property
    def scalar(self) -> Type:
        return self.element

    def with_element(self, element: Type) -> Self:
        return self.replace(element=element)


class VectorType(ShapedType):
    shape: tuple[int, ...]
    scalable: tuple[bool, ...] = ()  # one flag per dimension, once settled

    def settle(self) -> None:
        self.scalable = self.scalable if any(self.scalable) else (False,) * len(self.shape)
        if not all(size is not None and size > 0 for size in self.shape):
            raise ValueError("vector types must have positive constant sizes")
        if not self.element.fits_in_vector():
            raise ValueError(f"vector elements must be int/index/float type but got '{self.element}'")

    @lazy
    def is_scalable(self) -> bool:
        return True in self.scalable

    def fits_in_memref(self) -> bool:
        return True

    def spell(self) -> str:
        sizes = [f"[{size}]x" if flag else f"{size}x" for size, flag in zip(self.shape, self.scalable, strict=True)]
        return f"vector<{''.join(sizes)}{self.element.text}>"


def _check_tensor_element(element: Type) -> None:
    shaped = isinstance(element, ShapedType | UnrankedType) and not isinstance(element, VectorType)
    if shaped or isinstance(element, FunctionType | NoneType | TupleType):
        raise ValueError(f"invalid tensor element type: '{element}'")


class TensorType(ShapedType):
    encoding: Attribute | None = None

    def settle(self) -> None:
        _check_tensor_element(self.element)

    def spell(self) -> str:
        encoding = f", {self.encoding.text}" if self.encoding else ""
        return f"tensor<{spell_shape(self.shape)}{self.element.text}{encoding}>"


class UnrankedTensorType(UnrankedType):
    def settle(self) -> None:
        _check_tensor_element(self.element)

    def spell(self) -> str:
        return f"tensor<*x{self.element.text}>"


def _settle_space(element: Type, space: Attribute | None) -> Attribute | None:
    if not element.fits_in_memref():
        raise ValueError("invalid memref element type")
    if isinstance(space, IntegerAttr):
        return space if space.value else None
    if space and space.is_builtin and not isinstance(space, StringAttr | DictAttr):
        raise ValueError("unsupported memory space Attribute")
    return space


def _spell_extras(*extras: Spelled | None) -> str:
    return "".join([f", {spell_untyped(extra)}" for extra in extras if extra])


class MemRefType(ShapedType):
    layout: AffineMap | StridedLayout | None = None  # `None` is row-major and contiguous
    space: Attribute | None = None

    def settle(self) -> None:
        self.space = _settle_space(self.element, self.space)
        if isinstance(self.layout, StridedLayout) and len(self.layout.strides) != self.rank:
            raise ValueError("expected the number of strides to match the rank")
        if isinstance(self.layout, AffineMap):
            if self.layout.dims != self.rank:
                raise ValueError(
                    f"memref layout mismatch between rank and affine map: {self.rank} != {self.layout.dims}"
                )
            if self.layout.is_identity:
                self.layout = None

    @lazy
    def strided(self) -> StridedLayout | None:
        """The layout as strides and an offset, however it is written, if it can be put that way."""
        if isinstance(self.layout, AffineMap):
            return strides_of_map(self.layout, self.shape)
        return self.layout or StridedLayout(contiguous_strides(self.shape))

    def fits_in_memref(self) -> bool:
        return True

    def spell(self) -> str:
        return f"memref<{spell_shape(self.shape)}{self.element.text}{_spell_extras(self.layout, self.space)}>"


class UnrankedMemRefType(UnrankedType):
    space: Attribute | None = None

    def settle(self) -> None:
        self.space = _settle_space(self.element, self.space)

    def fits_in_memref(self) -> bool:
        return True

    def spell(self) -> str:
        return f"memref<*x{self.element.text}{_spell_extras(self.space)}>"
