"""Plug-ins that a package offers through its entry points."""

import zipfile

import pytest
from support.commands import CHECKOUT, EXAMPLES, pyopt, python


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder into which pip has installed a wheel with the two examples and a dialect that has types."""
    folder = tmp_path_factory.mktemp("installed")
    metadata = {
        "METADATA": "Metadata-Version: 2.1\nName: tiny\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[pyopt.plugins]\nshifts = tiny.mul_to_shift\npoly = tiny.poly\ntoy = tiny.toy\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny/__init__.py", "import sys; print('loaded', file=sys.stderr)")
        for name in ("mul_to_shift.py", "poly.py"):
            wheel.write(EXAMPLES / name, f"tiny/{name}")
        wheel.write(CHECKOUT / "test/api/Inputs/toy.py", "tiny/toy.py")
        for name, text in metadata.items():
            wheel.writestr(f"tiny-1.dist-info/{name}", text)
    options = ["--no-index", "--disable-pip-version-check", "--target", "site"]
    done = python("-m", "pip", "install", *options, "tiny-1-py3-none-any.whl", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "site"


@pytest.mark.parametrize(
    ("example", "arguments", "expected", "loads"),
    [
        ("area", ["--canonicalize"], "arith.muli", False),
        ("area", ["-p", "builtin.module(func.func(cse))"], "arith.muli", False),
        ("area", ["--mul-to-shift"], "arith.shli", True),
        ("area", ["-p", "builtin.module(mul-to-shift)"], "arith.shli", True),
        ("area", ["--help"], "--lower-poly", True),
        ("area", ["--show-dialects"], ",poly,", True),
        ("poly", ["--canonicalize"], "arith.constant 25", True),
    ],
)
def test_an_installed_plug_in_loads_only_when_needed(installed, example, arguments, expected, loads):
    done = pyopt(EXAMPLES / f"{example}.mlir", *arguments, cwd=installed.parent, paths=[installed])
    assert expected in done.stdout
    assert done.stderr == "loaded\n" * loads


def test_an_installed_plug_in_loads_for_a_type(installed):
    done = pyopt(cwd=installed.parent, paths=[installed], input="func.func private @f(!toy.ratio)")
    assert "@f(!toy.ratio)" in done.stdout
