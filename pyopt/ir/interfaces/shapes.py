"""The interface of ops whose results have sizes that follow from their operands."""

from pyopt.ir.builder import Builder
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op


class ResultShapes(Op):
    """An op that can tell the sizes of its results without being run."""

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        """Builds the size of each dimension of one result, from the operands alone."""
        raise NotImplementedError
