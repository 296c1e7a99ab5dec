"""Generates modules on tensors, with loops, branches and calls. `@main` gives two tensors and a checksum."""

import random

WHOLE, HALF, SQUARE = "tensor<4xi32>", "tensor<2xi32>", "tensor<2x2xi32>"
PARAMETERS = f"%a: {WHOLE}, %b: {WHOLE}, %n: index, %p: i1, %q: i1"


class Scope:
    """The tensors in reach, and a checksum of all that has been read."""

    def __init__(self, tensors, total, indices):
        self.tensors, self.total, self.indices = list(tensors), total, list(indices)

    def nested(self, tensors=(), total=None, indices=()):
        return Scope([*self.tensors, *tensors], total or self.total, [*self.indices, *indices])


class Generator:
    def __init__(self, seed):
        self.random, self.lines, self.count, self.functions = random.Random(seed), [], 0, []

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, text):
        self.lines.append(f"{(name := self.name())} = {text}")
        return name

    def tensor(self, scope):
        """Mostly a recent one, so that there are chains as well as conflicts."""
        return self.random.choice(scope.tensors[-2:] if self.random.random() < 0.6 else scope.tensors)

    def index(self, scope):
        """From 0 to 2."""
        return self.random.choice(scope.indices)

    def module(self):
        for name in ("first", "second", "main"):
            self.lines.append(
                f"func.func {'private ' * (name != 'main')}@{name}({PARAMETERS}) -> ({WHOLE}, {WHOLE}, i32) {{"
            )
            self.lines += [f"%c{number} = arith.constant {number} : index" for number in range(3)]
            self.lines.append(f"%empty = tensor.empty() : {WHOLE}")  # one for all, as after `--cse`
            scope = Scope([], self.emit("arith.constant 7 : i32"), ["%c0", "%c1", "%c2", "%n"])
            self.receive(scope, ["%a", "%b"], as_scratch=name == "first")
            self.leave("return", self.steps(scope, depth=2 if name == "main" else 1))
            self.lines.append("}")
            self.functions.append(name)
        return "\n".join(self.lines)

    def receive(self, scope, tensors, as_scratch):
        """Scratch tensors may come without contents."""
        scope.tensors += [self.fill(scope, tensor, WHOLE) if as_scratch else tensor for tensor in tensors]
        return scope

    def destination(self, scope, as_scratch):
        return "%empty" if as_scratch and self.random.random() < 0.6 else self.tensor(scope)

    def steps(self, scope, depth):
        simple = [self.fresh, self.insert, self.read, self.generic, self.slices, self.select, self.other, self.call]
        nesting = [self.conditional, self.counted_loop, self.while_loop, self.switch, self.branches, self.forall]
        for _ in range(self.random.randint(0, 2 + 2 * depth)):
            if depth and self.random.random() < 0.35:
                self.random.choice(nesting)(scope, depth - 1)
            else:
                self.random.choice(simple)(scope)
        return scope

    def passed(self, scope):
        return f"{self.tensor(scope)}, {self.tensor(scope)}, {scope.total} : {WHOLE}, {WHOLE}, i32"

    def leave(self, terminator, scope):
        self.lines.append(f"{terminator} {self.passed(scope)}")

    def three(self, scope, text):
        """Starts an op that gives two tensors and a checksum. Gives the scope in front of it."""
        name, before = self.name(), scope.nested()
        self.lines.append(f"{name}:3 = {text}")
        scope.tensors += [f"{name}#0", f"{name}#1"]
        scope.total = f"{name}#2"
        return before

    # Ops without control flow.

    def fresh(self, scope):
        if self.random.random() < 0.3:
            numbers = [self.random.randrange(3) for _ in range(4)]
            scope.tensors.append(self.emit(f"arith.constant dense<{numbers}> : {WHOLE}"))
        else:
            is_new = self.random.random() < 0.2
            output = self.emit(f"tensor.empty() : {WHOLE}") if is_new else self.destination(scope, as_scratch=True)
            scope.tensors.append(self.fill(scope, output, WHOLE))

    def fill(self, scope, output, type):
        number = self.emit(f"arith.constant {self.count} : i32")
        value = self.emit(f"arith.addi {scope.total}, {number} : i32")
        return self.emit(f"linalg.fill ins({value} : i32) outs({output} : {type}) -> {type}")

    def insert(self, scope):
        value = self.emit(f"arith.constant {self.count} : i32")
        scope.tensors.append(
            self.emit(f"tensor.insert {value} into {self.tensor(scope)}[{self.index(scope)}] : {WHOLE}")
        )

    def read(self, scope):
        element = self.emit(f"tensor.extract {self.random.choice(scope.tensors)}[{self.index(scope)}] : {WHOLE}")
        twice = self.emit(f"arith.addi {scope.total}, {scope.total} : i32")
        scope.total = self.emit(f"arith.addi {twice}, {element} : i32")

    def combine(self, input, output, type):
        last = int(type[7]) - 1
        map = self.random.choice(["i", "i", f"{last} - i"])
        other = self.random.choice(["%y", "%x"])
        return self.emit(
            f"linalg.generic {{indexing_maps = [affine_map<(i) -> ({map})>, affine_map<(i) -> (i)>], "
            f'iterator_types = ["parallel"]}} ins({input} : {type}) outs({output} : {type}) {{ '
            f"^bb0(%x: i32, %y: i32): %z = arith.addi %x, {other} : i32 linalg.yield %z : i32 }} -> {type}"
        )

    def generic(self, scope):
        scope.tensors.append(self.combine(self.tensor(scope), self.tensor(scope), WHOLE))

    def half(self, scope, whole, offset):
        part = self.emit(f"tensor.extract_slice {whole}[{offset}] [2] [1] : {WHOLE} to {HALF}")
        match self.random.randrange(3):
            case 0:
                return self.fill(scope, part, HALF)
            case 1:
                other = self.emit(
                    f"tensor.extract_slice {self.tensor(scope)}[{self.index(scope)}] [2] [1] : {WHOLE} to {HALF}"
                )
                return self.combine(other, part, HALF)
        return part

    def slices(self, scope):
        whole, offset = self.tensor(scope), self.index(scope)
        part = self.half(scope, whole, offset)
        if self.random.random() < 0.3:
            self.read(scope)
        whole = whole if self.random.random() < 0.7 else self.tensor(scope)
        offset = offset if self.random.random() < 0.7 else self.index(scope)
        scope.tensors.append(
            self.emit(f"tensor.insert_slice {part} into {whole}[{offset}] [2] [1] : {HALF} into {WHOLE}")
        )

    def select(self, scope):
        scope.tensors.append(self.emit(f"arith.select %q, {self.tensor(scope)}, {self.tensor(scope)} : {WHOLE}"))

    def square(self, tensor):
        return self.emit(f"tensor.expand_shape {tensor} [[0, 1]] output_shape [2, 2] : {WHOLE} into {SQUARE}")

    def flat(self, tensor):
        return self.emit(f"tensor.collapse_shape {tensor} [[0, 1]] : {SQUARE} into {WHOLE}")

    def other(self, scope):
        source = self.tensor(scope)
        match self.random.randrange(9):
            case 0:
                result = self.flat(self.square(source))
            case 1:
                lanes = self.emit(f"vector.broadcast {scope.total} : i32 to vector<4xi32>")
                result = self.emit(
                    f"vector.transfer_write {lanes}, {source}[{self.index(scope)}] : vector<4xi32>, {WHOLE}"
                )
            case 2:
                part = self.half(scope, source, self.index(scope))
                body = f"^bb0(%i: index): tensor.yield {scope.total} : i32"
                result = self.emit(f"tensor.pad {part} low[1] high[1] {{ {body} }} : {HALF} to {WHOLE}")
            case 3:
                parts = [self.half(scope, self.tensor(scope), self.index(scope)) for _ in range(2)]
                result = self.emit(f"tensor.concat dim(0) {', '.join(parts)} : ({HALF}, {HALF}) -> {WHOLE}")
            case 4:
                axes = "dimensions(dense<0> : tensor<1xi64>)"
                output = self.destination(scope, as_scratch=True)
                result = self.emit(
                    f"linalg_ext.reverse {axes} ins({source} : {WHOLE}) outs({output} : {WHOLE}) : {WHOLE}"
                )
            case 5:
                lhs, output = self.square(source), self.square(self.tensor(scope))
                operands = (
                    f"ins({lhs}, {self.square(self.tensor(scope))} : {SQUARE}, {SQUARE}) outs({output} : {SQUARE})"
                )
                result = self.flat(self.emit(f"linalg.matmul {operands} -> {SQUARE}"))
            case 6:
                operands = f"ins({self.square(source)} : {SQUARE}) outs({self.square(self.tensor(scope))} : {SQUARE})"
                result = self.flat(self.emit(f"linalg.transpose {operands} permutation = [1, 0]"))
            case 7:
                size, dynamic = self.index(scope), "tensor<?xi32>"
                part = self.emit(f"tensor.extract_slice {source}[1] [{size}] [1] : {WHOLE} to {dynamic}")
                part = self.fill(scope, part, dynamic) if self.random.random() < 0.5 else part
                target = f"{self.tensor(scope)}[{self.random.randrange(2)}] [{size}] [1]"
                result = self.emit(f"tensor.insert_slice {part} into {target} : {dynamic} into {WHOLE}")
            case _:
                buffer = self.emit(f"bufferization.to_buffer {source} : {WHOLE} to memref<4xi32>")
                self.insert(scope)
                self.lines.append(f"memref.store {scope.total}, {buffer}[{self.index(scope)}] : memref<4xi32>")
                result = self.emit(f"bufferization.to_tensor {buffer} : memref<4xi32> to {WHOLE}")
        scope.tensors.append(result)

    def call(self, scope):
        if self.functions:
            callee = self.random.choice(self.functions)
            first, second = (self.destination(scope, as_scratch=callee == "first") for _ in range(2))
            arguments = f"{first}, {second}, {self.index(scope)}, %q, %p"
            type = f"({WHOLE}, {WHOLE}, index, i1, i1) -> ({WHOLE}, {WHOLE}, i32)"
            before = self.three(scope, f"func.call @{callee}({arguments}) : {type}")
            scope.total = self.emit(f"arith.addi {scope.total}, {before.total} : i32")

    # Control flow.

    def conditional(self, scope, depth):
        before = self.three(scope, f"scf.if {self.random.choice(['%p', '%q'])} -> ({WHOLE}, {WHOLE}, i32) {{")
        for end in ("} else {", "}"):
            self.leave("scf.yield", self.steps(before.nested(), depth))
            self.lines.append(end)

    def switch(self, scope, depth):
        before = self.three(scope, f"scf.index_switch {self.index(scope)} -> {WHOLE}, {WHOLE}, i32")
        for label in ("case 0", "case 2", "default"):
            self.lines.append(f"{label} {{")
            self.leave("scf.yield", self.steps(before.nested(), 0))
            self.lines.append("}")

    def counted_loop(self, scope, depth):
        counter, first, second, total = (self.name() for _ in range(4))
        end = self.random.choice(["%n", "%c2"])
        as_scratch = end == "%c2" and self.random.random() < 0.6
        inits = ", ".join(f"{name} = {self.destination(scope, as_scratch)}" for name in (first, second))
        head = f"scf.for {counter} = %c0 to {end} step %c1 iter_args({inits}, {total} = {scope.total})"
        before = self.three(scope, f"{head} -> ({WHOLE}, {WHOLE}, i32) {{")
        inner = self.receive(before.nested([], total, [counter]), [first, second], as_scratch)
        self.leave("scf.yield", self.steps(inner, depth))
        self.lines.append("}")

    def arguments(self, scope):
        """The text of three block arguments, and the scope that has them."""
        first, second, total = (self.name() for _ in range(3))
        return f"{first}: {WHOLE}, {second}: {WHOLE}, {total}: i32", scope.nested([first, second], total)

    def while_loop(self, scope, depth):
        name, counter, first, second, total, again = (self.name() for _ in range(6))
        inits = f"{first} = {self.tensor(scope)}, {second} = {self.tensor(scope)}, {total} = {scope.total}"
        types = f"{WHOLE}, {WHOLE}, i32, index"
        self.lines.append(f"{name}:4 = scf.while ({inits}, {counter} = %c0) : ({types}) -> ({types}) {{")
        inner = self.steps(scope.nested([first, second], total), depth)
        goes_on = self.emit(f"arith.cmpi ult, {counter}, %n : index")
        self.lines.append(f"scf.condition({goes_on}) {self.passed(inner).replace(' :', f', {counter} :')}, index")
        arguments, inner = self.arguments(scope)
        self.lines.append(f"}} do {{ ^bb0({arguments}, {again}: index):")
        inner, following = self.steps(inner, depth), self.emit(f"arith.addi {again}, %c1 : index")
        self.lines += [f"scf.yield {self.passed(inner).replace(' :', f', {following} :')}, index", "}"]
        scope.tensors += [f"{name}#0", f"{name}#1"]
        scope.total = f"{name}#2"

    def branches(self, scope, depth):
        """A loop of blocks that may be skipped, with a detour in it."""
        inner = self.steps(self.three(scope, f"scf.execute_region -> ({WHOLE}, {WHOLE}, i32) {{"), 0)
        counter = self.name()
        start = f"{self.passed(inner).replace(' :', ', %c0 :')}, index"
        self.lines.append(f"cf.cond_br %p, ^body({start}), ^end({self.passed(inner)})")
        arguments, body = self.arguments(inner)
        self.lines.append(f"^body({arguments}, {counter}: index):")
        self.steps(body, depth)
        self.lines += [f"cf.cond_br %q, ^detour, ^latch({self.passed(body)})", "^detour:"]
        self.lines.append(f"cf.br ^latch({self.passed(self.steps(body.nested(), 0))})")
        arguments, body = self.arguments(body)
        self.lines.append(f"^latch({arguments}):")
        body, following = self.steps(body, 0), self.emit(f"arith.addi {counter}, %c1 : index")
        goes_on = self.emit(f"arith.cmpi ult, {following}, %n : index")
        again = f"{self.passed(body).replace(' :', f', {following} :')}, index"
        self.lines.append(f"cf.cond_br {goes_on}, ^body({again}), ^end({self.passed(body)})")
        arguments, end = self.arguments(inner)
        self.lines.append(f"^end({arguments}):")
        self.leave("scf.yield", self.steps(end, 0))
        self.lines.append("}")

    def forall(self, scope, depth):
        thread, shared = self.name(), self.name()
        result = self.emit(f"scf.forall ({thread}) in (2) shared_outs({shared} = {self.tensor(scope)}) -> ({WHOLE}) {{")
        inner = self.steps(scope.nested(indices=[thread]), depth)
        offset = self.emit(f"arith.muli {thread}, %c2 : index")
        source = self.random.choice(
            [lambda: shared, lambda: self.tensor(inner), lambda: self.fill(inner, shared, WHOLE)]
        )()
        insertion = f"{self.half(inner, source, offset)} into {shared}[{offset}] [2] [1] : {HALF} into {WHOLE}"
        self.lines.append(f"scf.forall.in_parallel {{ tensor.parallel_insert_slice {insertion} }} }}")
        scope.tensors.append(result)
