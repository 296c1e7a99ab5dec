"""Colours, and shell completion."""

import os
import shutil
import subprocess
import sys

import pytest

PYOPT = [sys.executable, "-m", "pyopt"]
DEAD = "func.func @f() {\n  %0 = arith.constant 0 : i32\n  return\n}"


def on_terminal(text, *flags, **environment):
    """What a terminal gets as standard error."""
    screen, terminal = pytest.importorskip("pty").openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    subprocess.run([*PYOPT, *flags], input=text.encode(), stdout=subprocess.PIPE, stderr=terminal, env=environment)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    return shown


def test_diagnostics_are_coloured():
    assert on_terminal("broken").startswith("\x1b[1m<stdin>:1:1: \x1b[0m\x1b[1;31merror:\x1b[0m custom op")
    assert "\x1b[1;31merror:" in on_terminal("", "--no-such-flag")


def test_diffs_are_coloured():
    assert "\x1b[31m-    %c0_i32 = " in on_terminal(DEAD, "--print-ir-diff", "--cse")


@pytest.mark.parametrize("environment", [{"NO_COLOR": "1"}, {"TERM": "dumb"}])
def test_colours_can_be_refused(environment):
    assert "\x1b" not in on_terminal("broken", **environment) + on_terminal(DEAD, "--print-ir-diff", **environment)


def completions(*words):
    request = {"_PYOPT_COMPLETE": "bash_complete", "COMP_WORDS": " ".join(("pyopt", *words))}
    environment = os.environ | request | {"COMP_CWORD": str(len(words))}
    return subprocess.run(PYOPT, env=environment, capture_output=True, text=True, check=True).stdout.split()


def test_passes_options_and_values_complete():
    assert completions("in.mlir", "--cse", "--tile=sizes=2", "--cs") == ["plain,--cse"]
    assert completions("--keep") == ["plain,--keep-names"]
    assert completions("--mlir-print-ir-after", "canon") == ["plain,canonicalize"]


def test_a_file_follows_a_switch_and_no_plugin_is_run():
    assert completions("--load", "absent.py", "--keep-names", "in") == ["file,in"]


@pytest.mark.parametrize(
    ("shell", "script"),
    [
        (
            "bash",
            'eval "$(_PYOPT_COMPLETE=bash_source pyopt)"; COMP_WORDS=(pyopt --canon); COMP_CWORD=1; '
            '_pyopt_completion pyopt; echo "$COMPREPLY"',
        ),
        ("fish", "_PYOPT_COMPLETE=fish_source pyopt | source; complete --do-complete 'pyopt --canon'"),
        (
            "zsh",
            "compdef() { }; _describe() { echo $completions_with_descriptions }; words=(pyopt --canon); CURRENT=2; "
            'eval "$(_PYOPT_COMPLETE=zsh_source pyopt)"; _pyopt_completion',
        ),
    ],
)
def test_in_the_shell(tmp_path, shell, script):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (command := tmp_path / "pyopt").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m pyopt "$@"\n')
    command.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "HOME": str(tmp_path)}
    shown = subprocess.run([shell, "-c", script], env=environment, capture_output=True, text=True).stdout
    assert shown.startswith("--canonicalize")
