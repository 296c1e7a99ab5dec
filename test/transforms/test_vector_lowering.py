"""Each lowering of a vector op computes what the op does. `PROGRAMS_PER_LOWERING=200` searches harder."""

import math
import os
import random

import numpy as np
import pytest

import pyopt
from pyopt.rewrite.greedy import apply_greedily
from pyopt.transforms.vector_lowering import accesses, rows

EXAMPLES = int(os.environ.get("PROGRAMS_PER_LOWERING", "6"))
KINDS = ["add", "mul", "minsi", "maxui", "and", "xor"]


def vector(shape, element="i32"):
    return f"vector<{''.join(f'{size}x' for size in shape)}{element}>"


def part(shape):
    return vector(shape) if shape else "i32"


class Program:
    """A function of one op, whose operands are arguments with random contents."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.parameters, self.arguments = [], []

    def shape(self, least=1, most=3):
        return [self.random.randint(1, 4) for _ in range(self.random.randint(least, most))]

    def argument(self, type, value):
        self.parameters.append(f"%a{len(self.arguments)}: {type}")
        self.arguments.append(value)
        return f"%a{len(self.arguments) - 1}"

    def numbers(self, shape, least=-9, most=9, dtype=np.int32):
        return np.array([self.random.randint(least, most) for _ in range(math.prod(shape))], dtype).reshape(shape)

    def lanes(self, shape):
        return self.argument(part(shape), self.numbers(shape) if shape else self.random.randint(-9, 9))

    def mask(self, shape):
        return self.argument(vector(shape, "i1"), self.numbers(shape, 0, 1, bool))

    def memref(self, shape):
        type = f"memref<{'?x' * len(shape)}i32>"
        return self.argument(type, self.numbers(shape)), type

    def indices(self, values):
        return ", ".join([self.argument("index", value) for value in values])

    def maybe_masked(self, op, shape, type):
        if self.random.random() < 0.5:
            return op
        return f"vector.mask {self.mask(shape)} {{ {op} }} : {vector(shape, 'i1')} -> {type}"

    def text(self, op, *types):
        names = ", ".join([f"%r{number}" for number in range(len(types))])
        ending = f"{names} = {op}\nreturn {names} : {', '.join(types)}" if types else f"{op}\nreturn"
        return f"func.func @f({', '.join(self.parameters)}) -> ({', '.join(types)}) {{\n{ending}\n}}"


def broadcast(it):
    shape = it.shape()
    source = [it.random.choice([1, size]) for size in shape[it.random.randint(0, len(shape)) :]]
    return it.text(f"vector.broadcast {it.lanes(source)} : {part(source)} to {vector(shape)}", vector(shape))


def shape_cast(it):
    def grouped():
        shape = [1] * it.random.randint(1, 3)
        for factor in (2, 2, 3):
            shape[it.random.randrange(len(shape))] *= factor
        return shape

    old, new = grouped(), grouped()
    return it.text(f"vector.shape_cast {it.lanes(old)} : {vector(old)} to {vector(new)}", vector(new))


def transpose(it):
    shape = it.shape(2)
    order = it.random.sample(range(len(shape)), len(shape))
    type = vector([shape[axis] for axis in order])
    return it.text(f"vector.transpose {it.lanes(shape)}, {order} : {vector(shape)} to {type}", type)


def contract(it):
    roles = ["lr", *it.random.choices(["la", "ra", "lra", "lr"], [3, 3, 1, 1], k=it.random.randint(0, 3))]
    it.random.shuffle(roles)
    sizes, operands, maps, types = [it.random.randint(1, 3) for _ in roles], [], [], []
    for side in "lra":
        loops = [loop for loop, role in enumerate(roles) if side in role]
        it.random.shuffle(loops)
        operands.append(it.lanes([sizes[loop] for loop in loops]))
        types.append(part([sizes[loop] for loop in loops]))
        inputs, results = (", ".join([f"d{loop}" for loop in some]) for some in (range(len(roles)), loops))
        maps.append(f"affine_map<({inputs}) -> ({results})>")
    iterators = ", ".join(['"parallel"' if "a" in role else '"reduction"' for role in roles])
    kind = it.random.choice(["add", "add", "maxsi"])
    traits = f"{{indexing_maps = [{', '.join(maps)}], iterator_types = [{iterators}], kind = #vector.kind<{kind}>}}"
    op = f"vector.contract {traits} {', '.join(operands)} : {types[0]}, {types[1]} into {types[2]}"
    return it.text(it.maybe_masked(op, sizes, types[2]), types[2])


def multi_reduction(it):
    shape = it.shape()
    dims = [axis for axis in range(len(shape)) if it.random.random() < 0.5]
    kept = [size for axis, size in enumerate(shape) if axis not in dims]
    operands = f"<{it.random.choice(KINDS)}>, {it.lanes(shape)}, {it.lanes(kept)}"
    op = f"vector.multi_reduction {operands} {dims} : {vector(shape)} to {part(kept)}"
    return it.text(it.maybe_masked(op, shape, part(kept)), part(kept))


def scan(it):
    shape = it.shape()
    dim, inclusive = it.random.randrange(len(shape)), it.random.choice(["true", "false"])
    rest = shape[:dim] + shape[dim + 1 :]
    operands = f"<{it.random.choice(KINDS)}>, {it.lanes(shape)}, {it.argument(vector(rest), it.numbers(rest))}"
    op = f"vector.scan {operands} {{inclusive = {inclusive}, reduction_dim = {dim}}} : {vector(shape)}, {vector(rest)}"
    return it.text(op, vector(shape), vector(rest))


def slices(it):
    shape = it.shape()
    sizes = [it.random.randint(1, size) for size in shape]
    offsets = [it.random.randint(0, whole - size) for whole, size in zip(shape, sizes, strict=True)]
    if it.random.random() < 0.5:
        fields = f"{{offsets = {offsets}, sizes = {sizes}, strides = {[1] * len(shape)}}}"
        op = f"vector.extract_strided_slice {it.lanes(shape)} {fields} : {vector(shape)} to {vector(sizes)}"
        return it.text(op, vector(sizes))
    sizes = sizes[it.random.randrange(len(sizes)) :]
    operands = f"{it.lanes(sizes)}, {it.lanes(shape)} {{offsets = {offsets}, strides = {[1] * len(sizes)}}}"
    return it.text(f"vector.insert_strided_slice {operands} : {vector(sizes)} into {vector(shape)}", vector(shape))


def create_mask(it):
    type = vector(shape := it.shape(), "i1")
    sizes = it.indices([it.random.choice([-(1 << 32) + 1, 0, 1, 2, 3, 1 << 31, 1 << 32]) for _ in shape])
    return it.text(f"vector.create_mask {sizes} : {type}", type)


def interleave(it):
    shape = it.shape()
    type = vector([*shape[:-1], shape[-1] * 2])
    return it.text(f"vector.interleave {it.lanes(shape)}, {it.lanes(shape)} : {vector(shape)} -> {type}", type)


def gather(it):
    (base, base_type), shape = it.memref([3, 4]), it.shape(1, 2)
    offsets = it.argument(vector(shape), it.numbers(shape, -2, 5))
    operands = f"{base}[{it.indices([1, 2])}][{offsets}], {it.mask(shape)}, {it.lanes(shape)}"
    types = f"{base_type}, {vector(shape)}, {vector(shape, 'i1')}, {vector(shape)}"
    if it.random.random() < 0.5:
        return it.text(f"vector.scatter {operands} : {types}")
    return it.text(f"vector.gather {operands} : {types} into {vector(shape)}", vector(shape))


def transfer(it):
    sizes, is_read = it.shape(1, 4), it.random.random() < 0.6
    axes = it.random.sample(range(len(sizes)), it.random.randint(1, min(len(sizes), 3)))
    axes = [None if is_read and it.random.random() < 0.2 else axis for axis in axes]
    shape, (base, type) = [it.random.randint(1, 3) for _ in axes], it.memref(sizes)
    place = f"{base}[{it.indices([it.random.randrange(size) for size in sizes])}]"
    lanes = [size for _, size in sorted(pair for pair in zip(axes, shape, strict=True) if pair[0] is not None)]
    mask = f", {it.mask(lanes or [1])}" if it.random.random() < 0.5 else ""
    inputs, results = (", ".join(["0" if a is None else f"d{a}" for a in some]) for some in (range(len(sizes)), axes))
    fields = f"{{permutation_map = affine_map<({inputs}) -> ({results})>}}"
    if is_read:
        return it.text(
            f"vector.transfer_read {place}, {it.lanes([])}{mask} {fields} : {type}, {vector(shape)}", vector(shape)
        )
    return it.text(f"vector.transfer_write {it.lanes(shape)}, {place}{mask} {fields} : {vector(shape)}, {type}")


TO_LLVM = "convert-vector-to-llvm"
CASES = [
    *[(make, TO_LLVM) for make in (broadcast, shape_cast, multi_reduction, scan, slices, create_mask, interleave)],
    *[(transpose, f"{TO_LLVM}{{vector-transpose-lowering={way}}}") for way in ("eltwise", "llvmintr", "shuffle1d")],
    *[
        (contract, f"{TO_LLVM}{{vector-contract-lowering={way}}}")
        for way in ("dot", "llvmintr", "outerproduct", "parallelarith")
    ],
    (multi_reduction, "lower-vector-multi-reduction{lowering-strategy=inner-reduction}"),
    (interleave, [*rows.INTERLEAVES, *rows.INTERLEAVES_AS_SHUFFLES]),
    (gather, [*accesses.GATHERS, *accesses.GATHERS_AS_LOADS, *accesses.SCATTERS]),
    (gather, f"convert-vector-to-scf,{TO_LLVM}"),
    (transfer, f"convert-vector-to-scf,{TO_LLVM}"),
    (transfer, f"convert-vector-to-scf{{full-unroll}},{TO_LLVM}"),
    (transfer, "convert-vector-to-scf{target-rank=0}"),
    (transfer, "convert-vector-to-scf{target-rank=2}"),
]


def outcome(module, arguments):
    """The results, and what the buffers then hold."""
    copies = [np.copy(it) if isinstance(it, np.ndarray) else it for it in arguments]
    results = module.run("f", *copies)
    return [np.asarray(it).tolist() for it in (*(results if isinstance(results, tuple) else [results]), *copies)]


@pytest.mark.parametrize(("make", "lowering"), CASES)
def test_a_lowering_keeps_the_meaning(make, lowering):
    for seed in range(EXAMPLES):
        program = Program(seed)
        module = pyopt.parse(text := make(program))
        expected = outcome(module, program.arguments)
        if isinstance(lowering, str):
            module.run_passes(lowering)
        else:
            with module.edit():
                apply_greedily(module.op, lowering)
        assert outcome(module, program.arguments) == expected, text
        if TO_LLVM in lowering:
            assert not [op for op in module.walk() if op.dialect == "vector"], text
