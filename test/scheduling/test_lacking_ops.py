"""The ops that the docs list as lacking are unknown."""

import re
from pathlib import Path

from pyopt.dialects import transform

PAGE = Path(__file__).parents[2] / "docs" / "transform.md"


def listed_as_lacking():
    table = PAGE.read_text().split("### What is lacking")[1].split("###")[0]
    for topic, ops in re.findall(r"^\| (.*?) \| (`.*) \|$", table, re.M):
        prefix = topic.strip("`") if topic.startswith("`") else ""
        yield from (f"transform.{prefix}{name}" for name in re.findall(r"`(.*?)`", ops))


def test_no_op_that_is_listed_as_lacking_exists():
    known = [kind.name for kind in vars(transform).values() if isinstance(getattr(kind, "name", None), str)]
    lacking = list(listed_as_lacking())
    assert "transform.loop.unroll" in known and "transform.pdl_match" in lacking
    assert [name for name in known if any(Path(name).match(pattern) for pattern in lacking)] == []
