"""What the rewrites of structured ops share."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.ir.affine_expr import AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Region, Value
from pyopt.ir.indices import StaticOrDynamic, split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.patterns import CANONICALIZATIONS, Rule

# Whether a producer may be merged with a consumer. It is asked only where that would be right.
Control = Callable[[Op, Op], bool]


def always(*ops: Op) -> bool:
    return True


def never(*ops: Op) -> bool:
    return False


def has_one_use(producer: Op, consumer: Op) -> bool:
    used = [result for result in producer.results if result.users]
    return len(used) == 1 and used[0].sole_user is not None


def canonicalizations_of(*kinds: type[Op]) -> list[Rule]:
    return list(dict.fromkeys(pattern for kind in kinds for pattern in CANONICALIZATIONS.for_op(kind)))


def plain_loops(subscripts: Iterable[AffineExpr]) -> Iterator[int]:
    """The loops that are a subscript on their own. Each takes its bound from such a dimension."""
    return (subscript.position for subscript in subscripts if isinstance(subscript, AffineDim))


def overwrites(op: linalg.Structured, position: int) -> bool:
    """Whether the op writes each element of an output. It writes none if a loop that it lacks has no trips."""
    walked, trips = op.indexing_maps[position].positions, op.static_loop_ranges
    return walked is not None and all(count for loop, count in enumerate(trips) if loop not in walked)


def emit_empty_like(builder: Builder, value: Value) -> Value:
    assert isinstance(value.type, TensorType)
    sizes: Sequence[StaticOrDynamic] = sizes_of(builder, value)
    return builder.value(tensor.Empty(split_mixed(sizes)[0], result=value.type))


def make_generic(
    inputs: Sequence[Value], outputs: Sequence[Value], maps: Sequence[AffineMap], iterators: Sequence[str], body: Region
) -> linalg.Generic:
    types = linalg.tensor_types(outputs)
    return linalg.Generic(
        inputs, outputs, result_tensors=types, indexing_maps=maps, iterator_types=iterators, body=body
    )


def index_ops(payload: Region) -> list[linalg.Index]:
    return [op for op in payload.entry if isinstance(op, linalg.Index)]
