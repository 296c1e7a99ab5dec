"""A formula needs nothing of a device but plain arithmetic: the interpreter gets the function's values from it."""

import itertools
import math

import numpy as np
import pytest
from support.reading import function_named, read

from pyopt.dialects import math as ops
from pyopt.interpreter.calling.functions import run_function
from pyopt.rewrite.greedy import apply_greedily
from pyopt.transforms.expansions import math as functions
from pyopt.transforms.expansions import powers, trigonometry

VALUES = np.array([0, -0.0, 1, -1, 1e-42, -1e-20, 0.4, -3, 4.5, 89.2, -3e38, math.inf, -math.inf, math.nan], "f4")
UNARY = """
    exp exp2 expm1 log log2 log10 log1p cbrt erf erfc sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
"""


def before_and_after(op, *columns):
    shape = f"vector<{len(columns[0])}xf32>"
    names = ["%a", "%b"][: len(columns)]
    parameters = ", ".join(f"{name}: {shape}" for name in names)
    body = f"%r = math.{op} {', '.join(names)} : {shape} return %r : {shape}"
    function = function_named(read(f"func.func @f({parameters}) -> {shape} {{ {body} }}"), "f")
    (before,) = run_function(function, columns)
    apply_greedily(function, [*functions.PATTERNS, *powers.PATTERNS, *trigonometry.PATTERNS])
    assert {type(left) for left in function.walk(ops.FloatFunction)} <= {ops.Sqrt, ops.Floor}
    return before, run_function(function, columns)[0]


def assert_close(expected, actual):
    np.testing.assert_allclose(actual, expected, rtol=2e-5, atol=3e-45)
    assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(expected)].all()


@pytest.mark.parametrize("op", UNARY.split())
def test_functions_of_one_float(op):
    assert_close(*before_and_after(op, VALUES))


@pytest.mark.parametrize("op", ["powf", "atan2"])
def test_functions_of_two_floats(op):
    assert_close(*before_and_after(op, *np.array(list(itertools.product(VALUES, VALUES))).T))
