import pytest
from support.reading import TESTS

from pyopt.cli.opt import pyopt
from pyopt.driver.flags.command import run_command

F = "func.func private @f()\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *flags):
        (path := tmp_path / "in.mlir").write_text(text)
        assert run_command(pyopt, [str(path), "-o", str(path), "--allow-unregistered-dialect", *flags]) == 0
        return path.read_text()

    return run


@pytest.mark.parametrize("passes", [["--canonicalize"], ["--inline", "--mlir-print-op-generic"]])
@pytest.mark.parametrize("dialect", ["scf", "cf", "func"])
def test_the_output_reads_back_as_the_same_ir(run, dialect, passes):
    samples = sorted(TESTS.glob(f"dialects/{dialect}/canonicalize*.mlir"))
    assert samples
    for sample in samples:
        plain = run(sample.read_text(), "--split-input-file", *passes)
        kept = run(sample.read_text(), "--split-input-file", "--keep-names", *passes)
        assert run(kept, "--split-input-file") == run(plain, "--split-input-file"), sample


def test_a_name_that_is_used_ahead_of_its_definition_is_not_captured(run):
    text = """func.func @f(%c: i1) {
      cf.br ^define
    ^use:
      "x.region"() ({
        %x = "x.inner"() : () -> i32
        "x.use"(%x, %same) : (i32, i32) -> ()
      }) : () -> ()
      return
    ^define:
      %zero = arith.constant 0 : i32
      %x = "x.outer"() : () -> i32
      %same = arith.addi %x, %zero : i32
      "x.use"() : () -> ()
      cf.cond_br %c, ^use, ^define
    }"""
    kept = run(text, "--keep-names", "--canonicalize")
    assert '"x.use"(%x, %x_0)' in kept
    assert run(kept) == run(text, "--canonicalize")


@pytest.mark.parametrize("comment", ["// -----", "// ---------- part two", "// ----", "// see // -----"])
def test_a_comment_never_becomes_a_split_marker(run, capsys, comment):
    kept = run(f"{comment}\n{F}", "--keep-names")
    assert comment.replace("// -", "//  -") in kept
    assert run(kept, "--split-input-file") == run(F)
    assert not capsys.readouterr().err


def test_nor_the_chosen_output_marker(run):
    assert "//  ====" in run(f"// ====\n{F}", "--keep-names", "--output-split-marker=// ====")


def test_check_lines_are_kept_and_markers_still_split(run):
    kept = run(f"// CHECK: one\n{F}// -----\n// CHECK: two\n{F}", "--keep-names", "--split-input-file")
    assert [line.strip() for line in kept.splitlines() if "//" in line] == [
        "// CHECK: one",
        "// -----",
        "// CHECK: two",
    ]


def test_control_characters_in_a_comment_are_not_the_printers(run):
    assert "// a 0;b {0} c\n" in run(f"// a\0000;b {{0}}\x1bc\n{F}", "--keep-names")


def test_a_large_module_keeps_its_names(run):
    text = "".join(f"func.func @f{at}(%mine: i32) -> i32 {{\n  return %mine : i32\n}}\n" for at in range(4000))
    assert run(text, "--keep-names", "--cse").count("%mine") == 8000
