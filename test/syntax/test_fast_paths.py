"""Templates and line writers give what reading and printing piece by piece gives."""

import re

import pytest
from support.reading import lit_chunks, round_trip

from pyopt.syntax.printing import printer
from pyopt.syntax.shortcuts import line_table

CHUNKS = lit_chunks()


def repeated(chunk, times):
    return chunk if re.search(r"(?m)^[#!{]", chunk) else f"module {{\n{chunk}}}\n" * times


@pytest.mark.parametrize("stretch", [150, 16_000])
def test_templates_change_nothing(monkeypatch, stretch):
    monkeypatch.setattr(line_table, "_STRETCH", stretch)
    for chunk in CHUNKS:
        twice, options = repeated(chunk, 2), {"generic": True, "debug_info": True}
        assert round_trip(twice, **options) == round_trip(twice, fast=False, **options)


def test_templates_keep_locations():
    located = [round_trip(repeated(chunk, 2), debug_info=True) for chunk in CHUNKS[::3]]
    assert sum(" loc(#loc" in text for text in located) > 100
    for text in located:
        assert round_trip(text, debug_info=True) == round_trip(text, fast=False, debug_info=True)


@pytest.mark.parametrize("location", ["#nowhere", "%x", "#a"])
def test_a_known_line_takes_only_a_location(location):
    lines = f"%x = arith.constant 1 : i32 loc(#loc)\n%y = arith.constant 1 : i32 loc({location})"
    text = f"#a = 1\nmodule {{\n{lines}\n}}\n#loc = loc(unknown)"
    assert round_trip(text).startswith("<string>:4:33: error")
    assert round_trip(text) == round_trip(text, fast=False)


@pytest.mark.parametrize("generic", [False, True], ids=["custom", "generic"])
def test_line_writers_change_nothing(monkeypatch, generic):
    texts = [repeated(chunk, 2) for chunk in CHUNKS]
    with_writers = [round_trip(text, generic=generic) for text in texts]
    monkeypatch.setattr(printer, "MOST_VALUES", -1)
    monkeypatch.setattr(printer, "_known_lines", printer._known_lines.__wrapped__)
    assert with_writers == [round_trip(text, generic=generic) for text in texts]


@pytest.mark.parametrize("name", ["%0abc", "%1.5", "%a#1", "%"])
def test_a_known_line_defines_only_proper_names(name):
    text = "module {\n%x = arith.constant 1 : i32\nNAME = arith.constant 1 : i32\n}".replace("NAME", name)
    assert round_trip(text).startswith("<string>:3:")
    assert round_trip(text) == round_trip(text, fast=False)


@pytest.mark.parametrize("target", ["^nowhere", "%x", "^0a", "^end#1", "^"])
def test_a_known_branch_goes_only_to_a_label(target):
    branches = f"cf.cond_br %x, ^next, ^end\n^next:\ncf.cond_br %x, ^end, {target}\n^end:\nreturn"
    text = f"func.func @f(%x: i1) {{\n{branches}\n}}"
    assert round_trip(text).startswith("<string>:4:")
    assert round_trip(text) == round_trip(text, fast=False)


@pytest.mark.parametrize(
    ("label", "argument", "use"),
    [
        ("^c", "%c", "%c"),
        ("%l", "%c", "%c"),
        ("^b", "%c", "%c"),
        ("^c", "%a", "%a"),
        ("^c", "^x", "%a"),
        ("^c", "%c", "%d"),
    ],
)
@pytest.mark.parametrize("location", ["", ' loc("f":1:2)', ' loc("%f")', " loc(#loc)"])
def test_a_known_header_of_a_block_is_read_like_a_new_one(label, argument, use, location):
    blocks = [("^a", "%a", "^b", "%a"), ("^b", "%b", "^c", "%b"), (label, argument, "^a", use)]
    body = "".join(f"{it[0]}({it[1]}: i1{location}):  // pred: ^z\ncf.br {it[2]}({it[3]} : i1)\n" for it in blocks)
    text = f"func.func @f(%x: i1) {{\ncf.br ^a(%x : i1)\n{body}}}\n#loc = loc(unknown)"
    assert round_trip(text, debug_info=True) == round_trip(text, fast=False, debug_info=True)


def test_an_op_that_goes_on_after_a_known_line_is_read_whole():
    loop = "  scf.for %i = %a to %b step %c {\n  }"
    text = f"func.func @f(%a: index, %b: index, %c: index) {{\n{loop}\n{loop} {{x}}\n{loop}\n{{y}}\n  return\n}}"
    assert re.findall(r"\} \{(\w)\}", round_trip(text)) == ["x", "y"]
