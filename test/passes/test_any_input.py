"""Passes may refuse what they can't handle, but they never crash on valid IR, or make it invalid."""

import pytest
from support.mutating import mutants
from support.reading import valid_module

from pyopt import CompileError, UsageError
from pyopt.passes import pass_names


def refusal(module, name):
    """The message of the pass, or nothing. A `Crash` gets through."""
    try:
        module.clone().run_passes(name)
    except (CompileError, UsageError) as error:
        return error.message
    return ""


@pytest.mark.filterwarnings("ignore")
def test_passes_keep_damaged_programs_valid():
    accepted = 0
    for text, rng in mutants(share=0.4):
        if module := valid_module(text):
            accepted += 1
            for name in ("canonicalize", *rng.sample(pass_names(), 3)):
                message = refusal(module, name)
                assert "(after pass" not in message, text
                assert "come to rest" not in message, text
    assert accepted > 50
