"""Runs IR in the interpreter, in the tests' own process."""

import numpy as np
from support.reading import function_named
from support.transforming import after

from pyopt.dialects import func
from pyopt.interpreter.calling.abi import run_as
from pyopt.interpreter.calling.calls import defined_contents
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View
from pyopt.ir.shaped import MemRefType

STEP_LIMIT = 2_000_000


def numbers(*shape, dtype=np.float32, seed=0):
    """Small whole numbers, whose sums are exact in any order."""
    return np.random.default_rng([seed, *shape]).integers(-9, 10, shape).astype(dtype)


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
    """`None` if the function is undefined on these inputs."""
    try:
        return outcome(function.signature, function, inputs)
    except Undefined:
        return None


def spelled(values):
    """Text that is equal if the bits are, except that all NaNs are alike."""
    return [repr(np.asarray(value).tolist()) for value in values]


def interpreted(module, inputs, name="main"):
    """The `outcome` of the function of that name."""
    function = function_named(module, name)
    return outcome(function.signature, function, inputs)


def run(text, *inputs, passes=()):
    """The `outcome` of the last function, after the passes."""
    function = after(text, *passes).walk(func.Func)[-1]
    return outcome(function.signature, function, inputs)
