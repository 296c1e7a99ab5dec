"""Runs IR in the interpreter, in the tests' own process."""

import numpy as np
from support.transforming import after, outcome

from pyopt.dialects import func


def run(text, *inputs, passes=()):
    """The results of the last function, and then what its memref arguments hold. A pass is `name option=value`."""
    function = after(text, *passes).walk(func.Func)[-1]
    return outcome(function.signature, function, inputs)


def evaluate(prelude, body):
    """The value of `%r`, as lists. The last line of `body` is its type."""
    *ops, type = body.strip().splitlines()
    constants = [f"%c{number} = arith.constant {number} : index" for number in range(8)]
    lines = "\n".join([*constants, prelude, *ops])
    return np.asarray(run(f"func.func @main() -> ({type}) {{\n{lines}\nreturn %r : {type}\n}}")[0]).tolist()


def read_cases(path):
    """The prelude of a file of cases, and for each its name, its body and what follows its `=>`."""
    prelude, *chunks = path.read_text().split("\n// case: ")
    cases = []
    for chunk in chunks:
        name, _, rest = chunk.partition("\n")
        body, _, expected = rest.rpartition(" => ")
        cases.append((name, body, expected.strip()))
    return prelude, cases
