"""What holds of any text, damaged or not."""

from functools import partial

import pytest
from support.mutating import mutants
from support.reading import round_trip, valid_module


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
