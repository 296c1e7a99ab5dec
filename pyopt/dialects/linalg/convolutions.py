"""Convolutions and poolings, whose loops and maps follow from the layouts in their names.

A layout has a letter for each dimension: `n` batch, `g` group, `c` channel, `f` filter, `m` channel
multiplier, and `d`, `h`, `w` for space. Among loops, `D`, `H`, `W` run over the window.
"""

from typing import ClassVar, Self

from pyopt.dialects.linalg.arithmetic import Arithmetic
from pyopt.dialects.linalg.contractions import MultiplyAdd
from pyopt.dialects.linalg.named import MEMOIZED_MAPS, Named, declare
from pyopt.dialects.linalg.structured import MapsKind, shape_of
from pyopt.editions import Change, current_edition
from pyopt.editions.history import GROUPED_FILTERS
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.elements import DenseAttr
from pyopt.ir.fields import optional_attribute
from pyopt.ir.graph import Value
from pyopt.ir.shaped import compatible_shapes
from pyopt.ir.types import i64
from pyopt.syntax.attributes.constraints import InstanceKind
from pyopt.syntax.reading.reader import Reader

FEWER_LAYOUTS = Change("2021-10-08", "linalg.conv, linalg.pooling_max and their relatives were removed")

StepsKind = InstanceKind(DenseAttr, "i64 elements attribute", lambda steps: steps.type.element is i64)

_SPACE = "dhw"
_TO_WINDOW = str.maketrans(_SPACE, _SPACE.upper())


class Sliding(Named):
    """Slides a window over an image. The first input is the image, and the second has the window's shape."""

    strides = optional_attribute(StepsKind)
    dilations = optional_attribute(StepsKind)

    image_layout: ClassVar[str]
    window_layout: ClassVar[str]
    loop_order: ClassVar[str] = ""  # by default the output's dimensions, then the rest of the window's
    takes_steps: ClassVar[bool] = True  # whether it may have strides and dilations
    shows_maps = True

    @property
    def output_layout(self) -> str:
        layout = self.image_layout.replace("c", "f") if "f" in self.window_layout else self.image_layout
        return layout + "m" * ("m" in self.window_layout)

    @property
    def space(self) -> list[str]:
        return [letter for letter in self.image_layout if letter in _SPACE]

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        window, output = self.window_layout.translate(_TO_WINDOW), self.output_layout
        loops = dict.fromkeys(self.loop_order or output + window)
        plain: dict[str, AffineExpr] = {letter: AffineDim(position) for position, letter in enumerate(loops)}
        sliding = plain.copy()
        for axis, letter in enumerate(self.space):
            stride, dilation = _step(self.strides, axis), _step(self.dilations, axis)
            sliding[letter] = plain[letter] * stride + plain[letter.upper()] * dilation
        image_map = AffineMap.of(len(loops), 0, [sliding[letter] for letter in self.image_layout])
        others = [window, *[""] * (self.arity - 2), output]
        return image_map, *[AffineMap.of(len(loops), 0, [plain[letter] for letter in layout]) for layout in others]

    def verify(self) -> None:
        super().verify()
        for name, steps in (("strides", self.strides), ("dilations", self.dilations)):
            if not steps:
                continue
            if not self.takes_steps:
                raise self.error(f"takes no '{name}'; the convolutions with two layouts in their name do")
            if steps.type.shape != (len(self.space),):
                raise self.error(f"expected '{name}' to have shape [{len(self.space)}], but got '{steps.type}'")
            if 0 in steps.raw:
                raise self.error(f"expected '{name}' to hold no zero")


def _step(steps: DenseAttr | None, axis: int) -> int:
    return steps.expanded()[axis] if steps else 1


class Convolution(Sliding, MultiplyAdd):
    """Adds to each output element the products of a filter with the part of the image under it."""


class Conv2DNgchwFgchw(Convolution, name="linalg.conv_2d_ngchw_fgchw"):
    """Convolves an NGCHW image with a filter in FGCHW layout."""

    image_layout = "ngchw"
    window_layout = "fgchw"

    @classmethod
    def read(cls, reader: Reader) -> Self:
        op = super().read(reader)
        op.date_by_filter(reader)
        return op

    def modernize(self, reader: Reader) -> None:
        cached = self.attributes.get(MEMOIZED_MAPS)
        if isinstance(cached, ArrayAttr) and MapsKind.accepts(cached) and len(maps := MapsKind.decode(cached)) == 3:
            _, filter, output = maps
            if filter.results[:2] == output.results[1:3]:
                reader.evidence.meant_before[GROUPED_FILTERS] = None
            else:
                reader.saw(GROUPED_FILTERS, True, reader.op_pos)
        self.date_by_filter(reader)
        super().modernize(reader)

    def date_by_filter(self, reader: Reader) -> None:
        """This name once stood for a GFCHW filter. Today such a filter is a likely mistake, so it proves nothing."""
        if not self.takes_filter_as("gf"):
            reader.saw(GROUPED_FILTERS, True, reader.op_pos)
        elif not self.takes_filter_as("fg"):
            reader.saw_tolerated(GROUPED_FILTERS)

    def takes_filter_as(self, order: str) -> bool:
        """Whether the filter's first two sizes may be those of the groups and the filters, in that order."""
        shapes = [shape_of(operand) for operand in self.operands]
        if [len(shape) for shape in shapes] != [5, 5, 5]:
            return True
        image, filter, output = shapes
        sizes = {"g": image[1] if output[1] is None else output[1], "f": output[2]}
        return compatible_shapes(filter[:2], tuple(sizes[letter] for letter in order))

    def verify(self) -> None:
        if self.takes_filter_as("gf") and not self.takes_filter_as("fg"):
            raise self.error(
                "has a filter in GFCHW layout: use 'linalg.conv_2d_ngchw_gfchw', "
                "or pass --edition if the text is from MLIR 17 or older"
            )
        if not current_edition().has(GROUPED_FILTERS):
            raise self.error(f"can't be written as before {GROUPED_FILTERS.date}, when its name meant a GFCHW filter")
        super().verify()


