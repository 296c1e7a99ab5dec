"""What the command shows when standard error is a terminal."""

import pytest
from support.commands import on_terminal

DEAD = "func.func @f() {\n  %0 = arith.constant 0 : i32\n  return\n}"


def shown(text, *flags, **environment):
    return on_terminal("-m", "pyopt", *flags, input=text, environment=environment)


def test_diagnostics_are_coloured():
    assert shown("broken").startswith("\x1b[1m<stdin>:1:1: \x1b[0m\x1b[1;31merror:\x1b[0m custom op")
    assert "\x1b[1;31merror:" in shown("", "--no-such-flag")


def test_diffs_are_coloured():
    assert "\x1b[31m-    %c0_i32 = " in shown(DEAD, "--print-ir-diff", "--cse")


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colours_can_be_refused(environment):
    text = shown("broken", **environment) + shown(DEAD, "--print-ir-diff", **environment)
    assert "error:" in text
    assert "\x1b" not in text
