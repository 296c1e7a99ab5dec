"""Seeded functions on tensors that chain the ops of a model in odd ways."""

import math
import random

import numpy as np

SIZES = (1, 2, 3, 4, 5, 6, 8, 12, 16)
MOST_ELEMENTS = 1500


class TensorProgram:
    """`text` defines `@main`, and `inputs` fit it. The `dynamic` sizes are hidden in types, and are arguments."""

    def __init__(self, seed, steps=7):
        self.random, self.lines, self.shapes, self.arrays = random.Random(seed), [], {}, {}
        self.dynamic = set(self.random.sample(SIZES, 4)) if seed % 3 == 0 else set()
        self.numbers = np.random.default_rng(seed)
        made = [self.argument([self.size() for _ in range(self.random.randint(1, 3))])]
        while len(made) <= steps:
            source = made[-1] if self.random.random() < 0.8 else self.random.choice(made)
            value = getattr(self, self.random.choice(self.STEPS))(source, self.shapes[source])
            made += [value] if value and math.prod(self.shapes[value]) <= MOST_ELEMENTS else []
        results = [made[-1], *self.random.sample(made, self.random.randint(0, 1))]
        types = ", ".join(map(self.type_of, results))
        sizes = sorted(self.dynamic)
        parameters = [f"{it}: {self.type_of(it)}" for it in self.arrays] + [f"%s{size}: index" for size in sizes]
        body = "\n".join(["%zero = arith.constant 0.0 : f32", "%one = arith.constant 1.0 : f32", *self.lines])
        self.text = f"func.func @main({', '.join(parameters)}) -> ({types}) {{\n{body}\n"
        self.text += f"return {', '.join(results)} : {types}\n}}"
        self.inputs = [*self.arrays.values(), *sizes]

    STEPS = ("add", "add", "transpose", "expand", "collapse", "slice", "pad", "concat", "insert", "reverse", "product",
             "product", "reduce", "center", "argmax", "gather")  # fmt: skip

    # Types and values.

    def size(self):
        return self.random.choice(SIZES)

    def axis(self, shape):
        return self.random.randrange(len(shape))

    def type(self, shape, hidden=None, element="f32"):
        hidden = [size in self.dynamic for size in shape] if hidden is None else hidden
        return f"tensor<{''.join('?x' if it else f'{size}x' for size, it in zip(shape, hidden, strict=True))}{element}>"

    def type_of(self, value):
        return self.type(self.shapes[value])

    def mixed(self, sizes):
        return f"[{', '.join(f'%s{size}' if size in self.dynamic else str(size) for size in sizes)}]"

    def emit(self, text, shape, type=None):
        """An op of another `type` than the usual one for its shape gets a cast."""
        self.lines.append(f"{(name := f'%v{len(self.lines)}')} = {text}")
        self.shapes[name] = list(shape)
        is_usual = type in (None, self.type(shape))
        return name if is_usual else self.emit(f"tensor.cast {name} : {type} to {self.type(shape)}", shape)

    def argument(self, shape):
        name = f"%a{len(self.arrays)}"
        self.shapes[name], self.arrays[name] = list(shape), self.numbers.integers(-3, 4, shape).astype("f4")
        return name

    def empty(self, shape):
        sizes = ", ".join(f"%s{size}" for size in shape if size in self.dynamic)
        return self.emit(f"tensor.empty({sizes}) : {self.type(shape)}", shape)

    def filled(self, shape):
        type = self.type(shape)
        return self.emit(f"linalg.fill ins(%one : f32) outs({self.empty(shape)} : {type}) -> {type}", shape)

    def generic(self, loops, inputs, outputs, payload):
        """Each operand comes with the loops that subscript it. The payload gets %x0, %x1 and so on."""
        names = ", ".join(f"d{loop}" for loop in range(loops))
        maps = [f"affine_map<({names}) -> ({', '.join(f'd{it}' for it in at)})>" for _, at in inputs + outputs]
        kinds = ['"parallel"' if loop in outputs[0][1] else '"reduction"' for loop in range(loops)]
        ins, outs = (
            f"({', '.join(it for it, _ in listed)} : {', '.join(self.type_of(it) for it, _ in listed)})"
            for listed in (inputs, outputs)
        )
        elements = ", ".join(f"%x{at}: f32" for at in range(len(maps)))
        head = f"linalg.generic {{indexing_maps = [{', '.join(maps)}], iterator_types = [{', '.join(kinds)}]}}"
        types = ", ".join(self.type_of(it) for it, _ in outputs)
        text = f"{head} ins{ins} outs{outs} {{\n^bb0({elements}):\n{payload}\n}} -> ({types})"
        if len(outputs) == 1:
            return self.emit(text, self.shapes[outputs[0][0]])
        self.lines.append(f"{(name := f'%v{len(self.lines)}')}:2 = {text}")
        self.shapes[f"{name}#1"] = self.shapes[outputs[0][0]]
        return f"{name}#1"

    # Steps. Each gives a new tensor, or `None` if it doesn't suit the shape.

    def add(self, x, shape, other=None, axes=None):
        every = list(range(len(shape)))
        if not other:
            axes = [axis for axis in every if self.random.random() < 0.7]
            other = self.argument([shape[axis] for axis in axes])
        payload = "%r = arith.subf %x0, %x1 : f32\nlinalg.yield %r : f32"
        return self.generic(len(shape), [(x, every), (other, axes)], [(self.empty(shape), every)], payload)

    def transpose(self, x, shape):
        if len(shape) < 2:
            return None
        order = self.random.sample(range(len(shape)), len(shape))
        out = self.empty(new := [shape[axis] for axis in order])
        operands = f"ins({x} : {self.type(shape)}) outs({out} : {self.type(new)})"
        return self.emit(f"linalg.transpose {operands} permutation = {order}", new)

    def groups(self, rank, axis):
        return [[at, at + 1] if at == axis else [at + (at > axis)] for at in range(rank - 1)]

    def expand(self, x, shape):
        if not 0 < len(shape) < 5:
            return None
        size = shape[axis := self.axis(shape)]
        outer = self.random.choice([it for it in range(1, size + 1) if size % it == 0])
        new = [*shape[:axis], outer, size // outer, *shape[axis + 1 :]]
        if (size in self.dynamic) == bool({outer, size // outer} & self.dynamic):
            types, groups = f"{self.type(shape)} into {self.type(new)}", self.groups(len(new), axis)
            return self.emit(f"tensor.expand_shape {x} {groups} output_shape {self.mixed(new)} : {types}", new)
        return None

    def collapse(self, x, shape):
        if len(shape) < 2:
            return None
        groups = self.groups(len(shape), self.axis(shape[1:]))
        new = [math.prod(shape[at] for at in group) for group in groups]
        type = self.type(new, [any(shape[at] in self.dynamic for at in group) for group in groups])
        return self.emit(f"tensor.collapse_shape {x} {groups} : {self.type(shape)} into {type}", new, type)

    def box(self, shape):
        strides = [self.random.choice((1, 1, 2)) for _ in shape]
        offsets = [self.random.choice((0, 0, size // 2, size // 3)) for size in shape]
        sizes = [len(range(*limits)) for limits in zip(offsets, shape, strides, strict=True)]
        return sizes, f"{self.mixed(offsets)} {self.mixed(sizes)} {self.mixed(strides)}"

    def slice(self, x, shape):
        sizes, box = self.box(shape)
        return self.emit(f"tensor.extract_slice {x}{box} : {self.type(shape)} to {self.type(sizes)}", sizes)

    def insert(self, x, shape):
        sizes, box = self.box(shape)
        types = f"{self.type(sizes)} into {self.type(shape)}"
        return self.emit(f"tensor.insert_slice {self.argument(sizes)} into {x}{box} : {types}", shape)

    def pad(self, x, shape):
        if not shape:
            return None
        low, high = ([self.random.choice((0, 0, 1, 2)) for _ in shape] for _ in range(2))
        parts = list(zip(shape, low, high, strict=True))
        type = self.type(new := list(map(sum, parts)), [bool(set(part) & self.dynamic) for part in parts])
        body = f"^bb0({', '.join(f'%i{at}: index' for at in range(len(shape)))}):\ntensor.yield %one : f32"
        margins = f"low{self.mixed(low)} high{self.mixed(high)}"
        return self.emit(f"tensor.pad {x} {margins} {{\n{body}\n}} : {self.type(shape)} to {type}", new, type)

    def concat(self, x, shape):
        if not shape:
            return None
        other, new = list(shape), list(shape)
        other[axis := self.axis(shape)] = self.size()
        new[axis] += other[axis]
        type = self.type(new, [bool({*pair} & self.dynamic) for pair in zip(shape, other, strict=True)])
        types = f"({self.type(other)}, {self.type(shape)}) -> {type}"
        return self.emit(f"tensor.concat dim({axis}) {self.argument(other)}, {x} : {types}", new, type)

    def reverse(self, x, shape):
        if not shape:
            return None
        type, axes = self.type(shape), f"dimensions(dense<{self.axis(shape)}> : tensor<1xi64>)"
        return self.emit(
            f"linalg_ext.reverse {axes} ins({x} : {type}) outs({self.empty(shape)} : {type}) : {type}", shape
        )

    def product(self, x, shape):
        if not shape:
            return None
        rank, axis, size = len(shape), self.axis(shape), self.size()
        kept = [rank if at == axis else at for at in range(rank)]
        inputs = [(x, list(range(rank))), (self.argument([size, shape[axis]]), [rank, axis])]
        output = self.filled([[*shape, size][at] for at in kept])
        payload = "%p = arith.mulf %x0, %x1 : f32\n%r = arith.addf %x2, %p : f32\nlinalg.yield %r : f32"
        return self.generic(rank + 1, inputs, [(output, kept)], payload)

    def reduce(self, x, shape, kept=None):
        every = list(range(len(shape)))
        kept = [axis for axis in every if self.random.random() < 0.6] if kept is None else kept
        payload = f"%r = arith.{self.random.choice(['addf', 'maximumf'])} %x0, %x1 : f32\nlinalg.yield %r : f32"
        return self.generic(len(shape), [(x, every)], [(self.filled([shape[at] for at in kept]), kept)], payload)

    def center(self, x, shape):
        kept = [axis for axis in range(len(shape)) if self.random.random() < 0.6]
        return self.add(x, shape, self.reduce(x, shape, kept), kept)

    def argmax(self, x, shape):
        if not shape:
            return None
        every, axis = list(range(len(shape))), self.axis(shape)
        kept = [at for at in every if at != axis]
        payload = f"""%i = linalg.index {axis} : index
        %n = arith.index_cast %i : index to i32
        %here = arith.sitofp %n : i32 to f32
        %wins = arith.cmpf ogt, %x0, %x1 : f32
        %best = arith.maximumf %x0, %x1 : f32
        %where = arith.select %wins, %here, %x2 : f32
        linalg.yield %best, %where : f32, f32"""
        start = self.filled([shape[at] for at in kept])
        return self.generic(len(shape), [(x, every)], [(start, kept), (start, kept)], payload)

    def gather(self, x, shape):
        if not shape:
            return None
        every, axis, new = list(range(len(shape))), self.axis(shape), list(shape)
        new[axis] = self.size()
        self.arrays[ids := self.argument([new[axis]])][:] %= shape[axis]
        payload = "".join(f"%i{at} = linalg.index {at} : index\n" for at in every if at != axis)
        payload += f"""%n = arith.fptosi %x0 : f32 to i32
        %i{axis} = arith.index_cast %n : i32 to index
        %is_valid = arith.cmpf oge, %x0, %zero : f32
        cf.assert %is_valid, "no such row"
        %r = tensor.extract {x}[{", ".join(f"%i{at}" for at in every)}] : {self.type(shape)}
        linalg.yield %r : f32"""
        return self.generic(len(shape), [(ids, [axis])], [(self.empty(new), every)], payload)
