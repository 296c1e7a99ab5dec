"""The generated pages of the docs."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


CORE = "builtin func arith math cf scf affine memref tensor vector linalg gpu ub"


def test_pages_are_current():
    command = [sys.executable, "-m", "tools.reference", "--check"]
    check = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


def test_every_op_has_a_summary():
    assert re.findall(r"\| `(\S+)` \|  (?:Retired|\|)", (ROOT / "docs/ops.md").read_text()) == []


def test_core_dialects_are_complete():
    page = (ROOT / "docs/ops.md").read_text()
    for dialect in CORE.split():
        assert re.search(rf"\(#{dialect}\) .* (\d+) of \1 \|", page), dialect
