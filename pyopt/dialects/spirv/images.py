"""Reading, sampling and writing images."""

from typing import ClassVar

from pyopt.dialects.spirv.base import Float, Floats, Integer, Integers, SpirvOp, SpirvValue, Vector
from pyopt.dialects.spirv.image_types import ImageOperands, ImageType, SampledImageType
from pyopt.dialects.spirv.types import lane_count
from pyopt.editions import Change, Edition
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import exactly, instance_of
from pyopt.ir.fields import operand, optional_attribute, result, variadic_operand
from pyopt.ir.traits import Convergent, Derived, Pure
from pyopt.ir.types import Type, f32, none
from pyopt.syntax.older_forms import as_written
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

IMAGE_TYPES_LAST = Change("2025-02-26", "the types of spirv.ImageDrefGather after its operands")

_Image = instance_of(ImageType, "SPIR-V image")
_SampledImage = instance_of(SampledImageType, "SPIR-V sampled image")
_Depth = exactly(f32)
_FourNumbers = Vector.of(Integer | Float).where("vector of 4 numbers", lambda type: lane_count(type) == 4)

# How many of the op's last operands each image operand takes.
_ARGUMENT_COUNTS = {"Grad": 2} | dict.fromkeys(
    ("Bias", "Lod", "ConstOffset", "Offset", "ConstOffsets", "Sample", "MinLod", "Offsets"), 1
) | dict.fromkeys(("MakeTexelAvailable", "MakeTexelVisible"), 1)  # fmt: skip


def _syntax(*fields: str, has_result: bool = True) -> str:
    values, types = " `,` ".join(f"${it}" for it in fields), " `,` ".join(f"type(${it})" for it in fields)
    return f"""
        {values} `` custom<image_operands>($image_operands) (`,` $arguments^)? attr-dict
        `:` {types} (`,` type($arguments)^)? {"`->` type($result)" * has_result}
    """


class _TexelAccess(SpirvOp):
    """`image_operands` says what the `arguments` are. `refused` lists the properties that the image may not have."""

    image_operands = optional_attribute(ImageOperands)
    refused: ClassVar[tuple[str, ...]] = ()

    @staticmethod
    def read_image_operands(reader: Reader) -> str | None:
        if not reader.accept("["):
            return None
        words = ImageOperands.read_value(reader)
        reader.expect("]")
        return words

    def write_image_operands(self, printer: Printer) -> str:
        return f' ["{self.image_operands}"]' if self.image_operands else ""

    @property
    def words(self) -> list[str]:
        return (self.image_operands or "").split("|")

    @property
    def texel_type(self) -> Type:
        return self.results[0].type

    def verify(self) -> None:
        image = self.operands[0].type
        image = image.image if isinstance(image, SampledImageType) else image
        assert isinstance(image, ImageType)
        for word in (image.dim, image.sampling, image.sampler_use):
            if word in self.refused:
                raise self.error(f"can't work on an image that is '{word}'")
        if image.element not in (none, self.texel_type.scalar):
            raise self.error(f"the texel's components must have the image's sampled type, '{image.element}'")
        wanted = sum(_ARGUMENT_COUNTS.get(word, 0) for word in self.words)
        if (given := len(self.operands) - len(self.declaration.operands) + 1) != wanted:
            raise self.error(f"has {given} arguments for its image operands, which take {wanted}")


class ImageRead(_TexelAccess, name="spirv.ImageRead"):
    """Reads a texel of an image that has no sampler."""

    image = operand(_Image)
    coordinate = operand(Floats | Integers)
    arguments = variadic_operand(SpirvValue)
    result = result(Floats | Integers)
    syntax = _syntax("image", "coordinate")
    refused = ("NeedSampler",)


class ImageWrite(_TexelAccess, name="spirv.ImageWrite"):
    """Writes a texel of an image that has no sampler."""

    image = operand(_Image)
    coordinate = operand(Floats | Integers)
    texel = operand(Floats | Integers)
    arguments = variadic_operand(SpirvValue)
    syntax = _syntax("image", "coordinate", "texel", has_result=False)
    refused = ("NeedSampler", "SubpassData")

    @property
    def texel_type(self) -> Type:
        return self.texel.type


class ImageFetch(_TexelAccess, name="spirv.ImageFetch"):
    """Reads a texel, unfiltered, of an image that is meant for a sampler."""

    image = operand(_Image)
    coordinate = operand(Integers)
    arguments = variadic_operand(SpirvValue)
    result = result(_FourNumbers)
    syntax = _syntax("image", "coordinate")
    refused = ("Cube", "SamplerUnknown", "NoSampler")


