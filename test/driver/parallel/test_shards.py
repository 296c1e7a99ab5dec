from functools import partial

import pytest

from pyopt.cli.opt import pyopt
from pyopt.driver import session
from pyopt.driver.flags.command import run_command
from pyopt.driver.parallel import chunk_groups, shards

COUNT = 12
FUNCTION = """\
func.func @f{n}(%x: index) -> index {{
  %zero = arith.constant 0 : index
  %same = arith.addi %x, %zero : index
  %scaled = affine.apply affine_map<(i) -> (i * {factor})>(%same)
  %result = call @f{callee}(%scaled) : (index) -> index
  return %result : index
}}
"""
FUNCTIONS = [FUNCTION.format(n=n, factor=n % 5 + 2, callee=(n + 5) % COUNT) for n in range(COUNT)]
PLAIN = "".join(FUNCTIONS)


def with_attribute(name, value):
    return f"func.func @{name}() {{\n  return {{test.value = {value}}}\n}}\n"


SHARDED = {
    "plain": PLAIN,
    "distinct": with_attribute("a", "distinct[0]<1>") + PLAIN + with_attribute("z", "distinct[0]<1>"),
    "wrapped": "module @m {\n" + "".join(f"  {line}\n" for line in PLAIN.splitlines()) + "}\n",
    "comments": "".join(f"\n// @f{n} is é\n\n{text}" for n, text in enumerate(FUNCTIONS)),
    "no last newline": PLAIN.rstrip(),
    "alias": "#twice = affine_map<(i) -> (i * 2)>\n" + PLAIN.replace("affine_map<(i) -> (i * 2)>", "#twice"),
    "old text": PLAIN.replace("func.func", "func").replace("arith.", ""),
    "other symbols": "".join(f"{text}func.func private @d{n}()\n" for n, text in enumerate(FUNCTIONS)),
}
NOT_SHARDED = {
    "error": PLAIN.replace("(i * 6)>(%same)", "(i * 6)>(%nowhere)"),
    "wrong callee": PLAIN + "func.func @last() {\n  call @f1() : () -> ()\n  return\n}\n",
    "wrong type of callee": PLAIN + "func.func @last(%x: index) {\n  call @f1(%x) : (index) -> ()\n  return\n}\n",
    "name twice": "func.func @g() {\n  return\n}\n".join(["", PLAIN, ""]),
    "top-level value": PLAIN + "%x = arith.constant 1 : i32\n",
    "old text at the end": PLAIN + "func @old() {\n  return\n}\n",
    "distinct twice": with_attribute("a", "distinct[0]<1>") + PLAIN + with_attribute("z", "distinct[0]<2>"),
    "alias twice": f"#a = 1\n{PLAIN}#a = 2\n",
    "alias twice behind functions": f"{with_attribute('a', 1)[:-1]} #a = 1\n{PLAIN[:-1]} #a = 2\n",
    "two modules": f"module {{\n{PLAIN}}}\nmodule {{\n{PLAIN}}}\n",
}


def record(function, outcomes, *arguments):
    outcomes.append(function(*arguments))
    return outcomes[-1]


@pytest.fixture
def compare(tmp_path, capfd, monkeypatch):
    """Runs with several processes and with one. Says whether the former really used them."""
    outcomes = []
    monkeypatch.setattr(session, "_PARALLEL_SIZE", 0)
    monkeypatch.setattr(session, "_SHARDED_SIZE", 0)
    for module, name, size in (
        (shards, "process_in_shards", "SHARD_SIZE"),
        (chunk_groups, "process_in_groups", "GROUP_SIZE"),
    ):
        monkeypatch.setattr(module, size, 100)
        monkeypatch.setattr(module, "available_processes", lambda: 3)
        monkeypatch.setattr(module, name, partial(record, getattr(module, name), outcomes))

    def run(text, *flags):
        (path := tmp_path / "in.mlir").write_text(text)
        several = run_command(pyopt, [str(path), *flags]), capfd.readouterr()
        assert several == (run_command(pyopt, [str(path), *flags, "--mlir-disable-threading"]), capfd.readouterr())
        return any(outcomes)

    return run


@pytest.mark.parametrize("flags", [[], ["--canonicalize", "--cse"], ["--mlir-print-debuginfo"]], ids=str)
@pytest.mark.parametrize("name", SHARDED)
def test_shards_give_the_same_output(compare, name, flags):
    assert compare(SHARDED[name], *flags)


@pytest.mark.parametrize("name", NOT_SHARDED)
def test_anything_unusual_is_left_to_one_process(compare, name):
    assert not compare(NOT_SHARDED[name])


def test_a_pass_over_the_whole_module_is_not_sharded(compare):
    assert not compare(PLAIN, "--symbol-dce")


CHUNKS = [FUNCTION.format(n=n, factor=n + 2, callee=n) for n in range(COUNT)]
BROKEN = [chunk.replace("(%same)", "(%nowhere)") if n % 3 else chunk for n, chunk in enumerate(CHUNKS)]


@pytest.mark.parametrize("flags", [[], ["--symbol-dce", "--lower-affine"], ["--verify-diagnostics"]], ids=str)
@pytest.mark.parametrize("chunks", [CHUNKS, BROKEN], ids=["valid", "broken"])
def test_groups_of_chunks_give_the_same_output_and_messages(compare, chunks, flags):
    assert compare("// -----\n".join(chunks) + "// ---\n", "--split-input-file", *flags)


def test_groups_that_differ_in_edition_are_left_to_one_process(compare):
    assert not compare("// -----\n".join([*CHUNKS, "func @old() {\n  return\n}\n"]), "--split-input-file")


def test_a_file_without_a_marker_is_sharded_as_a_module(compare):
    assert compare(PLAIN, "--split-input-file")
