"""Carries out a plan: it builds the kernels, and leaves the function with their buffers and launches."""

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import arith, bufferization, func, memref, tensor
from pyopt.ir.effects import constant_of, is_dead
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.symbols import FreshNames
from pyopt.ir.tiling import Tileable
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.fusion import Kernel, Plan, is_tensor, tensors_read_by
from pyopt.transforms.kernels.outlining import Kernels
from pyopt.transforms.kernels.rearrangements import Reshape
from pyopt.transforms.kernels.signatures import as_mixed, dense_layout, reinterpreted


def _buffer_type(value: Value[Any]) -> MemRefType:
    return MemRefType(value.type.shape, value.type.element)


class Host:
    def __init__(self, function: func.Func, plan: Plan, kernels: Kernels, names: FreshNames) -> None:
        self.function, self.plan, self.shapes, self.kernels, self.names = (
            function,
            plan,
            plan.nests.shapes,
            kernels,
            names,
        )
        self.builder = Rewriter(function.body.entry.terminator)
        self.emitter = Emitter(self.builder)
        self._buffers: dict[Value, Value] = {}
        self._last_uses: dict[Value, Op | None] = {}  # of each allocation; none if it outlives the function

    def rewrite(self) -> None:
        ops, replacements = self.function.body.entry.ops, []
        for op in ops:
            self.builder.start_at(op)
            self.emitter.location = op.location
            if isinstance(op, tensor.Extract):  # sizes may name its result, so that must last for now
                replacements.append(
                    (op, self._use(self.builder.add(memref.Load(self.buffer_of(op.tensor), op.indices))))
                )
            else:
                self._rewrite(op)
        for buffer, user in self._last_uses.items():
            if user:
                Rewriter.after(user).add(memref.Dealloc(buffer))
        for op, load in replacements:
            self.builder.replace(op, load)
        for op in reversed(ops):
            is_moved = any(map(is_tensor, op.results)) or isinstance(op, bufferization.MaterializeInDestination)
            if op.parent and not op.is_used and (is_moved or is_dead(op)):
                self.builder.erase(op)

    def _rewrite(self, op: Op) -> None:
        if kernel := self.plan.kernels.get(op):
            self._buffers.update(zip(kernel.values, self._run(kernel), strict=True))
        elif op in self.plan.apart and isinstance(op, Tileable):
            self._run_apart(op)
        elif isinstance(op, bufferization.MaterializeInDestination) and not op.results:
            self._use(self.builder.add(memref.Copy(*self._run(self.plan.copies[op, 0]), op.dest)))
        elif isinstance(op, bufferization.ToTensor):  # the memref may change before the tensor is read
            copy = self._buffers[op.result] = self._allocate(op.result)
            self._use(self.builder.add(memref.Copy(op.memref, copy)))
        elif not any(map(is_tensor, op.results)):
            for value in dict.fromkeys(tensors_read_by(op)):
                if isinstance(value.owner, Op) and not constant_of(value):
                    self._hand_over(value, op)

    # Buffers.

    def sizes_of(self, value: Value) -> list[StaticOrDynamic]:
        """A value for each dynamic dimension, even if it turns out to be constant."""
        pairs = zip(self.shapes[value], _buffer_type(value).shape, strict=True)
        return [self.emitter.index(size) if static is None else static for size, static in pairs]

    def _allocate(self, value: Value[Any]) -> Value:
        dynamic = [size for size in self.sizes_of(value) if isinstance(size, Value)]
        allocation = self.builder.add(memref.Alloc(dynamic, (), result=_buffer_type(value)))
        self._last_uses[allocation.result] = allocation
        return allocation.result

    def buffer_of(self, value: Value) -> Value:
        """Of an argument, a constant, a stored tensor, or a reshape of one of these."""
        if value not in self._buffers:
            builder, type = self.builder, _buffer_type(value)
            if isinstance(value.owner, Reshape):
                layout = as_mixed(self.emitter, dense_layout(self.shapes[value]))
                self._buffers[value] = reinterpreted(builder, self.buffer_of(value.owner.operands[0]), type, layout)
            elif constant := constant_of(value):
                name = self.names.numbered("__constant")
                stated = memref.Global(
                    sym_name=name, sym_visibility="private", type=type, initial_value=constant, constant=True
                )
                stated.location = value.location
                Rewriter(self.function).add(stated)
                self._buffers[value] = builder.value(memref.GetGlobal(symbol=name, result=type))
            else:
                self._buffers[value] = builder.value(bufferization.ToBuffer(value, read_only=True, result=type))
        return self._buffers[value]

    def _use(self, op: Op, escapes: bool = False) -> Op:
        for buffer in op.operands:
            while isinstance(buffer.owner, memref.ReinterpretCast):
                buffer = buffer.owner.source
            if self._last_uses.get(buffer):
                self._last_uses[buffer] = None if escapes else op
        return op

    def _hand_over(self, value: Value, user: Op) -> None:
        """To an op that stays with the host, such as the return."""
        stored = self.builder.add(bufferization.ToTensor(self.buffer_of(value), restrict=True, result=value.type))
        self._use(stored, escapes=True)
        value.replace_uses(stored.result, user.contains)

    # Kernels.

    def _run(self, kernel: Kernel) -> list[Value]:
        """Gives the buffers that it fills."""
        ops = list(reversed(kernel.ops))
        longest = max(kernel.reductions, key=lambda nest: nest.length, default=None)
        self.builder.location = longest.op.location if longest else self.builder.location
        body = _Body(self, {value for value in kernel.accesses if value.owner not in kernel.ops})
        for op in ops:
            body.copy(op)
        values, targets = list(map(body.take, kernel.values)), list(map(self._allocate, kernel.values))
        for value, target in zip(values, targets, strict=True):
            body.inside.add(bufferization.MaterializeInDestination(value, body.parameter(target), writable=True))
        self._launch(body)
        return targets

    def _run_apart(self, op: Tileable) -> None:
        outputs = [self._run(self.plan.copies[op, position])[0] for position in op.destination_positions]
        self.builder.location = op.location
        captured = [value for region in op.regions for value in region.captured_values()]
        body, inputs = _Body(self, set(captured)), op.operands[: -len(outputs)]
        operands = [body.parameter(self.buffer_of(it)) if is_tensor(it) else body.take(it) for it in inputs]
        on_buffers = op.on_operands(operands, list(map(body.parameter, outputs)))
        for value in captured:
            value.replace_uses(body.take(value), on_buffers.contains)
        body.inside.add(on_buffers)
        self._launch(body)
        self._buffers.update(zip(op.results, outputs, strict=True))

    def _launch(self, body: "_Body") -> None:
        self.kernels.launch(self.builder, body.block, list(body.parameters))
        assert self.builder.anchor and self.builder.anchor.prev
        self._use(self.builder.anchor.prev)


