import re
from functools import partial

import pytest
from support.mutating import mutants
from support.reading import lit_chunks, round_trip, valid_module

from pyopt.syntax import line_table, printer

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
    assert with_writers == [round_trip(text, generic=generic) for text in texts]


@pytest.mark.parametrize("name", ["%0abc", "%1.5", "%a#1", "%"])
def test_a_known_line_defines_only_proper_names(name):
    text = "module {\n%x = arith.constant 1 : i32\nNAME = arith.constant 1 : i32\n}".replace("NAME", name)
    assert round_trip(text).startswith("<string>:3:")
    assert round_trip(text) == round_trip(text, fast=False)


def test_damaged_text_gives_output_or_a_located_error_on_both_paths():
    for damaged, _ in mutants(share=0.5):
        outcome = round_trip(damaged)
        assert outcome == round_trip(damaged, fast=False), damaged
        assert not outcome.startswith("<unknown>") or "loc(" in damaged, damaged


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("prepare", [str, partial(round_trip, generic=True)], ids=["custom", "generic"])
def test_what_is_accepted_prints_text_that_reads_back(prepare):
    accepted = 0
    for damaged, _ in mutants(share=0.25, prepare=prepare):
        if module := valid_module(damaged):
            accepted += 1
            assert valid_module(module.text()), damaged
            assert valid_module(module.text(generic=True)), damaged
    assert accepted > 20


def test_a_permuted_copy_is_old_text_in_generic_form_too():
    copy = "linalg.copy(%x, %x) {outputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x2xf32>, memref<2x2xf32>"
    text = f"func @f(%x: memref<2x2xf32>) {{\n{copy}\nreturn\n}}"
    assert round_trip(round_trip(text, generic=True)) == round_trip(text)


def test_columns_count_bytes():
    assert round_trip('#a = "é"\n#b = ["é€😀\udcff", ?]').startswith("<string>:2:21: error")


def test_a_deep_nest_is_printed_whole():
    opening = [f"{'  ' * depth}module @m{depth} {{" for depth in range(150)]
    closing = [f"{'  ' * depth}}}" for depth in reversed(range(150))]
    text = "\n".join(opening + closing)
    assert round_trip(text).strip() == text


def test_an_op_that_goes_on_after_a_known_line_is_read_whole():
    loop = "  scf.for %i = %a to %b step %c {\n  }"
    text = f"func.func @f(%a: index, %b: index, %c: index) {{\n{loop}\n{loop} {{x}}\n{loop}\n{{y}}\n  return\n}}"
    assert re.findall(r"\} \{(\w)\}", round_trip(text)) == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#a = " + "[" * 1000 + "]" * 1000, "may nest only 200 deep"),
        ("#a0 = []\n" + "".join(f"#a{n + 1} = [#a{n}]\n" for n in range(300)), "may nest only 200 deep"),
        ("#a0 = []\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(40)), "aliases expand to over"),
        ("module {" * 3000 + "}" * 3000, "regions may nest only 2000 deep"),
        ("#a = " + "9" * 5000 + " : i20000", "write it in hexadecimal"),
    ],
    ids=["brackets", "alias depth", "alias size", "regions", "digits"],
)
def test_limits(text, message):
    assert message in round_trip(text)
