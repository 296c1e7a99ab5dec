"""Changes what a kernel takes, and what each of its launches passes."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from pyopt.analysis.formulas import Formula, maximum
from pyopt.dialects import arith, gpu, memref
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.ir.attributes import NO_ATTRIBUTES
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.symbols import Symbols
from pyopt.ir.types import FunctionType, Type, i64, index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.kernels.emitter import Emitter
from pyopt.transforms.kernels.indices import ZERO, product, times
from pyopt.transforms.kernels.shapes import Shapes


def launches_by_kernel(root: Op) -> dict[Op | None, list[gpu.LaunchFunc]]:
    symbols, launches = Symbols(), defaultdict(list)
    for op in root.walk(gpu.LaunchFunc):
        launches[symbols.lookup(op, op.kernel)].append(op)
    return launches


def add_parameter(kernel: gpu.Func, type: Type, launches: Sequence[gpu.LaunchFunc], passed: Sequence[Value]) -> Value:
    """A new last one. `passed` has a value for each launch."""
    entry, position = kernel.body.entry, len(kernel.signature.inputs)
    parameter = entry.add_argument(type, kernel.location)
    entry.arguments.insert(position, entry.arguments.pop())
    entry.erase_arguments(())  # which numbers them again
    kernel.function_type = FunctionType((*kernel.signature.inputs, type), ())
    kernel.arg_attrs = kernel.arg_attrs and (*kernel.arg_attrs, NO_ATTRIBUTES)
    for op, value in zip(launches, passed, strict=True):
        op.arguments = (*op.arguments, value)
    return parameter


def drop_unused_scalars(kernel: gpu.Func, launches: Sequence[gpu.LaunchFunc]) -> None:
    kept = [it.index for it in kernel.parameters if it.users or isinstance(it.type, MemRefType)]
    if len(kept) < len(kernel.parameters):
        kernel.body.entry.erase_arguments(set(range(len(kernel.parameters))) - set(kept))
        kernel.function_type = FunctionType(tuple(kernel.signature.inputs[at] for at in kept), ())
        kernel.arg_attrs = kernel.arg_attrs and tuple(kernel.arg_attrs[at] for at in kept)
        for op in launches:
            op.arguments = tuple(op.arguments[at] for at in kept)


def reinterpreted(builder: Builder, source: Value, type: MemRefType, layout: Sequence[StaticOrDynamic]) -> Value:
    """`layout` has the offset, the sizes and the strides. Those that the type states are taken from there."""
    assert type.strided
    stated = [type.strided.offset, *type.shape, *type.strided.strides]
    offset, *rest = [builder.index(it) if fixed is None else fixed for it, fixed in zip(layout, stated, strict=True)]
    fields = Slice([offset], rest[: type.rank], rest[type.rank :]).fields()
    return builder.value(memref.ReinterpretCast(source, result=type, **fields))


def dense_layout(shape: Sequence[Formula]) -> list[Formula]:
    return [ZERO, *shape, *[product(shape[axis + 1 :]) for axis in range(len(shape))]]


def as_mixed(emitter: Emitter, formulas: Sequence[Formula]) -> list[StaticOrDynamic]:
    return [emitter.index(formula) if formula.terms else formula.constant for formula in formulas]


def flatten_buffers(kernel: gpu.Func, launches: Sequence[gpu.LaunchFunc], shapes: Shapes) -> None:
    """Gives each buffer one axis and no layout. What only the host knows of its shape becomes further parameters."""
    flattener = _Flattener(kernel, launches, shapes)
    for parameter in list(kernel.parameters):
        if isinstance(type := parameter.type, MemRefType) and (type.rank != 1 or type.layout or not type.is_static):
            flattener.flatten(parameter)


class _Flattener:
    """`shapes` are the host's. Two sizes that are equal in each launch are one value in the kernel."""

    def __init__(self, kernel: gpu.Func, launches: Sequence[gpu.LaunchFunc], shapes: Shapes) -> None:
        self.kernel, self.launches, self.shapes = kernel, launches, shapes
        self.inside = Builder(kernel.body.entry, kernel.body.entry.first, kernel.location)
        self.emitters = [Emitter(Rewriter(op)) for op in launches]
        self.numbers: dict[Hashable, Value] = {}
        for parameter in kernel.parameters if launches else ():
            if parameter.type in (index, i64):
                passed = tuple(shapes.number(op.arguments[parameter.index]) for op in launches)
                self.numbers.setdefault(passed, parameter)

    def flatten(self, parameter: Value[Any]) -> None:
        type = parameter.type
        if not type.strided:
            raise self.kernel.error(f"takes a '{type}', whose layout has no strides")
        layouts = [self._layout(op, op.arguments[parameter.index]) for op in self.launches]
        stated = [type.strided.offset, *type.shape, *type.strided.strides]
        is_static = None not in stated
        length = _span([Formula(number) for number in stated]).constant if is_static else None
        flat = MemRefType((length,), type.element, None, type.space)
        for op, emitter, layout in zip(self.launches, self.emitters, layouts, strict=True):
            whole = reinterpreted(
                Rewriter(op), op.arguments[parameter.index], flat, [0, *as_mixed(emitter, [_span(layout)]), 1]
            )
            op.arguments = tuple(whole if at == parameter.index else it for at, it in enumerate(op.arguments))
        asked = stated if type.layout else stated[: 1 + type.rank]
        known: list[StaticOrDynamic] = [
            self._number([it[at] for it in layouts]) if fixed is None else fixed for at, fixed in enumerate(asked)
        ]
        if not type.layout:
            known = as_mixed(Emitter(self.inside), dense_layout(Shapes().sizes(known[1:])))
        users, parameter.type = list(parameter.users), flat
        view = reinterpreted(self.inside, parameter, type, known)
        parameter.replace_uses(view, lambda user: user in users)
        self.kernel.function_type = FunctionType(tuple(it.type for it in self.kernel.parameters), ())

    def _layout(self, launch: Op, buffer: Value[Any]) -> list[Formula]:
        shape, layout = self.shapes[buffer], buffer.type.strided
        if not buffer.type.layout:
            return dense_layout(shape)
        numbers = [layout.offset, *layout.strides]
        if None in numbers:
            _, start, *rest = Rewriter(launch).add(memref.ExtractStridedMetadata(buffer)).results
            numbers = [
                it if fixed is None else fixed for it, fixed in zip([start, *rest[len(shape) :]], numbers, strict=True)
            ]
        offset, *strides = map(self.shapes.number, numbers)
        return [offset, *shape, *strides]

    def _number(self, passed: Sequence[Formula]) -> Value:
        if not (passed and (value := self.numbers.get(tuple(passed)))):
            values = [emitter.index(formula) for emitter, formula in zip(self.emitters, passed, strict=True)]
            value = self.numbers[tuple(passed)] = add_parameter(self.kernel, index, self.launches, values)
        return value if value.type is index else self.inside.value(arith.IndexCast(value, result=index))


def _span(layout: Sequence[Formula]) -> Formula:
    """How many elements a buffer must have, with those that the offset and the strides skip."""
    offset, *rest = layout
    shape, strides = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    if ZERO in shape or list(layout) == dense_layout(shape):
        return product(shape)
    reaches = [maximum(times(size - 1, stride), ZERO) for size, stride in zip(shape, strides, strict=True)]
    return sum(reaches, offset + 1)
