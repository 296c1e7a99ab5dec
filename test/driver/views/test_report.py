"""What `--report` records of a run. test_page.py has what a reader sees of it."""

import sys
import time

import pytest
from support.commands import EXAMPLES
from support.reports import data_of, write_report

from pyopt.cli.opt import pyopt
from pyopt.driver.flags.command import run_command
from pyopt.passes import find_pass

WIDEN = (EXAMPLES / "widen.mlir").read_text()


def test_op_counts(tmp_path):
    steps = data_of(write_report(tmp_path, WIDEN, "--canonicalize"))["steps"]
    assert sum(steps[0]["growth"].values()) == 5
    assert steps[1]["growth"] == {"arith.extsi": -1}


@pytest.mark.parametrize("ending", ["", "raise KeyError('oops')"])
def test_a_pass_that_breaks_the_ir_or_crashes(tmp_path, monkeypatch, ending):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(find_pass("cse"), "function", lambda op: exec(f"op.walk()[2].erase()\n{ending}"))
    data = data_of(write_report(tmp_path, WIDEN, "--cse", status=1))
    assert data["steps"][1]["verdict"] == "failed"
    assert "'cse'" in data["messages"][0]


def test_a_time_leaves_out_imports(tmp_path, monkeypatch, capsys):
    """The clock is a made-up one, which moves only when it is told to."""
    monkeypatch.setattr(time, "now", 0.0, raising=False)
    monkeypatch.setattr(time, "perf_counter", lambda: time.now)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "slow_outer.py").write_text("import time, slow_inner\ntime.now += 10")
    (tmp_path / "slow_inner.py").write_text("import time\ntime.now += 100")
    monkeypatch.setattr(find_pass("cse"), "function", lambda op: exec("import time, slow_outer\ntime.now += 2"))
    steps = data_of(write_report(tmp_path, WIDEN, "--cse", "--mlir-timing"))["steps"]
    del sys.modules["slow_outer"], sys.modules["slow_inner"]
    assert steps[1]["seconds"] == pytest.approx(2)
    assert " 2.0000 (  1.8%)  CSE" in capsys.readouterr().err


def test_text_that_does_not_read(tmp_path):
    data = data_of(write_report(tmp_path, "broken", status=1))
    assert not data["steps"]
    assert "custom op 'broken' is unknown" in data["messages"][0]


def test_the_report_never_replaces_the_input(tmp_path, capsys):
    (path := tmp_path / "in.mlir").write_text(WIDEN)
    assert run_command(pyopt, [str(path), "--report", str(path)]) == 1
    assert "needs a file of its own" in capsys.readouterr().err
    assert path.read_text() == WIDEN
