import pytest

from pyopt.cli.opt import pyopt
from pyopt.driver import session, shards
from pyopt.driver.command import run_command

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
SHARDED = {
    "plain": PLAIN,
    "wrapped": "module @m {\n" + "".join(f"  {line}\n" for line in PLAIN.splitlines()) + "}\n",
    "other symbols": "".join(f"{text}func.func private @d{n}()\n" for n, text in enumerate(FUNCTIONS)),
}
NOT_SHARDED = {
    "error": PLAIN.replace("(i * 6)>(%same)", "(i * 6)>(%nowhere)"),
    "wrong callee": PLAIN + "func.func @last() {\n  call @f1() : () -> ()\n  return\n}\n",
    "name twice": "func.func @g() {\n  return\n}\n".join(["", PLAIN, ""]),
    "top-level value": PLAIN + "%x = arith.constant 1 : i32\n",
    "old text at the end": PLAIN + "func @old() {\n  return\n}\n",
    "two modules": f"module {{\n{PLAIN}}}\nmodule {{\n{PLAIN}}}\n",
}


@pytest.fixture
def compare(tmp_path, capfd, monkeypatch):
    """Runs with several processes and with one. Says whether the former really used them."""
    outcomes, process = [], shards.process_in_shards
    monkeypatch.setattr(session, "_SHARDED_SIZE", 0)
    monkeypatch.setattr(shards, "SHARD_SIZE", 100)
    monkeypatch.setattr(shards, "available_processes", lambda: 3)
    monkeypatch.setattr(shards, "process_in_shards", lambda *given: outcomes.append(process(*given)) or outcomes[-1])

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
