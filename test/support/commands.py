"""Runs Python and pyopt's commands in a process of their own, so that plug-ins don't leak between tests."""

import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
EXAMPLES = CHECKOUT / "examples"


def python(*arguments, paths=(), environment=None, **options):
    """`paths` are searched for packages, besides the checkout. `options` go to `subprocess.run`."""
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [CHECKOUT, *paths]))} | (environment or {})
    defaults = {"input": "", "text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300}
    return subprocess.run([sys.executable, "-P", *map(str, arguments)], env=variables, **defaults | options)


def pyopt(*arguments, **options):
    return python("-m", "pyopt", *arguments, **options)


def printed_by(script, folder, paths=()):
    """The output of a Python script, which is saved and run in `folder`. It must succeed."""
    (folder / "script.py").write_text(script)
    done = python("script.py", cwd=folder, paths=paths)
    assert done.returncode == 0, done.stderr
    return done.stdout


def on_terminal(*arguments, environment=None, **options):
    """What Python, given these arguments, shows on a terminal that is its standard error."""
    screen, terminal = pytest.importorskip("pty").openpty()
    python(*arguments, stderr=terminal, environment={"TERM": "xterm", "NO_COLOR": ""} | (environment or {}), **options)
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    return shown


def environment_with_commands(folder):
    """For a shell: it has `python` and this checkout's commands, as scripts in `folder`, installed or not."""
    scripts = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["scripts"]
    arguments = {"python": []}
    for name, entry_point in scripts.items():
        module, function = entry_point.split(":")
        arguments[name] = ["-c", f"from {module} import {function}; {function}()"]
    for name, listed in arguments.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, *listed])} "$@"\n')
        (folder / name).chmod(0o755)
    path = os.pathsep.join([str(folder), os.path.dirname(sys.executable), os.environ["PATH"]])
    return os.environ | {"PATH": path, "PYTHONPATH": str(CHECKOUT)}


def run_tool(tool, *arguments, **options):
    """Runs another project's program, which must succeed. The test is skipped if that isn't installed."""
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    done = subprocess.run([tool, *arguments], capture_output=True, **{"text": True} | options)
    assert done.returncode == 0, done.stderr
    return done
