"""The file that a failing pass leaves behind, and its replay."""

from pathlib import Path

import pytest
from support import commands

HERE = Path(__file__).parent
PLUGIN = ["--load", HERE.parent / "commands" / "reduce" / "Inputs" / "faulty.py"]
CRASH = "a plug-in failed in pass 'trip-on-xor'"
TEXT = """func.func @f(%a: i32, %b: i32) -> i32 {
  %unused = arith.addi %a, %b : i32
  %x = arith.xori %a, %b : i32
  return %x : i32
}
"""


@pytest.fixture
def pyopt(tmp_path):
    def run(text, *arguments):
        return commands.pyopt(*arguments, input=text, environment={"TMPDIR": str(tmp_path)})

    return run


@pytest.fixture
def reproducer(pyopt, tmp_path):
    def make(text, *arguments):
        done = pyopt(text, *PLUGIN, *arguments)
        (path,) = tmp_path.glob("*.mlir")
        assert done.returncode == 1
        assert f"note: wrote a reproducer to '{path}'" in done.stderr
        assert CRASH in pyopt("", *PLUGIN, path, "--run-reproducer").stderr
        return path.read_text()

    return make


def test_holds_the_ir_before_the_pass_that_crashed(reproducer, tmp_path):
    text = reproducer(TEXT, "--cse", "--trip-on-xor", "--canonicalize")
    assert "arith.xori" in text
    assert "arith.addi" not in text
    assert 'pipeline: "builtin.module(trip-on-xor)"' in text
    assert all(path.stat().st_mode & 0o077 == 0 for path in tmp_path.glob("*.mlir"))


def test_keeps_the_nesting_of_the_pass(reproducer):
    text = reproducer(TEXT, "--pass-pipeline=builtin.module(func.func(cse,trip-on-xor))")
    assert 'pipeline: "builtin.module(func.func(trip-on-xor))"' in text


def test_keeps_edition_and_flags(reproducer):
    old = 'func @f(%a: i32) {\n%x = xor %a, %a : i32\n"my.use"(%x) : (i32) -> ()\nreturn\n}'
    text = reproducer(old, "--trip-on-xor", "--allow-unregistered-dialect", "--edition=13")
    assert "= xor %arg0" in text
    assert 'edition: "2021-07-29"' in text


def test_holds_only_the_chunk_that_crashed(reproducer):
    assert "@g" not in reproducer(f"func.func private @g()\n// -----\n{TEXT}", "--split-input-file", "--trip-on-xor")


def test_holds_all_passes_if_nothing_was_verified_between_them(reproducer):
    text = reproducer(TEXT, "--canonicalize=top-down=false", "--trip-on-xor", "--verify-each=false")
    assert 'pipeline: "builtin.module(canonicalize{top-down=false}, trip-on-xor)"' in text


def test_named_file_also_serves_a_pass_that_reports_an_error(pyopt, tmp_path):
    flags = [*PLUGIN, "--refuse", f"--mlir-pass-pipeline-crash-reproducer={tmp_path / 'named.mlir'}"]
    assert "reproducer" not in pyopt(TEXT, *flags[:-1]).stderr
    assert "reproducer" not in pyopt("broken", *flags).stderr
    assert not list(tmp_path.iterdir())
    pyopt(TEXT, *flags)
    assert "op is refused" in pyopt("", *PLUGIN, tmp_path / "named.mlir", "--run-reproducer").stderr


def test_crash_is_reported_even_if_no_reproducer_can_be_written(pyopt, tmp_path):
    done = pyopt(TEXT, *PLUGIN, "--trip-on-xor", f"--mlir-pass-pipeline-crash-reproducer={tmp_path}/no/file.mlir")
    assert CRASH in done.stderr
    assert "no reproducer was written: cannot write" in done.stderr


def test_plugins_are_named_but_never_loaded(pyopt, reproducer):
    errors = pyopt(reproducer(TEXT, "--trip-on-xor"), "--run-reproducer").stderr
    assert "faulty.py'; if you trust it, give it to --load" in errors
    assert "there is no pass 'trip-on-xor'" in errors


def test_reproducer_of_the_first_release_still_runs(pyopt):
    done = pyopt("", HERE / "Inputs" / "reproducer-0.1.mlir", "--run-reproducer")
    assert 'func @f(%arg0: i32) {\n    "my.use"(%arg0)' in done.stdout
    assert "reproducer" not in done.stdout


def test_reproducer_in_the_manner_of_mlir_opt(pyopt):
    pipeline = "builtin.module(cse, func.func(canonicalize{  max-iterations=10 top-down=true}))"
    entries = f'pipeline: "{pipeline}", disable_threading: false, verify_each: true'
    done = pyopt(f"{TEXT}{{-# external_resources: {{mlir_reproducer: {{{entries}}}}} #-}}", "--run-reproducer")
    assert (done.returncode, "arith.addi" in done.stdout) == (0, False)


@pytest.mark.parametrize(
    ("groups", "flags", "message"),
    [
        ("", [], "is no reproducer"),
        ("mlir_reproducer: {pipeline: true}", [], "is no reproducer"),
        ('mlir_reproducer: {pipeline: "cse"}', ["--cse"], "no others can be given"),
        ('mlir_reproducer: {pipeline: "cse"}, pyopt_reproducer: {edition: "x"}', [], "must be a date"),
    ],
)
def test_wrong_replays(pyopt, groups, flags, message):
    assert message in pyopt(f"{{-# external_resources: {{{groups}}} #-}}", "--run-reproducer", *flags).stderr
