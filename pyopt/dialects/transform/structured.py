"""Ops that rewrite one structured op as others."""

from pyopt.dialects.transform.base import SIGNATURE, Rewrite, TransformOp, consumed
from pyopt.dialects.transform.types import OpHandle
from pyopt.ir.fields import attribute, optional_attribute, region, result
from pyopt.ir.traits import GraphRegions, IsolatedFromAbove, NoTerminator
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import I64ArrayKind
from pyopt.syntax.attributes.enums import IntegerEnum


class Generalize(Rewrite, name="transform.structured.generalize"):
    """Spells out each named op as a `linalg.generic`."""


class Specialize(Rewrite, name="transform.structured.specialize"):
    """Writes each `linalg.generic` as the named op that computes the same."""


class Interchange(Rewrite, name="transform.structured.interchange"):
    """Nests the loops of each `linalg.generic` anew, given the old number of each."""

    order = optional_attribute(I64ArrayKind, "iterator_interchange", default=())
    syntax = "$target (`iterator_interchange` `=` $order^)?" + SIGNATURE
    reorders = True


class FlattenElementwise(Rewrite, name="transform.structured.flatten_elementwise"):
    """Gives each elementwise op one loop over all its elements."""


class Decompose(Rewrite, name="transform.structured.decompose"):
    """Makes a 1-D op of each 2-D convolution or pooling that has size 1 along its height or width."""


class DecomposeInterface(Rewrite, name="transform.structured.decompose_interface"):
    """Writes each `linalg.softmax` as generic ops, and gives the last of them."""


class Winograd(Rewrite, name="transform.structured.winograd_conv2d"):
    """Writes each convolution as three Winograd transforms around a batched matrix product."""

    fmr = attribute(IntegerEnum("F_2_3 F_4_3 F_2_5", i32))
    reorders = True


class DecomposeWinograd(Rewrite, name="transform.structured.decompose_winograd_op"):
    """Writes each Winograd transform as loops around small matrix products."""


class TransposeConv2D(Rewrite, name="transform.structured.transpose_conv2d"):
    """Transposes the FHWC filter of each convolution to HWCF."""


class TransposeMatmul(Rewrite, name="transform.structured.transpose_matmul"):
    """Transposes one factor of each matrix product, which then reads it the other way round."""

    side = attribute(IntegerEnum("lhs rhs", i32), "inputToTranspose", default="lhs")
    syntax = "$target (`<` $side^ `>`)?" + SIGNATURE


class Img2Col(TransformOp, name="transform.structured.convert_conv2d_to_img2col"):
    """Writes each 2-D convolution as a matrix product with a copy of the image under each window."""

    target = consumed()
    columns = result(OpHandle)
    transformed = result(OpHandle)
    syntax = "$target" + SIGNATURE
    reorders = True

    def result_names(self) -> list[str]:
        return ["img2col_tensor", "transformed"]


class InsertSliceToCopy(Rewrite, name="transform.structured.insert_slice_to_copy"):
    """Makes each insertion take a `linalg.copy` into the slice that it replaces, and gives that copy."""


class CopyToMemref(Rewrite, name="transform.structured.linalg_copy_to_memref"):
    """Writes each `linalg.copy` between memrefs as a `memref.copy`."""


class ToDestinationStyle(Rewrite, name="transform.structured.rewrite_in_destination_passing_style"):
    """Makes each `tensor.from_elements`, `tensor.generate` or `tensor.pad` fill an empty tensor."""


class Replace(Rewrite, name="transform.structured.replace", traits=(IsolatedFromAbove, GraphRegions, NoTerminator)):
    """Replaces each op by a copy of the one in its region. Neither may have operands."""

    body = region("one")
    syntax = "$target attr-dict-with-keyword $body `:` functional-type(operands, results)"

    def verify(self) -> None:
        if len(self.body.entry.ops) != 1 or self.body.entry.ops[0].operands:
            raise self.error("expects its region to hold one op, which has no operands")