class Pooling(Sliding):
    """Combines into each output element the part of the image under the window."""

    function: ClassVar[str]

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        pixel, _, total = elements
        return scalars.apply(self.function, total, scalars.cast(pixel, unsigned=self.function.endswith("unsigned")))


# Each op's name after `conv_` or `depthwise_conv_`, and the order of its loops where that is unusual.
_CONVOLUTIONS = """
    1d_nwc_wcf 1d_ncw_fcw
    2d_nhwc_hwcf 2d_nhwc_hwcf_q 2d_nhwc_fhwc 2d_nhwc_fhwc_q 2d_nchw_fchw 2d_nchw_fchw_q
    2d_ngchw_gfchw 2d_ngchw_gfchw_q 2d_nhwgc_gfhwc 2d_nhwgc_gfhwc_q
    3d_ndhwc_dhwcf 3d_ndhwc_dhwcf_q 3d_ncdhw_fcdhw
"""
_DEPTHWISE = """
    1d_nwc_wc 1d_nwc_wcm 1d_ncw_cw:nwcW
    2d_nhwc_hwc 2d_nhwc_hwc_q 2d_nhwc_hwcm 2d_nhwc_hwcm_q 2d_nchw_chw:nhwcHW
    3d_ndhwc_dhwc:ndhwDHWc 3d_ndhwc_dhwcm:ndhwmDHWc 3d_ncdhw_cdhw:ndhwDHWc
"""
_RETIRED_CONVOLUTIONS = "1d_input_ncw_filter_wcf 2d_input_nchw_filter_hwcf 3d_input_ncdhw_filter_dhwcf"

# The convolutions of 2021 whose names don't spell both layouts: name, image, filter and the order of the loops.
_UNSTEPPED = """
    conv_1d_nwc nwc fwc nwfWc
    conv_1d_ncw ncw fcw nfwWc
    conv_2d_nhwc nhwc fhwc nhwfHWc
    conv_3d_ndhwc ndhwc fdhwc ndhwfDHWc
    conv_3d_ncdhw ncdhw fcdhw nfdhwDHWc
"""
_STEPPED = """
    conv_2d_nchw nchw fchw nfhwcHW
    conv_2d_input_nhwc_filter_ohwi_poly nhwc fhwc nhwHWfc
    conv_2d_input_nhwc_filter_ohwi_poly_q nhwc fhwc nhwHWfc
    depthwise_conv_2d_input_nhwc_filter_hwc_poly nhwc hwc nhwHWc
"""

# By layout, the endings of the poolings' names; by ending, what they compute.
_POOLINGS = {
    "nwc": "sum max min max_unsigned min_unsigned",
    "ncw": "sum max",
    "nhwc": "sum max min max_unsigned min_unsigned",
    "nchw": "sum max",
    "ndhwc": "sum max min",
}
_COMBINERS = {
    "sum": ("add", "sum"),
    "max": ("max_signed", "greatest element"),
    "min": ("min_signed", "least element"),
    "max_unsigned": ("max_unsigned", "greatest unsigned element"),
    "min_unsigned": ("min_unsigned", "least unsigned element"),
}


def _declare_convolution(name: str, image: str, filter: str, loop_order: str, **members: object) -> None:
    verb = "Convolves" if "f" in filter else "Convolves each channel of"
    is_quantized = name.endswith("_q")
    summary = f"{verb} an {image.upper()} image with a filter in {filter.upper()} layout"
    summary += ", less their zero points." if is_quantized else "."
    members |= {"image_layout": image, "window_layout": filter, "loop_order": loop_order}
    declare(Convolution, name, summary, arity=4 if is_quantized else 2, **members)


def _declare_by_name(prefix: str, rows: str, until: Change | None = None) -> None:
    for row in rows.split():
        name, _, loop_order = row.partition(":")
        image, filter = [word for word in name.split("_")[1:] if word not in ("input", "filter", "q")]
        _declare_convolution(prefix + name, image, filter, loop_order, until=until)


def _declare_by_row(rows: str, takes_steps: bool) -> None:
    for row in rows.strip().splitlines():
        _declare_convolution(*row.split(), takes_steps=takes_steps, until=FEWER_LAYOUTS)


def _declare_poolings() -> None:
    for image, endings in _POOLINGS.items():
        members = {"image_layout": image, "window_layout": image.strip("nc")}
        for ending in endings.split():
            function, noun = _COMBINERS[ending]
            summary = f"The {noun} of each window of an {image.upper()} image."
            declare(Pooling, f"pooling_{image}_{ending}", summary, function=function, **members)


for _layout in ("w", "hw", "dhw"):
    _summary = f"Convolves in {len(_layout)}D, without batches or channels."
    declare(
        Convolution, f"conv_{len(_layout)}d", _summary, image_layout=_layout, window_layout=_layout, takes_steps=False
    )
_declare_by_name("conv_", _CONVOLUTIONS)
_declare_by_name("conv_", _RETIRED_CONVOLUTIONS, until=FEWER_LAYOUTS)
_declare_by_name("depthwise_conv_", _DEPTHWISE)
_declare_by_row(_UNSTEPPED, takes_steps=False)
_declare_by_row(_STEPPED, takes_steps=True)
_declare_poolings()
