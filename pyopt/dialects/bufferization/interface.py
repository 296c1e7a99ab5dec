"""How an op on tensors takes part in bufferization.

Each dialect describes its ops in a module `bufferization`, which is loaded when they turn up:

    @bufferizable
    def insert(op: tensor.Insert, context: Context) -> Bufferization:
        def rewrite(rewriter: BufferRewriter) -> None:
            buffer = rewriter.buffer(op.dest)
            rewriter.add(memref.Store(op.scalar, buffer, op.indices))
            rewriter.replace_by_buffers(op, [buffer])

        return Bufferization(rewrite, {1: update(op.result)})

The description assumes that each operand is *in place*: the op works on the very buffer of that tensor. Where that
would change what the program computes, the analysis gives the op a copy.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from pyopt.dialects.bufferization.layouts import BufferType, contiguous_type, strided_type
from pyopt.ir.attributes import Attribute
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType, UnrankedTensorType
from pyopt.ir.symbols import Symbols
from pyopt.ir.tables import OpTable
from pyopt.ir.types import FunctionType
from pyopt.support.diagnostics import CompileError

if TYPE_CHECKING:
    from pyopt.dialects.bufferization.rewriter import BufferRewriter

Layouts = Literal["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"]


def is_tensor(value: Value) -> bool:
    return isinstance(value.type, TensorType | UnrankedTensorType)


class Use(NamedTuple):
    op: Op
    position: int

    @property
    def value(self) -> Value:
        return self.op.operands[self.position]


class Access(NamedTuple):
    """What an op does with the buffer of one operand."""

    reads: bool = True  # whether the contents matter
    writes: bool = False
    aliases: Sequence[Value] = ()  # the results or block arguments that may then be in that buffer
    equivalents: Collection[Value] = ()  # those of them that have all its elements, in their order
    receivers: Sequence[Value] = ()  # the values that the buffer is passed to, whose type must fit it
    read_through: Sequence[Value] = ()  # the contents also matter if those of one of these do
    must_be_in_place: bool = False
    lingers: bool = False  # whether the buffer stays in use after the op


READ = Access()
INSPECT = Access(reads=False)  # only the shape matters


def update(result: Value, reads: bool = True) -> Access:
    """The op writes the buffer, which then holds `result`."""
    return Access(reads, writes=True, aliases=[result], equivalents=[result])


def view(result: Value, is_whole: bool = True, reads: bool = False) -> Access:
    """`result` is all or part of the buffer."""
    return Access(reads, aliases=[result], equivalents=[result] if is_whole else [], read_through=[result])


class Clash(NamedTuple):
    """A write to a buffer that may run between the definition of a tensor in that buffer and a read of it."""

    read: Use
    write: Use
    is_repeated: bool  # whether the read may see the write of an earlier trip


class Findings(Protocol):
    """What an op may ask of the analysis, and tell it."""

    def same_elements(self, first: Value, second: Value) -> bool:
        """Whether, if both are in one buffer, equal indices give the same place."""

    def lies_in_slot(self, value: Value, insertion: Op) -> bool:
        """Whether the value stems only from the slice that `insertion` overwrites."""

    # Once all is decided.

    def same_buffer(self, first: Value, second: Value) -> bool:
        """Whether both are sure to be in one buffer, and to fill it alike."""

    def equate(self, result: Value, use: Use) -> None:
        """Says that the result is in the buffer that the operand brings."""

    def hand_over(self, loop: Op, lanes: Sequence[Lane]) -> None:
        """Copies those of the tensors that a region of a loop passes on which would share their buffer."""


class Lane(NamedTuple):
    """A tensor that a loop passes on, to the receivers of its access."""

    use: Use
    stays: bool  # whether it is in the buffer that this lane always has
    own: Collection[Value] = ()  # the arguments of the region whose buffer it may take


TypeOf = Callable[[int], BufferType]  # the buffer type of an operand


class Bufferization(NamedTuple):
    """All that bufferization needs to know of one op. Its *values* are its results and the arguments of its blocks."""

    rewrite: Callable[[BufferRewriter], None]
    accesses: Mapping[int, Access] = {}  # by the position of the operand; the others are `READ`
    buffer_type: Callable[[Value, TypeOf], BufferType] | None = None  # by default, that of the operand it aliases
    read_only: Collection[Value] = ()  # the values whose buffer must not be written
    shared: Sequence[Sequence[Value]] = ()  # groups of values that may be in one buffer, whatever is in place
    contents: Literal["undefined", "new", "as accessed"] = "as accessed"  # of its results
    runs_once: bool = False  # whether its regions do, if it is no `RegionBranch`
    is_slot: Callable[[Value], bool] | None = None  # for an insertion: whether a value is the slice that it overwrites
    tolerates: Callable[[Clash, Findings], bool] | None = None  # asked if the op is the reader or the writer
    settle: Callable[[Findings], None] | None = None  # runs once all is decided, and after that of nested ops


class Options(NamedTuple):
    """As the options of `--one-shot-bufferize`."""

    function_boundaries: bool = False
    boundary_layouts: Layouts = "infer-layout-map"
    unknown_layouts: Layouts = "fully-dynamic-layout-map"
    allow_unknown_ops: bool = False
    allow_allocations_from_loops: bool = False
    dialects: Collection[str] = ()
    copy_before_write: bool = False
    default_space: Literal["none", "encoding", "error"] = "none"
    alignment: int | None = 64
    heuristic: str = "bottom-up"
    seed: int = 0


class Summary(NamedTuple):
    """What the callers of a function need to know. Numbers are positions among its arguments or results."""

    signature: FunctionType  # on buffers
    read: Collection[int]
    written: Collection[int]
    aliases: Mapping[int, Sequence[int]]  # by argument, the results that may be in its buffer
    equivalents: Mapping[int, int] = {}  # by result, the argument whose buffer it is
    shared: Sequence[Sequence[int]] = ()
    read_only: Collection[int] = ()


class Context:
    """What one run of bufferization over a module knows."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.symbols = Symbols()
        self.summaries: dict[Op, Summary] = {}
        self.presumed: set[Op] = set()  # the functions that had a caller before they had a summary

    def allows(self, op: Op) -> bool:
        """Whether the options ask for the op to be bufferized."""
        if op.dialect == "func" and not self.options.function_boundaries:
            return False
        return not self.options.dialects or op.dialect in self.options.dialects

    def describe(self, op: Op) -> Bufferization | None:
        """`None` if the op stays on tensors. Bridges to buffers are heard whatever the options ask for."""
        describe = BUFFERIZATIONS.find(op) if self.allows(op) or op.dialect == "bufferization" else None
        return describe(op, self) if describe else None

    def default_space(self, tensor: Value) -> Attribute | None:
        """The memory space of a buffer for which nothing else gives one."""
        if self.options.default_space == "error":
            raise CompileError(tensor.location, f"could not infer the memory space of a '{tensor.type}'")
        return self.encoded_space(tensor.type)

    def encoded_space(self, type: object) -> Attribute | None:
        return type.encoding if isinstance(type, TensorType) and self.options.default_space == "encoding" else None

    def new_type(self, tensor: Value) -> BufferType:
        return contiguous_type(tensor.type, self.default_space(tensor))

    def unknown_type(self, tensor: Value) -> BufferType:
        """The buffer type of a tensor that comes from an op that stays on tensors."""
        make = contiguous_type if self.options.unknown_layouts == "identity-layout-map" else strided_type
        return make(tensor.type, self.default_space(tensor))


BUFFERIZATIONS = OpTable[Callable[[Op, Context], Bufferization | None]]("bufferization")
bufferizable = BUFFERIZATIONS.add
