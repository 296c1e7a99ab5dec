"""Runs the Python in the docs, and the tutorials' plug-ins from a folder outside the checkout."""

import re
import shlex
import shutil

import pytest
from support.commands import CHECKOUT, pyopt, python
from support.pages import PAGES, blocks

TUTORIALS = {"first-pass.md": "mul_to_shift.py", "first-dialect.md": "poly.py"}


@pytest.fixture
def elsewhere(tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_snippets_of_a_page_run_in_order_and_print_what_it_shows(page, elsewhere):
    snippets = blocks(page, "python")
    (elsewhere / "page.py").write_text("print(end='\\0')\n".join(code for code, _ in snippets))
    run = python("page.py", cwd=elsewhere)
    assert run.returncode == 0, run.stderr
    for (_, shown), printed in zip(snippets, run.stdout.split("\0"), strict=True):
        assert shown in (None, printed)


@pytest.mark.parametrize(("page", "example"), TUTORIALS.items())
def test_a_tutorial_shows_its_example_and_what_it_prints(page, example, elsewhere):
    page = CHECKOUT / "docs" / page
    code = (CHECKOUT / "examples" / example).read_text().partition("\n\n")[2]
    assert [part for part in code.strip().split("\n\n\n") if part not in page.read_text()] == []
    for command, shown in blocks(page, "sh"):
        run = pyopt(*shlex.split(command)[1:], cwd=elsewhere)
        assert run.returncode == 0, run.stderr
        assert shown in (None, run.stdout.rstrip() + "\n")


def test_the_first_pass_is_short():
    assert len((CHECKOUT / "examples" / "mul_to_shift.py").read_text().splitlines()) < 30


@pytest.mark.parametrize("example", TUTORIALS.values())
def test_an_example_imports_only_what_is_public(example):
    imported = re.findall(r"^(?:from|import) (pyopt\S*)", (CHECKOUT / "examples" / example).read_text(), re.MULTILINE)
    assert set(imported) == {"pyopt", "pyopt.dialects"}


@pytest.mark.parametrize(
    ("example", "input", "right", "wrong"),
    [("mul_to_shift", "area", " - 1", ""), ("poly", "poly", "reversed(op.coefficients)", "op.coefficients")],
)
def test_the_mistake_that_a_tutorial_suggests_is_caught(example, input, right, wrong, elsewhere):
    path = elsewhere / "examples" / f"{example}.py"
    path.write_text(path.read_text().replace(right, wrong))
    flag = "--lower-poly" if example == "poly" else "--mul-to-shift"
    arguments = ["--load", path, f"examples/{input}.mlir", flag]
    assert pyopt(*arguments, cwd=elsewhere).returncode == 0
    checked = pyopt(*arguments, "--check-semantics", cwd=elsewhere)
    assert checked.returncode == 1
    assert re.search(rf"^examples/{input}.mlir:\d+:\d+: error: .*{flag[2:]}", checked.stderr)
