"""Whole tensors, read from and written to buffers."""

from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import RankedMemRef, RankedTensor
from pyopt.ir.fields import operand, result
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, compatible_shapes
from pyopt.syntax.attributes.dialect_values import keep_as_written

keep_as_written("#iree_codegen.lowering_config", "#iree_codegen.translation_info", "#iree_codegen.workgroup_mapping")


def _check_fit(op: Op, buffer: MemRefType, tensor: TensorType) -> None:
    if buffer.element is not tensor.element or not compatible_shapes(buffer.shape, tensor.shape):
        raise op.error(f"expects '{buffer}' and '{tensor}' to agree in shape and element type")


class LoadFromBuffer(ResultShapes, name="iree_codegen.load_from_buffer"):
    """Reads all of a buffer as a tensor."""

    buffer = operand(RankedMemRef, "read")
    result = result(RankedTensor)
    syntax = "$buffer attr-dict `:` type($buffer) `->` type($result)"

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return sizes_of(builder, self.buffer)

    def verify(self) -> None:
        _check_fit(self, self.buffer.type, self.result.type)


class StoreToBuffer(Op, name="iree_codegen.store_to_buffer"):
    """Writes a tensor over all of a buffer."""

    tensor = operand(RankedTensor)
    buffer = operand(RankedMemRef, "write")
    syntax = "$tensor `,` $buffer attr-dict `:` type($tensor) `into` type($buffer)"

    def verify(self) -> None:
        _check_fit(self, self.buffer.type, self.tensor.type)
