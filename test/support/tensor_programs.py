"""Seeded programs on tensors of integers, with inputs on which they are defined.

Sizes are static or dynamic at random, and may be 1 or 0. Payloads don't commute, so a change of order shows. Some count
their runs in a memref, so a repeated or lost effect shows too.
"""

import math
import random
from typing import NamedTuple

import numpy as np


class Tensor(NamedTuple):
    name: str
    shape: tuple  # when it runs
    stated: tuple  # with `None` for `?`

    @property
    def type(self):
        return spell_type(self.stated)


def spell_type(stated):
    return f"tensor<{''.join(('?' if size is None else str(size)) + 'x' for size in stated)}i32>"


def listed(items):
    return ", ".join(map(str, items))


def generate(seed, steps=7):
    """The text of a function `@main`, and its inputs."""
    program = _Program(seed)
    program.argument(program.any_shape())
    for _ in range(steps):
        program.random.choice(program.steps)(program.pick())
    return program.text(), program.inputs


class _Program:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.dynamic = self.random.choice([0, 0, 0.3, 1])
        self.lines, self.tensors, self.unused = [], [], {}
        self.parameters, self.inputs = ["%runs: memref<i32>"], [np.zeros((), np.int64)]
        self.steps = [self.generic] * 9 + [self.collapse, self.expand] * 2
        self.steps += [self.extract, self.insert, self.pad, self.named, self.transfer, self.constant]

    def text(self):
        results = list(self.unused) or self.tensors[-1:]
        types = listed(it.type for it in results)
        ending = f"return {listed(it.name for it in results)} : {types}"
        return "\n".join([f"func.func @main({listed(self.parameters)}) -> ({types}) {{", *self.lines, ending, "}"])

    # Values.

    def chance(self, odds):
        return self.random.random() < odds

    def any_size(self):
        return 0 if self.dynamic and self.chance(0.04) else self.random.choice([1, 1, 2, 2, 3, 4])

    def any_shape(self):
        return tuple(self.any_size() for _ in range(self.random.randint(0, 3)))

    def state(self, shape):
        return tuple(None if not size or self.chance(self.dynamic) else size for size in shape)

    def value(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def keep(self, name, shape, stated):
        self.tensors.append(tensor := Tensor(name, tuple(shape), tuple(stated)))
        self.unused[tensor] = None
        return tensor

    def use(self, tensor):
        self.unused.pop(tensor, None)
        return tensor

    def pick(self):
        return self.use(self.tensors[-1] if self.chance(0.75) else self.random.choice(self.tensors))

    def parameter(self, type, value):
        self.parameters.append(f"%a{len(self.inputs)}: {type}")
        self.inputs.append(value)
        return f"%a{len(self.inputs) - 1}"

    def numbers(self, shape):
        return np.array([self.random.randint(-9, 9) for _ in range(math.prod(shape))], np.int64).reshape(shape)

    def argument(self, shape, stated=None):
        stated = self.state(shape) if stated is None else stated
        return self.use(self.keep(self.parameter(spell_type(stated), self.numbers(shape)), shape, stated))

    def index(self, number, is_static):
        return number if is_static else self.parameter("index", number)

    def sizes(self, shape, stated):
        return [self.index(size, static is not None) for size, static in zip(shape, stated, strict=True)]

    def empty(self, shape, stated):
        sizes = [size for size in self.sizes(shape, stated) if isinstance(size, str)]
        return Tensor(self.value(f"tensor.empty({listed(sizes)}) : {spell_type(stated)}"), shape, stated)

    def scalar(self):
        return self.value(f"arith.constant {self.random.randint(2, 9)} : i32")

    def of_shape(self, shape):
        """A tensor with defined elements."""
        if (known := [it for it in self.tensors if it.shape == shape]) and self.chance(0.7):
            return self.use(self.random.choice(known))
        if self.chance(0.2):
            empty = self.empty(shape, self.state(shape))
            fill = f"linalg.fill ins({self.scalar()} : i32) outs({empty.name} : {empty.type}) -> {empty.type}"
            return empty._replace(name=self.value(fill))
        if self.chance(0.2) and all(shape):
            return Tensor(self.value(f"arith.constant dense<5> : {spell_type(shape)}"), shape, shape)
        return self.argument(shape)

    # Steps. Each takes a tensor.

    def generic(self, source):
        trips, subscripts = [], []
        for size in source.shape:
            if size > 1 and self.chance(0.12):  # a window, perhaps over only a part
                window = self.random.randint(1, 2)
                subscripts.append(f"d{len(trips)} + d{len(trips) + 1}")
                trips += [self.random.randint(1, size - window + 1), window]
            elif size and self.chance(0.5 if size == 1 else 0.05):
                subscripts.append(str(size - 1))
            else:
                subscripts.append(f"d{len(trips)}")
                trips.append(size)
        trips += [self.any_size()] * (len(trips) < 3 and self.chance(0.2))
        loops = range(len(trips))
        reduced = [loop for loop in loops if self.chance(0.15)]
        inputs = [(source, subscripts)]
        for _ in range(self.random.randint(0, 2)):
            inputs.append(self.operand(trips, self.some_of([loop for loop in loops if self.chance(0.8)])))
        inputs += [self.operand(trips, [loop]) for loop in reduced if f"d{loop}" not in subscripts]
        outputs, reads = [], []
        for _ in range(1 + self.chance(0.15)):
            walked = self.some_of([loop for loop in loops if loop not in reduced])
            reads.append(self.chance(0.8 if reduced else 0.2))
            outputs.append(self.operand(trips, walked, may_be_empty=not (reduced or reads[-1])))
        self.emit_generic(inputs, outputs, reads, ["reduction" if loop in reduced else "parallel" for loop in loops])

    def some_of(self, loops):
        return self.random.sample(loops, len(loops)) if self.chance(0.3) else loops

    def operand(self, trips, loops, may_be_empty=False):
        shape = tuple(trips[loop] for loop in loops)
        tensor = self.empty(shape, self.state(shape)) if may_be_empty and self.chance(0.7) else self.of_shape(shape)
        return tensor, [f"d{loop}" for loop in loops]

    def emit_generic(self, inputs, outputs, reads, iterators):
        dims, operands = listed(f"d{loop}" for loop in range(len(iterators))), inputs + outputs
        maps = listed(f"affine_map<({dims}) -> ({listed(subscripts)})>" for _, subscripts in operands)
        terms = [f"%x{at}" for at in range(len(inputs)) if not at or self.chance(0.9)]
        body, three = [], self.scalar()
        if iterators and self.chance(0.3):
            body.append(f"%i = linalg.index {self.random.randrange(len(iterators))} : index")
            body.append("%place = arith.index_cast %i : index to i32")
            terms.append("%place")
        if self.chance(0.08):
            body.append("%count = memref.load %runs[] : memref<i32>")
            body.append(f"%more = arith.addi %count, {three} : i32\nmemref.store %more, %runs[] : memref<i32>")
        yielded = []
        for output, is_read in enumerate(reads):
            total, *others = [f"%x{len(inputs) + output}"] * is_read + terms
            for term in others or [total]:
                body.append(f"%m{len(body)} = arith.muli {total}, {three} : i32")
                body.append(f"{(total := f'%s{len(body)}')} = arith.subi %m{len(body) - 1}, {term} : i32")
            yielded.append(total)
        clauses = [
            f"{keyword}({listed(it.name for it, _ in group)} : {listed(it.type for it, _ in group)})"
            for keyword, group in (("ins", inputs), ("outs", outputs))
        ]
        name, kinds = f"%v{len(self.lines)}", listed(f'"{kind}"' for kind in iterators)
        head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {' '.join(clauses)}"
        body.insert(0, f"^bb0({listed(f'%x{at}: i32' for at in range(len(operands)))}):")
        body.append(f"linalg.yield {listed(yielded)} : {listed('i32' for _ in yielded)}")
        types = listed(it.type for it, _ in outputs)
        self.lines.append("\n".join([f"{name}:{len(outputs)} = {head} {{", *body, f"}} -> ({types})"]))
        for position, (output, _) in enumerate(outputs):
            self.keep(f"{name}#{position}", output.shape, output.stated)

    def collapse(self, source):
        if len(source.shape) < 2:
            return self.expand(source)
        at = self.random.randrange(len(source.shape) - 1)
        shape, stated = (
            (*it[:at], None if None in it[at : at + 2] else it[at] * it[at + 1], *it[at + 2 :])
            for it in (source.shape, source.stated)
        )
        text = (
            f"tensor.collapse_shape {source.name} {_groups(len(shape), at)} : {source.type} into {spell_type(stated)}"
        )
        return self.keep(self.value(text), shape, stated)

    def expand(self, source):
        if not 0 < len(source.shape) < 4:
            return self.generic(source)
        size = source.shape[at := self.random.randrange(len(source.shape))]
        factor = self.random.choice([it for it in (1, 2, 2, 3, 4) if size % it == 0])
        parts = (size // factor, factor)
        told = parts if source.stated[at] else (None, None if self.chance(0.3) else factor)
        shape, stated = ((*it[:at], *new, *it[at + 1 :]) for it, new in ((source.shape, parts), (source.stated, told)))
        text = f"{source.name} {_groups(len(source.shape), at)} output_shape [{listed(self.sizes(shape, stated))}]"
        return self.keep(
            self.value(f"tensor.expand_shape {text} : {source.type} into {spell_type(stated)}"), shape, stated
        )

    def slice(self, whole, shape, stated):
        offsets = [self.random.randint(0, outer - size) for outer, size in zip(whole, shape, strict=True)]
        offsets = [self.index(it, bool(size) and self.chance(0.6)) for it, size in zip(offsets, shape, strict=True)]
        return f"[{listed(offsets)}] [{listed(self.sizes(shape, stated))}] [{listed(1 for _ in shape)}]"

    def extract(self, source):
        shape = [self.random.randint(min(size, 1), size) for size in source.shape]
        stated = self.state(shape)
        kept = [axis for axis, size in enumerate(stated) if size != 1 or self.chance(0.5)]
        slice, part = self.slice(source.shape, shape, stated), [stated[axis] for axis in kept]
        text = f"tensor.extract_slice {source.name}{slice} : {source.type} to {spell_type(part)}"
        return self.keep(self.value(text), [shape[axis] for axis in kept], part)

    def insert(self, source):
        shape, stated = list(source.shape), list(source.stated)
        if len(shape) < 3 and self.chance(0.4):
            shape.insert(at := self.random.randint(0, len(shape)), 1)
            stated.insert(at, 1)
        whole = self.of_shape(tuple(size + self.chance(0.4) for size in shape))
        text = (
            f"{source.name} into {whole.name}{self.slice(whole.shape, shape, stated)} : {source.type} into {whole.type}"
        )
        result = self.keep(self.value(f"tensor.insert_slice {text}"), whole.shape, whole.stated)
        if self.chance(0.4):
            self.insert(self.use(result))

    def pad(self, source):
        low, high = ([int(self.chance(0.3)) for _ in source.shape] for _ in range(2))
        shape = [sum(parts) for parts in zip(source.shape, low, high, strict=True)]
        stated = [size if static else None for size, static in zip(shape, source.stated, strict=True)]
        arguments = listed(f"%i{axis}: index" for axis in range(len(shape)))
        body = f"{{\n^bb0({arguments}):\ntensor.yield {self.scalar()} : i32\n}}"
        text = f"tensor.pad {source.name} low{low} high{high} {body} : {source.type} to {spell_type(stated)}"
        self.keep(self.value(text), shape, stated)

    def named(self, source):
        if len(source.shape) == 2:
            other = self.of_shape((source.shape[1], self.any_size()))
            name, output = "matmul", self.of_shape((source.shape[0], other.shape[1]))
        else:
            name, other, output = "sub", self.of_shape(source.shape), self.of_shape(source.shape)
        clauses = f"ins({source.name}, {other.name} : {source.type}, {other.type}) outs({output.name} : {output.type})"
        self.keep(self.value(f"linalg.{name} {clauses} -> {output.type}"), output.shape, output.stated)

    def constant(self, source):
        if all(source.shape):
            type = spell_type(source.shape)
            name = self.value(f"arith.constant dense<{self.numbers(source.shape).tolist()}> : {type}")
            source = Tensor(name, source.shape, source.shape)
        axes = self.random.sample(range(len(source.shape)), len(source.shape))
        empty = self.empty(*[tuple(it[axis] for axis in axes) for it in (source.shape, source.stated)])
        clauses = f"ins({source.name} : {source.type}) outs({empty.name} : {empty.type})"
        self.keep(self.value(f"linalg.transpose {clauses} permutation = {axes}"), empty.shape, empty.stated)

    def transfer(self, source):
        """Reads a part of a slice, perhaps past its end, and writes that to a tensor which is then inserted."""
        part = self.use(self.extract(source))
        if not (part.shape and all(part.shape)):
            return
        zero, lanes = self.value("arith.constant 0 : index"), part.shape[-1] + (overhangs := self.chance(0.2))
        vector, inside = f"vector<{lanes}xi32>", "{in_bounds = [true]}"
        place = f"{part.name}[{listed(zero for _ in part.shape)}]"
        read = f"vector.transfer_read {place}, {self.scalar()} {'' if overhangs else inside} : {part.type}, {vector}"
        read, target = self.value(read), self.of_shape((lanes + self.chance(0.2),))
        written = self.value(f"vector.transfer_write {read}, {target.name}[{zero}] {inside} : {vector}, {target.type}")
        self.insert(target._replace(name=written))


def _groups(count, double):
    return [[at] if at < double else [at, at + 1] if at == double else [at + 1] for at in range(count)]
