"""The generated pages of the docs."""

import re

from support.commands import CHECKOUT, python

CORE = "builtin func arith math cf scf affine memref tensor vector linalg gpu ub"


def test_pages_are_current():
    check = python("-m", "tools.reference", "--check")
    assert check.returncode == 0, check.stderr


def test_every_op_has_a_summary():
    assert re.findall(r"\| `(\S+)` \|  (?:Retired|\|)", (CHECKOUT / "docs/ops.md").read_text()) == []


def test_core_dialects_are_complete():
    page = (CHECKOUT / "docs/ops.md").read_text()
    for dialect in CORE.split():
        assert re.search(rf"\(#{dialect}\) .* (\d+) of \1 \|", page), dialect
