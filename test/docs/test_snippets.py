"""Runs the Python and reads the MLIR in the docs, and loads the tutorials' plug-ins from outside the checkout."""

import re
import shlex
import tomllib

import pytest
from support import vulkan
from support.commands import CHECKOUT, EXAMPLES, printed_by, pyopt
from support.pages import PAGES, blocks, check_excerpt, pages_with

from pyopt.ir import plugins

TUTORIALS = {"first-pass.md": "mul_to_shift.py", "first-dialect.md": "poly.py"}
README = CHECKOUT / "README.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_block_is_in_a_language_that_some_test_checks(page):
    assert {block.language for block in blocks(page)} <= {"sh", "python", "mlir", "toml"}


@pytest.mark.parametrize("page", pages_with("python"), ids=lambda page: page.name)
def test_the_snippets_of_a_page_run_in_order_and_print_what_it_shows(page, elsewhere):
    snippets = blocks(page, "python")
    if any('device="vulkan"' in snippet.code for snippet in snippets):
        vulkan.device()
    if any("prove=True" in snippet.code for snippet in snippets):
        pytest.importorskip("z3")
    outputs = printed_by("print(end='\\0')\n".join(snippet.code for snippet in snippets), elsewhere).split("\0")
    assert outputs == [snippet.output or "" for snippet in snippets]


@pytest.mark.parametrize("page", [page for page in pages_with("mlir") if page != README], ids=lambda page: page.name)
def test_the_mlir_of_a_page_is_from_an_example_or_gives_the_diagnostics_that_it_expects(page):
    examples = "".join(path.read_text() for path in EXAMPLES.glob("*.mlir"))
    for block in blocks(page, "mlir"):
        if block.code not in examples:
            run = pyopt("--verify-diagnostics", input=block.code)
            assert run.returncode == 0, run.stderr


def test_the_entry_point_is_in_the_group_that_pyopt_reads():
    (block,) = blocks(CHECKOUT / "docs" / "api.md", "toml")
    assert list(tomllib.loads(block.code)["project"]["entry-points"]) == [plugins.ENTRY_POINTS]


def test_the_readme_shows_its_example_before_and_after(elsewhere):
    before, after = blocks(README, "mlir")
    arguments = re.search(r"\.venv/bin/pyopt (.*)", README.read_text())[1].split()
    check_excerpt(before.code, (CHECKOUT / arguments[0]).read_text())
    check_excerpt(after.code, pyopt(*arguments, cwd=elsewhere).stdout)


@pytest.mark.parametrize(("page", "example"), TUTORIALS.items())
def test_a_tutorial_shows_its_example_and_what_it_prints(page, example, elsewhere):
    page = CHECKOUT / "docs" / page
    code = (EXAMPLES / example).read_text().partition("\n\n")[2]
    assert [part for part in code.strip().split("\n\n\n") if part not in page.read_text()] == []
    for _, command, shown in blocks(page, "sh"):
        if shown and command.startswith("pyopt "):  # these outputs are whole, and not excerpts
            assert pyopt(*shlex.split(command)[1:], cwd=elsewhere).stdout.rstrip() + "\n" == shown


def test_the_first_pass_is_short():
    assert len((EXAMPLES / "mul_to_shift.py").read_text().splitlines()) < 30


@pytest.mark.parametrize("example", ["interchange.py", "fixed_point.py"])
def test_a_real_pass_is_short(example):
    assert len((EXAMPLES / example).read_text().splitlines()) < 80


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_imports_only_what_is_public(example):
    imported = re.findall(r"^(?:from|import) (pyopt\S*)", (EXAMPLES / example).read_text(), re.MULTILINE)
    assert set(imported) <= {"pyopt", "pyopt.dialects"}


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
