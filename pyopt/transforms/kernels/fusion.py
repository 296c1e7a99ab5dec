"""Decides which tensors of a function are stored in buffers. The others are computed where they are read.

Ops are visited from the last to the first, so all that is read of an op's results is known when its turn comes.
"""

from collections.abc import Callable, Sequence

from pyopt.dialects import bufferization, linalg, tensor
from pyopt.ir.effects import constant_of, has_no_effects
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tileable
from pyopt.transforms.kernels.elements import is_plain_number
from pyopt.transforms.kernels.indices import estimate
from pyopt.transforms.kernels.nests import Nest, Nests, is_straight
from pyopt.transforms.kernels.rearrangements import Reshape, is_rearrangement
from pyopt.transforms.kernels.traces import Access, Trace

_MOST_REPEATS = 4  # places in a kernel that compute an element of one tensor, as the passes of a normalization do
_MOST_PLACES = 16  # the same, for an op that computes nothing
_MOST_OPS = 200  # in a kernel


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TensorType)


def tensors_read_by(op: Op) -> list[Value]:
    captured = [value for region in op.regions for value in region.captured_values()]
    return list(filter(is_tensor, [*op.operands, *captured]))


def is_splat(value: Value) -> bool:
    return bool(splat_of(constant_of(value))) and is_plain_number(value.type.scalar)


def _is_plain_rearrangement(op: Op) -> bool:
    """The region of a pad or a `tensor.generate` runs only where it is read, and perhaps after a memref has changed."""
    return is_rearrangement(op) and has_no_effects(op) and all(map(is_straight, op.regions))


def stored_form(value: Value) -> Value:
    """The tensor whose buffer also holds this one."""
    while isinstance(value.owner, Reshape):
        value = value.owner.operands[0]
    return value


class Kernel(Trace):
    """Computes `values`, which have one shape, by its `ops`. These are listed from the last to the first."""

    def __init__(self, values: Sequence[Value], nests: Nests) -> None:
        super().__init__(nests.shapes[values[0]], nests)
        self.values = values
        self.ops: dict[Op, None] = {}

    def buffers_with(self, op: Op) -> int:
        """No fewer than it needs if it computes the op, and no earlier one."""
        read = {*self.accesses, *tensors_read_by(op)}
        pending = [value for value in read if value.owner is not op and value.owner not in self.ops]
        return len(self.values) + sum(not (is_splat(it) or isinstance(it.owner, tensor.Empty)) for it in pending)


class Plan:
    """`kernels` has the one that stores an op's results, and `copies` one that fills a new buffer for an operand.

    An op that `stays_apart` gets a kernel of its own, as do those that can't be computed element by element.
    """

    def __init__(self, block: Block, nests: Nests, most_buffers: int, stays_apart: Callable[[Op], bool]) -> None:
        self.nests, self._most_buffers = nests, most_buffers
        self.kernels: dict[Op, Kernel] = {}
        self.copies: dict[tuple[Op, int], Kernel] = {}
        self.apart = {op for op in block if self._is_apart(op, stays_apart)}
        self._stored: set[Value] = set()
        self._readers: dict[Value, dict[Kernel, None]] = {}
        self._costly = self._find_costly(block)
        for op in reversed(block.ops):
            self._visit(op)

    def _is_apart(self, op: Op, stays_apart: Callable[[Op], bool]) -> bool:
        if not (isinstance(op, Tileable) and op.results) or is_rearrangement(op):
            return False
        reads_memory = any(linalg.is_array(it) and not is_tensor(it) for inner in op.walk() for it in inner.operands)
        return reads_memory or stays_apart(op) or not self.nests[op]

    def _find_costly(self, block: Block) -> set[Op]:
        """Contractions, ops with assertions, and the ops that alone use one of these or of each other."""
        costly: set[Op] = set()
        for op in block:
            nest = self.nests[op] if op.results else None
            follows = any(it.owner in costly and len(it.users) == 1 for it in op.operands)
            if (nest and (nest.is_contraction or nest.payload.assertions)) or (follows and not (nest and nest.reduced)):
                costly.add(op)
        return costly

    def _visit(self, op: Op) -> None:
        if op in self.apart or (isinstance(op, bufferization.MaterializeInDestination) and not op.results):
            self._visit_in_place(op)
        elif not any(map(is_tensor, op.results)):
            self._stored.update(map(stored_form, tensors_read_by(op)))
        elif isinstance(op, bufferization.ToTensor) or (constant_of(op.result) and not is_splat(op.result)):
            return  # it has a buffer
        elif constant_of(op.result) or self.nests[op] or _is_plain_rearrangement(op):
            self._place(op)
        else:
            raise op.error("can't become part of a kernel")

    def _visit_in_place(self, op: Op) -> None:
        """Such an op works on a copy of each destination."""
        written = op.destination_positions if isinstance(op, Tileable) else [0]
        for position in written:
            kernel = self.copies[op, position] = Kernel([op.operands[position]], self.nests)
            kernel.note(op.operands[position], kernel.root)
            self._readers.setdefault(op.operands[position], {})[kernel] = None
        if isinstance(op, Tileable):
            captured = [value for region in op.regions for value in region.captured_values()]
            inputs = [it for at, it in enumerate(op.operands) if at not in written]
            self._stored.update(map(stored_form, filter(is_tensor, [*inputs, *captured])))

    def _place(self, op: Op) -> None:
        readers = list({kernel: None for result in op.results for kernel in self._readers.get(result, ())})
        nest = self.nests[op]
        has_assertions = bool(nest and nest.payload.assertions)
        if (
            self._stored.isdisjoint(op.results)
            and (readers or not has_assertions)
            and self._can_join(op, nest, readers)
        ):
            for kernel in readers:
                self._join(op, kernel, kernel.accesses_to(op))
            return
        kernel = self.kernels[op] = Kernel([op.results[at] for at in nest.results] if nest else op.results, self.nests)
        if nest and nest.reduced:
            kernel.admit(nest, [kernel.root])
        self._join(op, kernel, [kernel.root])

    def _join(self, op: Op, kernel: Kernel, accesses: Sequence[Access]) -> None:
        kernel.ops[op] = None
        if not constant_of(op.result):
            kernel.follow(op, accesses)
        for value in tensors_read_by(op):
            if value in kernel.accesses:
                self._readers.setdefault(value, {})[kernel] = None

    def _can_join(self, op: Op, nest: Nest | None, readers: Sequence[Kernel]) -> bool:
        if not (readers and (tensors_read_by(op) or nest)):
            return True
        is_free = not nest or nest.is_free
        for kernel in readers:
            if len(kernel.accesses_to(op)) > (_MOST_PLACES if is_free else _MOST_REPEATS):
                return False
            if len(kernel.ops) >= _MOST_OPS or kernel.buffers_with(op) > self._most_buffers:
                return False
        if not nest or is_free:
            return True
        if len(readers) > 1:
            return False
        kernel, accesses = readers[0], readers[0].accesses_to(op)
        size = estimate(*self.nests.shapes[op.results[0]])
        is_once = len(accesses) == 1 and accesses[0].trips <= size
        if nest.payload.assertions and not (is_once and accesses[0].is_whole):
            return False
        if nest.reduced:
            return kernel.admit(nest, accesses)
        if op in self._costly:  # so that it is stored by the kernel of the op that it follows
            return is_once and not kernel.is_in_loop(accesses[0])
        return not any(kernel.is_in_loop(access) and access.trips > size for access in accesses)
