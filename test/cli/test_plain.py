"""The shortcut that reads common command lines without importing click."""

import random

import pytest

from pyopt.cli.opt import pyopt
from pyopt.cli.plain import read_plain_line
from pyopt.driver.flags.command import REQUESTS
from pyopt.driver.settings import Settings

SWITCHES = [name for option in pyopt.params if hasattr(option, "implied") for name in option.opts]
WORDS = [
    *([name] for name in SWITCHES),
    *([name[1:]] for name in SWITCHES),
    ["a.mlir"],
    ["-"],
    ["-o", "b.mlir"],
    ["-o", "--cse"],
    ["--cse"],
    ["-canonicalize=top-down=false"],
    ["--pass-pipeline=builtin.module(cse)"],
]


def as_click_reads(arguments):
    context = pyopt.make_context("pyopt", list(arguments))
    options = {name: value for name, value in context.params.items() if name in Settings._fields}
    return context.params["file"], context.params["output"], Settings(context.meta[REQUESTS], **options)


def test_plain_lines_mean_what_click_makes_of_them():
    rng, compared = random.Random(0), 0
    for _ in range(300):
        arguments = [word for words in rng.choices(WORDS, k=rng.randrange(6)) for word in words]
        if line := read_plain_line(arguments):
            compared += 1
            assert line == as_click_reads(arguments), arguments
    assert compared > 200


@pytest.mark.parametrize(
    "line", ["a.mlir b.mlir", "-o", "--help", "--cse --nonsense", "--verify-each=false", "--load x.py", "-- --cse"]
)
def test_other_lines_are_left_to_click(line):
    assert read_plain_line(line.split()) is None
