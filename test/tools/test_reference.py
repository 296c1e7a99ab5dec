"""The generated pages of the docs."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_pages_are_current():
    check = subprocess.run([sys.executable, ROOT / "tools/reference.py", "--check"], capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


def test_every_op_has_a_summary():
    assert re.findall(r"\| `(\S+)` \|  (?:Retired|\|)", (ROOT / "docs/ops.md").read_text()) == []


def test_core_dialects_are_complete():
    page = (ROOT / "docs/ops.md").read_text()
    for dialect in ["builtin", "func", "arith", "math", "cf", "scf", "affine", "memref", "tensor", "vector", "linalg", "gpu", "ub"]:
        assert re.search(rf"\(#{dialect}\) .* (\d+) of \1 \|", page), dialect
