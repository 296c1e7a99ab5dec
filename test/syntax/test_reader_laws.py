import random
import re

import pytest
from support.reading import lit_chunks, round_trip

CHUNKS = lit_chunks()
TOKEN = re.compile(r'[%@^#!]?[\w.]+|"[^"\n]*"|->|\S')


def mutate(text, rng):
    """Deletes a token, repeats it, puts another in its place, or breaks the line there."""
    tokens = list(TOKEN.finditer(text))
    spot, other = rng.choice(tokens), rng.choice(tokens)[0]
    similar = rng.choice([token[0] for token in tokens if token[0][0] == spot[0][0]])
    replacement = rng.choice(["", spot[0] * 2, other, similar, similar, "\n" + spot[0], "0", "-1"])
    return text[: spot.start()] + replacement + text[spot.end() :]


def test_templates_change_nothing():
    for chunk in CHUNKS:
        twice = f"module {{\n{chunk}}}\nmodule {{\n{chunk}}}" if not re.search(r"(?m)^[#!{]", chunk) else chunk
        options = {"generic": True, "debug_info": True}
        assert round_trip(twice, **options) == round_trip(twice, fast=False, **options)


@pytest.mark.parametrize("seed", range(4))
def test_damaged_text_gives_output_or_a_located_error_on_both_paths(seed):
    rng = random.Random(seed)
    for chunk in rng.choices([chunk for chunk in CHUNKS if len(chunk) < 3000], k=300):
        damaged = mutate(chunk, rng)
        outcome = round_trip(damaged)
        assert outcome == round_trip(damaged, fast=False), damaged
        assert not outcome.startswith("<unknown>"), damaged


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
