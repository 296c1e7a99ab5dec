"""The types whose contents only their own ops can look at: images, and Arm's tensors."""

import re
from collections.abc import Iterator
from typing import Self

from pyopt.dialects.spirv.types import SpirvType, is_scalar, requirements_of
from pyopt.dialects.spirv.words import BitWords, Words
from pyopt.ir.layouts import Extent
from pyopt.ir.types import Type, none
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.type_reader import read_shape

Dim = Words(
    "dim",
    "Dim1D Dim2D Dim3D Cube Rect Buffer SubpassData",
    needs={
        "Dim1D": "Sampled1D|Image1D",
        "Cube": "Shader|ImageCubeArray",
        "Rect": "SampledRect|ImageRect",
        "Buffer": "SampledBuffer|ImageBuffer",
        "SubpassData": "InputAttachment",
    },
)
DepthInfo = Words("image_depth_info", "NoDepth IsDepth DepthUnknown")
ArrayedInfo = Words("image_arrayed_info", "NonArrayed Arrayed")
SamplingInfo = Words("image_sampling_info", "SingleSampled MultiSampled")
SamplerUse = Words("image_sampler_use_info", "SamplerUnknown NeedSampler NoSampler")

_FORMATS = """
    Unknown Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rg32f Rg16f R11fG11fB10f R16f Rgba16 Rgb10A2 Rg16 Rg8 R16 R8
    Rgba16Snorm Rg16Snorm Rg8Snorm R16Snorm R8Snorm Rgba32i Rgba16i Rgba8i R32i Rg32i Rg16i Rg8i R16i R8i Rgba32ui
    Rgba16ui Rgba8ui R32ui Rgb10a2ui Rg32ui Rg16ui Rg8ui R16ui R8ui R64ui R64i
"""
_BASIC_FORMATS = "Rgba32f Rgba16f R32f Rgba8 Rgba8Snorm Rgba32i Rgba16i Rgba8i R32i Rgba32ui Rgba16ui Rgba8ui R32ui"
ImageFormat = Words(
    "image_format",
    _FORMATS,
    needs=dict.fromkeys(_FORMATS.split()[1:], "StorageImageExtendedFormats")
    | dict.fromkeys(_BASIC_FORMATS.split(), "Shader")
    | dict.fromkeys(("R64ui", "R64i"), "Int64ImageEXT"),
)
ImageOperands = BitWords(
    "image_operands",
    """
    None Bias Lod Grad ConstOffset Offset ConstOffsets Sample MinLod MakeTexelAvailable MakeTexelVisible
    NonPrivateTexel VolatileTexel SignExtend ZeroExtend Nontemporal Offsets=65536
    """,
    needs={"Bias": "Shader", "MinLod": "MinLod", "SignExtend": "v1.4", "ZeroExtend": "v1.4", "Nontemporal": "v1.6"}
    | dict.fromkeys(("Offset", "ConstOffsets"), "ImageGatherExtended")
    | dict.fromkeys(
        ("MakeTexelAvailable", "MakeTexelVisible", "NonPrivateTexel", "VolatileTexel"), "v1.5 VulkanMemoryModel"
    ),
)


class ImageType(SpirvType, name="spirv.image"):
    """Texels whose components are of type `element`, which is `none` if the image doesn't say."""

    element: Type
    dim: str
    depth: str
    arrayed: str
    sampling: str
    sampler_use: str
    format: str

    def settle(self) -> None:
        if not (is_scalar(self.element) or self.element is none):
            raise ValueError(f"the components of a texel must be SPIR-V scalars, but got '{self.element}'")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        element, words = parser.read_type(), []
        for enumeration in (Dim, DepthInfo, ArrayedInfo, SamplingInfo, SamplerUse, ImageFormat):
            parser.expect(",")
            words.append(enumeration.read_value(parser))
        parser.expect(">")
        return cls(element, *words)

    def spell_body(self) -> str:
        words = self.dim, self.depth, self.arrayed, self.sampling, self.sampler_use, self.format
        return f"<{self.element.text}, {', '.join(words)}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield from Dim.requirements(self.dim) + ImageFormat.requirements(self.format)
        yield from requirements_of(self.element, storage_class)


class SampledImageType(SpirvType, name="spirv.sampled_image"):
    """An image together with the sampler that filters it."""

    image: ImageType

    def settle(self) -> None:
        if self.image.dim in ("SubpassData", "Buffer"):
            raise ValueError(f"an image of the kind {self.image.dim} can't be sampled")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        image = parser.read_type_of(ImageType, "a spirv.image")
        parser.expect(">")
        return cls(image)

    def spell_body(self) -> str:
        return f"<{self.image.text}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        return self.image.requirements(storage_class)


class ArmTensorType(SpirvType, name="spirv.arm.tensor"):
    """A tensor whose sizes are all static or all dynamic. Without a `shape`, its rank is unknown."""

    element: Type
    shape: tuple[Extent, ...] = ()

    def settle(self) -> None:
        if not is_scalar(self.element):
            raise ValueError(f"the elements of an arm.tensor must be SPIR-V scalars, but got '{self.element}'")
        if 0 in self.shape or (None in self.shape and any(self.shape)):
            raise ValueError("the sizes of an arm.tensor must be all positive or all dynamic")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        shape: tuple[Extent, ...] = ()
        if parser.match(_UNRANKED) is None and not (shape := read_shape(parser)):
            raise parser.expected("at least one size, or '*x'")
        element = parser.read_type()
        parser.expect(">")
        return cls(element, shape)

    def spell_body(self) -> str:
        return f"<{'x'.join(str(size or '?') for size in self.shape) or '*'}x{self.element.text}>"

    def requirements(self, storage_class: str | None) -> Iterator[str]:
        yield from ("TensorsARM", "SPV_ARM_tensors")
        yield from requirements_of(self.element, storage_class)


_UNRANKED = re.compile(r"\*\s*x")
