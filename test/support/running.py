"""Runs IR in the interpreter, in the tests' own process."""

import numpy as np
from support.reading import read

from pyopt.dialects import func
from pyopt.driver.pipeline import require_pass
from pyopt.interpreter.functions import run_function
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import first_poison
from pyopt.ir.shaped import MemRefType
from pyopt.ir.verifier import verify


def run(text, *inputs, passes=()):
    """The results of the last function, and then what its memref arguments hold. A pass is `name option=value`."""
    module = read(text)
    for name, *options in map(str.split, passes):
        definition = require_pass(name)
        arguments = definition.parse_options(dict(option.split("=") for option in options))
        for root in module.walk(func.Func) if definition.anchors else [module]:
            definition.function(root, **arguments)
        verify(module)
    function = module.walk(func.Func)[-1]
    arguments = [
        View.holding(function, value, type.element) if isinstance(type, MemRefType) else value
        for value, type in zip(inputs, function.body.entry.argument_types, strict=True)
    ]
    outcomes = [*run_function(function, arguments), *(view for view in arguments if isinstance(view, View))]
    outcomes = [value.read_all(function, None) if isinstance(value, View) else value for value in outcomes]
    for poison in filter(None, map(first_poison, outcomes)):
        raise poison.reaching(function)
    return outcomes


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
