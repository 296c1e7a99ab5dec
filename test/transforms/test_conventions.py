"""Laws for the code of all transforms."""

import re

import pytest
from support.commands import CHECKOUT

FOLDERS = [CHECKOUT / "pyopt" / name for name in ("transforms", "passes", "conversions", "scheduling")]


@pytest.mark.parametrize(
    "banned",
    [
        r"\.erase\(\)|\.replace_with\(|\.move_(before|after)\(|\bBuilder\.(before|after)\(",  # a Rewriter must see it
        r"\bcurrent_edition\(",  # an option or a dialect's spelling decides
    ],
)
def test_no_transform_calls(banned):
    paths = [path for folder in FOLDERS for path in folder.rglob("*.py") if path.parent.name != "upgrade"]
    assert [path.name for path in paths if re.search(banned, path.read_text())] == []
