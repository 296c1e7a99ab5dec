import random

from pyopt.driver.views.line_diff import compare, hunks


def sides(rows):
    return [row.text for row in rows if row.sign != "+"], [row.text for row in rows if row.sign != "-"]


def test_rows_hold_both_texts_and_hunks_hold_all_changes():
    chance = random.Random(0)
    for _ in range(500):
        old, new = (chance.choices("abcdefgh"[: chance.randint(1, 8)], k=chance.randrange(30)) for _ in range(2))
        rows = compare(old, new)
        assert sides(rows) == (old, new)
        shown = [at for hunk in hunks(rows) for at in hunk]
        assert shown == sorted(set(shown))
        assert {at for at, row in enumerate(rows) if row.sign != " "} <= set(shown)


def test_a_moved_line_is_the_only_change():
    rows = compare(list("abcdef"), list("aebcdf"))
    assert [row for row in rows if row.sign != " "] == [("+", "e"), ("-", "e")]


def test_many_changes_among_repeated_lines():
    old = [line for at in range(10_000) for line in (f"func {at}", "same", "old", "same", "}")]
    new = ["new" if line == "old" else line for line in old]
    assert sum(row.sign != " " for row in compare(old, new)) == 20_000
