"""Runs Python and the `pyopt` command in a process of their own, so that plug-ins don't leak between tests."""

import os
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def python(*arguments, cwd, paths=(), input=""):
    """`paths` are searched for packages, besides the checkout."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [CHECKOUT, *paths]))}
    command = [sys.executable, "-P", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, input=input, capture_output=True, text=True, timeout=300)


def pyopt(*arguments, **options):
    return python("-m", "pyopt", *arguments, **options)
