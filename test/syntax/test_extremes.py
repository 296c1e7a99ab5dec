"""Text that is very deep, very long or not ASCII."""

import pytest
from support.reading import round_trip


def test_columns_count_bytes():
    assert round_trip('#a = "é"\n#b = ["é€😀\udcff", ?]').startswith("<string>:2:21: error")


def test_a_deep_nest_is_printed_whole():
    opening = [f"{'  ' * depth}module @m{depth} {{" for depth in range(150)]
    closing = [f"{'  ' * depth}}}" for depth in reversed(range(150))]
    text = "\n".join(opening + closing)
    assert round_trip(text).strip() == text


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
