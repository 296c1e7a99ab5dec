"""Printing loses nothing, and the releases read what pyopt prints for them."""

import shutil

import pytest
from support.commands import CHECKOUT, python

TOOLS = CHECKOUT / "tools"


def test_no_test_or_example_loses_anything_in_print():
    done = python(TOOLS / "round_trip.py", "test", "examples", cwd=CHECKOUT)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(done.stdout.split()[0]) > 500


@pytest.mark.parametrize("release", ["13", "14", "15", "16", "19", "iree"])
def test_a_release_reads_its_text_back(release):
    if not all(map(shutil.which, ["iree-opt" if release == "iree" else f"mlir-opt-{release}", "mlir-opt-22"])):
        pytest.skip("the release is not installed")
    sample = "test/editions/iree.mlir" if release == "iree" else "test/editions/releases.mlir"
    done = python(TOOLS / "releases.py", sample, "--release", release, cwd=CHECKOUT, paths=[TOOLS])
    assert done.returncode == 0, done.stdout + done.stderr
