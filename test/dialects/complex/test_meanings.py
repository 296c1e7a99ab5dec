"""Complex arithmetic gives what Python's does, before and after it is lowered."""

import cmath
import operator

import pytest

import pyopt

FUNCTIONS = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv}


def module_of(op, arguments, result):
    names = ", ".join(arguments)
    parameters = ", ".join([f"{name}: complex<f64>" for name in arguments])
    body = f"%r = complex.{op} {names} : complex<f64>\nreturn %r : {result}"
    return pyopt.parse(f"func.func @f({parameters}) -> {result} {{\n{body}\n}}")


@pytest.mark.parametrize("op", FUNCTIONS)
def test_arithmetic(op):
    module = module_of(op, ["%a", "%b"], "complex<f64>")
    pairs = [(1 + 2j, 3 - 4j), (-5j, 0.5 + 0.25j), (3e150 + 1j, 1e150 - 2e150j)]
    before = [module.run("f", *pair) for pair in pairs]
    assert before == pytest.approx([FUNCTIONS[op](*pair) for pair in pairs], rel=1e-15)
    module.run_passes("convert-complex-to-llvm")
    assert [module.run("f", *pair) for pair in pairs] == before


def test_large_and_small_numbers_keep_their_quotient_and_magnitude():
    quotient, magnitude = module_of("div", ["%a", "%b"], "complex<f64>"), module_of("abs", ["%a"], "f64")
    for module in (quotient, magnitude):
        module.run_passes("convert-complex-to-llvm")
    for scale in (1e300, 1e-300):
        assert quotient.run("f", (3 + 4j) * scale, (3 + 4j) * scale) == 1
        assert magnitude.run("f", (3 + 4j) * scale) / scale == pytest.approx(5)
    assert magnitude.run("f", 0j) == 0


@pytest.mark.parametrize("op", ["exp", "log", "sqrt", "sin", "cos", "tan", "tanh"])
def test_functions(op):
    assert module_of(op, ["%a"], "complex<f64>").run("f", 0.5 - 2j) == pytest.approx(getattr(cmath, op)(0.5 - 2j))
