"""Makes random programs from a seed, with inputs for them.

A `function` takes and gives scalars and vectors. A `kernel` runs a structured op on its memref or tensor
arguments. Programs keep clear of what depends on the machine: the bits of a NaN, and functions that needn't
round exactly. They are mostly, but not always, free of undefined behaviour.
"""

import math
import random
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

WIDTHS = {"i1": 1, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64, "f16": 16, "f32": 32, "f64": 64}
FLOATS = {"f16": np.float16, "f32": np.float32, "f64": np.float64}
INTEGERS = ("i8", "i16", "i32", "i64")
BUFFER_LENGTH = 8

SMALL_STEPS = ("addi", "subi", "maxsi", "minsi", "xori")  # an index must stay small, for targets that give it 32 bits
DIVISIONS = ("divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi")
SHIFTS = ("shli", "shrsi", "shrui")
OF_ONE_INTEGER = ("absi", "ctlz", "cttz", "ctpop")
ON_INTEGERS = (*SMALL_STEPS, "addi", "muli", "andi", "ori", "maxui", "minui", *DIVISIONS, *SHIFTS, *OF_ONE_INTEGER)
OF_ONE_FLOAT = (
    "arith.negf",
    *[f"math.{op}" for op in ("absf", "sqrt", "floor", "ceil", "trunc", "round", "roundeven")],
)
ON_FLOATS = (
    *OF_ONE_FLOAT,
    *[f"arith.{op}f" for op in (*["add", "sub", "mul", "div"] * 3, "rem", "maximum", "minimum")],
)


class Type(NamedTuple):
    """A scalar, or a vector if it has a shape."""

    element: str
    shape: tuple = ()

    @property
    def is_float(self):
        return self.element in FLOATS

    @property
    def scalar(self):
        return Type(self.element)

    def of(self, element):
        return Type(element, self.shape)

    def as_kind(self, kind):
        return f"{kind}<{''.join(f'{size}x' for size in self.shape)}{self.element}>"

    def __str__(self):
        return self.as_kind("vector") if self.shape else self.element


INDEX, BOOL = Type("index"), Type("i1")


class Program(NamedTuple):
    name: str
    text: str
    parameters: list
    results: list
    inputs: list


def random_number(chance, element):
    if element in FLOATS:
        edges = [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, math.inf, -math.inf, math.nan, float(np.finfo(FLOATS[element]).max)]
        return float(FLOATS[element](chance.choice(edges) if chance.random() < 0.25 else chance.uniform(-9, 9)))
    if element == "i1":
        return chance.randrange(2)
    limit = 1 << (10 if element == "index" else WIDTHS[element] - 1)
    return chance.choice([0, 1, -1, 2, -limit, limit - 1, chance.randrange(-20, 20), chance.randrange(-limit, limit)])


def random_value(chance, type):
    if not type.shape:
        return random_number(chance, type.element)
    numbers = [random_number(chance, type.element) for _ in range(math.prod(type.shape))]
    return np.array(numbers, FLOATS.get(type.element, np.int64)).reshape(type.shape)


def literal(value, type):
    """What follows `arith.constant`."""

    def spell(number):
        if isinstance(number, list):
            return f"[{', '.join(map(spell, number))}]"
        if type.is_float:
            return hex(int.from_bytes(FLOATS[type.element](number).tobytes(), "little"))
        return ("false", "true")[number] if type.element == "i1" else str(number)

    text = spell(np.asarray(value).tolist())
    return f"dense<{text}> : {type}" if type.shape else text if type == BOOL else f"{text} : {type}"


def listed(items):
    return ", ".join(map(str, items))


