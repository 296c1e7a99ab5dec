"""What is public stays as it was recorded. Additions pass; to record them, run `python test/api/listing.py`."""

import re

from api import listing

import pyopt
from pyopt import declare, schedule


def recorded(name):
    return (listing.FOLDER / name).read_text().splitlines()


def test_names_and_signatures_are_unchanged():
    current = set(listing.names())
    assert [line for line in recorded("names.txt") if line not in current] == []


def test_ops_keep_their_classes_and_fields():
    current = {words[0]: set(words) for words in map(str.split, listing.ops())}
    assert [line for line in recorded("ops.txt") if not set(line.split()) <= current.get(line.split()[0], set())] == []


def test_the_reference_names_all_that_is_public():
    text = "".join(page.read_text() for page in listing.REFERENCE.parent.glob("*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`+([^`]+)`+", text))))
    assert [name for name in [*pyopt.__all__, *declare.__all__, *schedule.__all__] if name not in words] == []
