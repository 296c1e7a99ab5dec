"""Runs passes in the tests' own process, and functions before and after them."""

import numpy as np

from pyopt.driver.pipeline import Pipeline
from pyopt.driver.settings import Request, Settings
from pyopt.editions import using_edition
from pyopt.interpreter.abi import run_as
from pyopt.interpreter.calls import defined_contents
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory import View
from pyopt.ir.shaped import MemRefType
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source
from pyopt.syntax.file_reader import read_file
from pyopt.syntax.functions import FunctionLike
from pyopt.syntax.reader import Reader

STEP_LIMIT = 2_000_000


def after(text, *passes):
    """The module once the passes have run. A pass is `name option=value`, and refuses with a `CompileError`."""
    reader = Reader(Source(text))
    module = read_file(reader)
    with using_edition(reader.evidence.edition()):
        verify(module)
        requests = [Request(*text.partition(" ")[::2]) for text in passes]
        for definition, arguments, *_ in Pipeline(Settings(requests)).items:
            anchors = [op for op in module.walk() if op.name in definition.anchors]
            for root in anchors if definition.anchors else [module]:
                definition.function(root, **arguments)
            try:
                verify(module)
            except CompileError as error:
                raise AssertionError(f"a pass left invalid IR: {error}") from None
    return module


def function_named(module, name):
    """The last one, since a conversion may put its result after the original."""
    return [function for function in module.walk(FunctionLike) if function.sym_name == name][-1]


def outcome(signature, function, inputs):
    """The results, and then what the memrefs hold. Poison among them is `Undefined`."""
    arguments = [
        View.holding(function, value, type.element) if isinstance(type, MemRefType) else value
        for value, type in zip(inputs, signature.inputs, strict=True)
    ]
    results = run_as(signature, function, arguments, Machine(STEP_LIMIT))
    views = [argument for argument in arguments if isinstance(argument, View)]
    return [defined_contents(function, value) for value in [*results, *views]]


def defined_outcome(function, inputs):
    try:
        return outcome(function.signature, function, inputs)
    except Undefined:
        return None


def spelled(values):
    """Text that is equal if the bits are, except that all NaNs are alike."""
    return [repr(np.asarray(value).tolist()) for value in values]