class Writer:
    """Writes the ops of one function. Each method named for a construct emits one, and gives a value of `type`."""

    def __init__(self, seed, flat_vectors=False):
        self.chance, self.flat_vectors = random.Random(seed), flat_vectors
        self.lines, self.visible, self.used = [], [], set()
        self.count = self.depth = 0

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def say(self, line):
        self.lines.append("  " * (self.depth + 1) + line)

    def emit(self, text, type=None):
        """With a `type`, later ops may use the result."""
        name = self.name()
        self.say(f"{name} = {text}")
        return self.offer(name, type) if type else name

    def offer(self, name, type):
        self.visible.append((name, type))
        return name

    @contextmanager
    def region(self, opening, closing="}"):
        if opening:
            self.say(opening)
        outer, self.depth = list(self.visible), self.depth + 1
        yield
        self.visible, self.depth = outer, self.depth - 1
        self.say(closing)

    def number(self, number, type=INDEX):
        return self.emit(f"arith.constant {literal(np.full(type.shape, number), type)}")

    def value(self, type):
        """Mostly a recent one, so that results depend on long chains."""
        candidates = [name for name, other in self.visible if other == type]
        if not candidates or self.chance.random() < 0.15:
            return self.emit(f"arith.constant {literal(random_value(self.chance, type), type)}")
        name = self.chance.choice(candidates[-3:])
        self.used.add(name)
        return name

    def any_type(self):
        if self.visible and self.chance.random() < 0.7:
            return self.chance.choice(self.visible)[1]
        element = self.chance.choice([*INTEGERS, *FLOATS, "i32", "f32", "index"])
        return Type(element, self.chance.choice([(), (), (), (1,), (2,), (4,)]))

    def below(self, limit):
        return self.emit(f"arith.remui {self.value(INDEX)}, {self.number(limit)} : index")

    def compute(self, type):
        """A few random ops, and then a value of the type."""
        for _ in range(self.chance.randrange(3)):
            self.statement(self.any_type())
        name = self.statement(type)
        self.used.add(name)
        return name

    def statement(self, type):
        return self.chance.choice(self.constructs_for(type))(type)

    def constructs_for(self, type):
        """One that is listed several times is chosen more often."""
        if type.element == "i1":
            return [self.select, self.comparison]
        constructs = [*[self.arithmetic] * 4, self.cast, self.cast, self.select]
        constructs += [self.vector, self.vector] if type.shape else [self.lane]
        if self.depth < 2:
            constructs += [self.for_loop, self.conditional, self.while_loop, self.affine_loop]
            if type.shape:
                constructs.append(self.for_loop if self.flat_vectors else self.carried_cast)
            else:
                constructs += [self.buffer, self.structured]
        if type == INDEX:
            constructs += [self.affine_index] * 3
        return constructs

    # Arithmetic.

    def arithmetic(self, type):
        if type.element == "i1":
            return self.emit(f"arith.xori {self.value(type)}, {self.value(type)} : {type}", type)
        return self.float_arithmetic(type) if type.is_float else self.integer_arithmetic(type)

    def integer_arithmetic(self, type):
        op = self.chance.choice(SMALL_STEPS if type.element == "index" else ON_INTEGERS)
        lhs = self.value(type)
        if op in OF_ONE_INTEGER:
            return self.emit(f"math.{op} {lhs} : {type}", type)
        rhs = self.value(type)
        if op == "remsi":  # arith defines the least integer modulo -1, but LLVM doesn't, and x86 traps
            rhs = self.emit(f"arith.andi {rhs}, {self.number(-5, type)} : {type}")
        if op in DIVISIONS:
            rhs = self.emit(f"arith.ori {rhs}, {self.number(self.chance.choice([1, 2]), type)} : {type}")
        if op in SHIFTS:
            rhs = self.emit(f"arith.andi {rhs}, {self.number(WIDTHS[type.element] - 1, type)} : {type}")
        return self.emit(f"arith.{op} {lhs}, {rhs} : {type}", type)

    def float_arithmetic(self, type):
        op = self.chance.choice([*ON_FLOATS, *["math.fma"] * (type.element != "f16")])  # a CPU may lack it for f16
        operands = [self.value(type) for _ in range(1 if op in OF_ONE_FLOAT else 3 if op == "math.fma" else 2)]
        return self.emit(f"{op} {listed(operands)} : {type}", type)

    def comparison(self, type):
        source = type.of(self.any_type().element)
        floats, integers = "oeq one olt oge ord ueq une ule ugt uno", "eq ne slt sle sgt sge ult ule ugt uge"
        op, predicates = ("cmpf", floats) if source.is_float else ("cmpi", integers)
        predicate = self.chance.choice(predicates.split())
        return self.emit(f"arith.{op} {predicate}, {self.value(source)}, {self.value(source)} : {source}", type)

    def select(self, type):
        mask = self.chance.choice([BOOL, type.of("i1")])
        types = listed([mask, type] if mask.shape else [type])
        return self.emit(
            f"arith.select {self.comparison(mask)}, {self.value(type)}, {self.value(type)} : {types}", type
        )

    def replace_unless(self, predicate, value, bound, type):
        """The float if its magnitude and the bound satisfy the predicate, or else 1."""
        magnitude = self.emit(f"math.absf {value} : {type}")
        holds = self.emit(f"arith.cmpf {predicate}, {magnitude}, {self.number(bound, type)} : {type}")
        types = listed([type.of("i1"), type] if type.shape else [type])
        return self.emit(f"arith.select {holds}, {value}, {self.number(1, type)} : {types}")

    def cast(self, type):
        others = ["i8"] if type.element == "index" else [*INTEGERS, *FLOATS, "i1", *["index"] * (not type.is_float)]
        source = type.of(self.chance.choice([other for other in others if other != type.element]))
        value, growth = self.value(source), WIDTHS[type.element] - WIDTHS[source.element]
        if "index" in (source.element, type.element):
            op = "index_cast"
        elif source.is_float != type.is_float and not growth and self.chance.random() < 0.7:
            op, value = "bitcast", self.replace_unless("ord", value, 0, source) if source.is_float else value
        elif source.is_float and type.is_float:
            op = "extf" if growth > 0 else "truncf"
        elif source.is_float:
            op, value = "fptosi", self.replace_unless("olt", value, 127, source)
        else:
            op = self.chance.choice(
                ["sitofp", "uitofp"] if type.is_float else ["extsi", "extui"] if growth > 0 else ["trunci"]
            )
        return self.emit(f"arith.{op} {value} : {source} to {type}", type)

    def affine_expression(self, depth=2):
        if not depth:
            return self.chance.choice(["d0", "d1", str(self.chance.randrange(-4, 9))])
        operator = self.chance.choice(["+", "-", "*", "mod", "floordiv", "ceildiv"])
        rhs = self.affine_expression(depth - 1) if operator in "+-" else self.chance.randrange(1, 6)
        return f"({self.affine_expression(depth - 1)} {operator} {rhs})"

    def affine_index(self, type):
        op = self.chance.choice(["apply", "min", "max"])
        results = listed(self.affine_expression() for _ in range(1 if op == "apply" else 2))
        operands = listed([self.value(type), self.value(type)])
        return self.emit(f"affine.{op} affine_map<(d0, d1) -> ({results})>({operands})", type)

    # Vectors.

    def lane(self, type):
        vector = Type(type.element, (self.chance.choice([1, 2, 4]),))
        if type.element == "index" or self.chance.random() < 0.5:
            position = self.chance.choice([self.below(*vector.shape), self.chance.randrange(*vector.shape)])
            return self.emit(f"vector.extract {self.value(vector)}[{position}] : {type} from {vector}", type)
        kinds = (
            ["maximumf", "minimumf"]
            if type.is_float
            else ["add", "mul", "and", "or", "xor", "maxsi", "minsi", "maxui", "minui"]
        )
        operands = listed([self.value(vector), *[self.value(type)] * self.chance.randrange(2)])
        return self.emit(f"vector.reduction <{self.chance.choice(kinds)}>, {operands} : {vector} into {type}", type)

    def vector(self, type):
        (length,), wide = type.shape, Type(type.element, (4,))
        match self.chance.randrange(5):
            case 0:
                text = f"broadcast {self.value(type.scalar)} : {type.scalar} to {type}"
            case 1:
                position = self.chance.choice([self.below(length), self.chance.randrange(length)])
                text = f"insert {self.value(type.scalar)}, {self.value(type)}[{position}] : {type.scalar} into {type}"
            case 2:
                mask = [self.chance.randrange(4 + length) for _ in range(length)]
                text = f"shuffle {self.value(wide)}, {self.value(type)} {mask} : {wide}, {type}"
            case 3:
                window = f"offsets = [{self.chance.randrange(5 - length)}], sizes = [{length}], strides = [1]"
                text = f"extract_strided_slice {self.value(wide)} {{{window}}} : {wide} to {type}"
            case _:
                text = f"from_elements {listed(self.value(type.scalar) for _ in range(length))} : {type}"
        return self.emit(f"vector.{text}", type)

    # Control flow.

    def bounds(self):
        """Of up to four trips, and often of none."""
        upper = self.below(5) if self.chance.random() < 0.5 else self.number(self.chance.randrange(5))
        return f"{self.number(self.chance.randrange(2))} to {upper} step {self.number(self.chance.randrange(1, 3))}"

    def loop(self, dialect, bounds, type):
        result, index, carried = self.name(), self.name(), self.name()
        header = f"{index} = {bounds} iter_args({carried} = {self.value(type)}) -> ({type})"
        with self.region(f"{result} = {dialect}.for {header} {{"):
            self.offer(index, INDEX)
            self.offer(carried, type)
            self.say(f"{dialect}.yield {self.compute(type)} : {type}")
        return self.offer(result, type)

    def for_loop(self, type):
        return self.loop("scf", self.bounds(), type)

    def affine_loop(self, type):
        lower, upper, step = self.chance.randrange(-1, 2), self.chance.randrange(5), self.chance.randrange(1, 3)
        return self.loop("affine", f"{lower} to {upper} step {step}", type)

    def while_loop(self, type):
        result, left, carried, counter, passed = (self.name() for _ in range(5))
        header = f"({left} = {self.below(4)}, {carried} = {self.value(type)}) : (index, {type}) -> (index, {type})"
        with self.region(f"{result}:2 = scf.while {header} {{", "} do {"):
            goes_on = self.emit(f"arith.cmpi sgt, {left}, {self.number(0)} : index")
            self.say(f"scf.condition({goes_on}) {left}, {carried} : index, {type}")
        with self.region(f"^body({counter}: index, {passed}: {type}):"):
            self.offer(passed, type)
            fewer = self.emit(f"arith.subi {counter}, {self.number(1)} : index")
            self.say(f"scf.yield {fewer}, {self.compute(type)} : index, {type}")
        return self.offer(f"{result}#1", type)

    def conditional(self, type):
        result, dialect = self.name(), "scf" if self.depth else self.chance.choice(["scf", "affine"])
        if dialect == "scf":
            condition = self.comparison(BOOL)
        else:
            constraint = f"{self.affine_expression()} {self.chance.choice(['>=', '=='])} 0"
            condition = f"affine_set<(d0, d1) : ({constraint})>({self.value(INDEX)}, {self.value(INDEX)})"
        for opening, closing in ((f"{result} = {dialect}.if {condition} -> ({type}) {{", "} else {"), ("", "}")):
            with self.region(opening, closing):
                self.say(f"{dialect}.yield {self.compute(type)} : {type}")
        return self.offer(result, type)

    def carried_cast(self, type):
        """A loop that unwraps its value at the start of each trip, and wraps it at the end."""
        outer = Type(type.element, (1, *type.shape))
        if self.chance.random() < 0.5:
            unwrap, wrap = f"shape_cast {{}} : {outer} to {type}", f"shape_cast {{}} : {type} to {outer}"
        else:
            outer = Type(type.element, (self.chance.choice([1, 2]), *type.shape))
            unwrap, wrap = f"extract {{}}[0] : {type} from {outer}", f"broadcast {{}} : {type} to {outer}"
        result, carried = self.name(), self.name()
        header = f"{self.name()} = {self.bounds()} iter_args({carried} = {self.value(outer)}) -> ({outer})"
        with self.region(f"{result} = scf.for {header} {{"):
            self.emit(f"vector.{unwrap.format(carried)}", type)
            self.say(f"scf.yield {self.emit(f'vector.{wrap.format(self.arithmetic(type))}')} : {outer}")
        return self.emit(f"vector.extract {result}[{outer.shape[0] - 1}] : {type} from {outer}", type)

    # Memory.

    def filled_buffer(self, type):
        memref, index = Type(type.element, (BUFFER_LENGTH,)).as_kind("memref"), self.name()
        buffer = self.emit(f"memref.alloca() : {memref}")
        with self.region(f"affine.for {index} = 0 to {BUFFER_LENGTH} {{"):
            self.offer(index, INDEX)
            self.say(f"affine.store {self.cast(type)}, {buffer}[{index}] : {memref}")
        return buffer, memref

    def buffer(self, type):
        buffer, memref = self.filled_buffer(type)
        pair, window = Type(type.element, (2,)), f"memref<3x{type}, strided<[2], offset: ?>>"
        view = self.emit(f"memref.subview {buffer}[{self.below(4)}] [3] [2] : {memref} to {window}")
        for _ in range(self.chance.randrange(1, 4)):
            self.emit(f"memref.load {view}[{self.below(3)}] : {window}", type)
            self.say(f"memref.store {self.arithmetic(type)}, {buffer}[{self.below(BUFFER_LENGTH)}] : {memref}")
        self.say(f"vector.store {self.value(pair)}, {buffer}[{self.below(BUFFER_LENGTH - 1)}] : {memref}, {pair}")
        return self.emit(f"memref.load {buffer}[{self.below(BUFFER_LENGTH)}] : {memref}", type)

    def payload(self, opening, closing, type, count):
        arguments = [self.name() for _ in range(count)]
        with self.region(opening, closing):
            self.say(f"^body({listed(f'{name}: {type}' for name in arguments)}):")
            self.visible = [(name, type) for name in arguments]
            self.arithmetic(type)
            self.say(f"linalg.yield {self.arithmetic(type)} : {type}")

    def structured(self, type):
        (source, memref), (target, _) = self.filled_buffer(type), self.filled_buffer(type)
        read = self.chance.choice(["d0", f"{BUFFER_LENGTH - 1} - d0", "d0 floordiv 2"])
        maps = f"affine_map<(d0) -> ({read})>, affine_map<(d0) -> (d0)>"
        header = f'{{indexing_maps = [{maps}], iterator_types = ["parallel"]}}'
        self.payload(f"linalg.generic {header} ins({source} : {memref}) outs({target} : {memref}) {{", "}", type, 2)
        return self.emit(f"memref.load {target}[{self.below(BUFFER_LENGTH)}] : {memref}", type)

    def finish(self, name, parameters, results):
        """`parameters` and `results` are pairs of a name and a type."""
        types = listed(type for _, type in results)
        self.say(f"return {listed(value for value, _ in results)} : {types}" if results else "return")
        signature = f"({listed(f'{value}: {type}' for value, type in parameters)}) -> ({types})"
        return "\n".join([f"func.func @{name}{signature} {{", *self.lines, "}\n"])