class ImageSampleExplicitLod(_TexelAccess, name="spirv.ImageSampleExplicitLod"):
    """Samples an image at the level of detail that the image operand `Lod` or `Grad` gives."""

    image = operand(_SampledImage)
    coordinate = operand(Floats | Integers)
    arguments = variadic_operand(SpirvValue)
    result = result(_FourNumbers)
    syntax = _syntax("image", "coordinate")
    refused = ("MultiSampled",)

    def verify(self) -> None:
        super().verify()
        if ("Lod" in self.words) == ("Grad" in self.words) or "Bias" in self.words:
            raise self.error("needs exactly one of the image operands 'Lod' and 'Grad', and no 'Bias'")


class _ImplicitLod(_TexelAccess, traits=(Convergent,)):
    needs = ("Shader",)
    refused = ("MultiSampled",)

    def verify(self) -> None:
        super().verify()
        if "Lod" in self.words or "Grad" in self.words:
            raise self.error("can't have the image operands 'Lod' and 'Grad'")


class ImageSampleImplicitLod(_ImplicitLod, name="spirv.ImageSampleImplicitLod"):
    """Samples an image at the level of detail that follows from the coordinates of neighbouring fragments."""

    image = operand(_SampledImage)
    coordinate = operand(Floats)
    arguments = variadic_operand(SpirvValue)
    result = result(_FourNumbers)
    syntax = _syntax("image", "coordinate")


class ImageSampleProjDrefImplicitLod(_ImplicitLod, name="spirv.ImageSampleProjDrefImplicitLod"):
    """Compares a depth with the sample at a coordinate that is first divided by its last component."""

    image = operand(_SampledImage)
    coordinate = operand(Floats)
    depth = operand(_Depth)
    arguments = variadic_operand(SpirvValue)
    result = result(Integer | Float)
    syntax = _syntax("image", "coordinate", "depth")


class ImageDrefGather(_TexelAccess, name="spirv.ImageDrefGather", traits=(Pure,)):
    """Compares a depth with each of the four texels around a coordinate."""

    image = operand(_SampledImage)
    coordinate = operand(Floats)
    depth = operand(_Depth)
    arguments = variadic_operand(SpirvValue)
    result = result(_FourNumbers)
    syntax = _syntax("image", "coordinate", "depth")
    older_syntax = {
        IMAGE_TYPES_LAST: """
            $image `:` type($image) `,` $coordinate `:` type($coordinate) `,` $depth `:` type($depth)
            `` custom<image_operands>($image_operands) (`(` $arguments^ `:` type($arguments) `)`)? attr-dict
            `->` type($result)
        """
    }
    needs = ("Shader",)
    refused = ("Dim1D", "Dim3D", "MultiSampled")

    def modernize(self, reader: Reader) -> None:
        """mlir-opt 22 reads the older key too, but ignores it."""
        if "image_operands" not in self.attributes and (older := self.attributes.get("imageoperands")):
            reader.saw_tolerated(IMAGE_TYPES_LAST)
            self.set_attribute("imageoperands", None)
            self.set_attribute("image_operands", reader.op_attributes({"image_operands": older}).get("image_operands"))

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        if "image_operands" in attributes and not edition.has(IMAGE_TYPES_LAST):
            attributes |= as_written(type(self), {"image_operands": attributes["image_operands"]}, edition)
            attributes["imageoperands"] = attributes.pop("image_operands")


_HOLDS_IMAGE = Derived("result", "sampled_image", lambda type: type.image, "'result' is the image that is sampled")


class Image(SpirvOp, name="spirv.Image", traits=(Pure, _HOLDS_IMAGE)):
    """The image of a sampled image."""

    sampled_image = operand(_SampledImage)
    result = result(_Image)
    syntax = "$sampled_image attr-dict `:` type($sampled_image)"


class ImageQuerySize(SpirvOp, name="spirv.ImageQuerySize", traits=(Pure,)):
    """The size of an image in each dimension and, if it is arrayed, the number of its layers."""

    image = operand(_Image)
    result = result(Integers)
    syntax = "$image attr-dict `:` type($image) `->` type($result)"
    needs = ("ImageQuery|Kernel",)

    def verify(self) -> None:
        image = self.image.type
        if image.dim == "SubpassData":
            raise self.error("can't work on an image that is 'SubpassData'")
        may_have_levels = image.dim not in ("Buffer", "Rect") and image.sampling == "SingleSampled"
        if may_have_levels and image.sampler_use == "NeedSampler":
            raise self.error("can't work on an image whose size depends on the level of detail")
        sizes = {"Dim1D": 1, "Buffer": 1, "Dim3D": 3}.get(image.dim, 2) + (image.arrayed == "Arrayed")
        if lane_count(self.result.type) != sizes:
            raise self.error(f"expected a result of {sizes} components, but got '{self.result.type}'")
