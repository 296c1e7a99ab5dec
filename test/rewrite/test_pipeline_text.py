import random

from pyopt.rewrite.pipeline_grammar import read_by_grammar
from pyopt.rewrite.pipeline_text import read_without_options


def test_the_shortcut_agrees_with_the_grammar():
    rng, compared = random.Random(0), 0
    for _ in range(5000):
        text = "".join(rng.choices(["cse", "func.func(", "a-b)", ")", ",", ",", " ", "{}"], k=rng.randrange(9)))
        if (items := read_without_options(text)) is not None:
            compared += 1
            assert items == read_by_grammar(text), text
    assert compared > 500


def test_the_shortcut_takes_a_nest():
    assert read_without_options("builtin.module(func.func(cse), canonicalize, cse)")