def function(seed, for_device=False):
    """One `for_device` has a single result, and no vector of more than one dimension."""
    writer, name = Writer(seed, flat_vectors=for_device), f"function_{seed}"
    for type in [INDEX, *[writer.any_type() for _ in range(4)]]:
        writer.offer(writer.name(), type)
    parameters = list(writer.visible)
    for _ in range(writer.chance.randrange(4, 12)):
        writer.statement(writer.any_type())
    results = [(value, type) for value, type in writer.visible[len(parameters) :] if value not in writer.used]
    results = results[-1:] if for_device else results
    text, types = writer.finish(name, parameters, results), [type for _, type in parameters]
    return Program(name, text, types, [type for _, type in results], [random_value(writer.chance, it) for it in types])


def kernel(seed, kind):
    """`kind` is "memref" or "tensor". The elements are integers, so that the order of a sum doesn't matter."""
    writer, name = Writer(seed), f"kernel_{seed}"
    chance, element = writer.chance, writer.chance.choice(INTEGERS)
    m, n, k = (chance.randrange(1, 8) for _ in range(3))
    is_matmul = chance.random() < 0.4
    shapes = [(m, k), (k, n), (m, n)] if is_matmul else [(n, m), (n,), (m, n)]
    types, is_dynamic = [Type(element, shape) for shape in shapes], chance.random() < 0.5
    lhs, rhs, out = spellings = [
        (Type(element, ("?",) * len(it.shape)) if is_dynamic else it).as_kind(kind) for it in types
    ]
    operands = f"ins(%a, %b : {lhs}, {rhs}) outs(%c : {out})"
    prefix, suffix = ("%r = ", f" -> {out}") if kind == "tensor" else ("", "")
    if is_matmul:
        writer.say(f"{prefix}linalg.matmul {operands}{suffix}")
    else:
        maps = listed(f"affine_map<(d0, d1) -> ({results})>" for results in ("d1, d0", "d1", "d0, d1"))
        header = f'{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel"]}}'
        writer.payload(f"{prefix}linalg.generic {header} {operands} {{", "}" + suffix, Type(element), 3)
    text = writer.finish(name, list(zip(["%a", "%b", "%c"], spellings, strict=True)), [("%r", out)] if prefix else [])
    return Program(name, text, types, [], [random_value(chance, type) for type in types])