class _Body:
    """A kernel's block in the making. Of the tensors that it doesn't compute, it reads those in `stored`."""

    def __init__(self, host: Host, stored: set[Value]) -> None:
        self._host, self._stored, self.block = host, stored, Block()
        self.inside = Rewriter().move_to(self.block)
        self.inside.location = host.builder.location
        self.parameters: dict[Value, Value] = {}  # by what the host passes
        self._copies: dict[Value, Value] = {}

    def parameter(self, passed: Value) -> Value:
        if passed not in self.parameters:
            self.parameters[passed] = self.block.add_argument(passed.type, self.inside.location)
        return self.parameters[passed]

    def copy(self, op: Op) -> None:
        if isinstance(op, tensor.Reshape) and op.shape not in self._copies:
            sizes = [self.take(self._host.emitter.index(size)) for size in self._host.shapes[op.result]]
            if (element := op.shape.type.element) is not index:
                sizes = [self.inside.value(arith.IndexCast(size, result=element)) for size in sizes]
            self._copies[op.shape] = self.inside.value(tensor.FromElements(sizes, result=op.shape.type))
        for value in (*op.operands, *[it for region in op.regions for it in region.captured_values()]):
            self.take(value)
        self.block.insert(op.clone(self._copies))

    def take(self, value: Value[Any]) -> Value:
        """What stands for a value of the host."""
        if value not in self._copies:
            op = value.owner
            if isinstance(op, Op) and (
                isinstance(op, arith.IndexCast) or (constant_of(value) and not is_tensor(value))
            ):
                self.copy(op)
            elif not is_tensor(value):
                self._copies[value] = self.parameter(value)
            elif value in self._stored:
                buffer = self.parameter(self._host.buffer_of(value))
                self._copies[value] = self.inside.value(
                    bufferization.ToTensor(buffer, restrict=True, result=value.type)
                )
            else:  # only its shape matters
                sizes: Sequence[StaticOrDynamic] = self._host.sizes_of(value)
                dynamic = [self.take(size) for size in sizes if isinstance(size, Value)]
                self._copies[value] = self.inside.value(tensor.Empty(dynamic, result=value.type))
        return self._copies[value]
