"""`pyopt-checks` on folders, and in a project that has a lit.cfg.py of its own."""

import os
import shutil

import pytest
from support.commands import CHECKOUT, EXAMPLES, python

from pyopt.cli.checks import checks
from pyopt.driver.flags.command import run_command

AREA = (EXAMPLES / "area.mlir").read_text()
PLAIN = f"// RUN: pyopt %s | FileCheck %s\n{AREA}"
CONFIG = f"""
import os, shlex, sys
import lit.formats
here = os.path.dirname(__file__)
open(os.path.join(here, "was-read"), "w").close()
config.test_format = lit.formats.ShTest()
config.suffixes, config.excludes = [".mlir"], ["Inputs"]
config.environment["PYTHONPATH"] = {str(CHECKOUT)!r}
config.substitutions += [
    ("%plugins", "--load " + shlex.quote(os.path.join(here, "mul_to_shift.py"))),
    ("%flags", lit_config.params.get("flags", "")),
    ("pyopt ", shlex.quote(sys.executable) + " -m pyopt "),
    ("FileCheck", shlex.quote(sys.executable) + " -m filecheck"),
]
"""


@pytest.fixture
def suite(tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "lit.cfg.py").write_text(CONFIG)
    shutil.copy(EXAMPLES / "mul_to_shift.py", folder)
    return folder


@pytest.fixture
def refresh(capsys):
    def run(*arguments, status=0):
        ended, notes = run_command(checks, list(map(str, arguments))), capsys.readouterr().err
        assert ended == status, notes
        return notes

    return run


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def test_substitutions_and_other_tools(suite, refresh):
    script = """// DEFINE: %{passes} = %flags --mul-to-shift
// RUN: pyopt %s %plugins %{passes} \\
// RUN:   | sed s/area/renamed/ | FileCheck %s
// END.
// RUN: false | FileCheck %s
"""
    test = write(suite / "shift.mlir", script + AREA)
    assert refresh(test, "-Dflags=--canonicalize") == f"{test}: updated\n"
    assert "= arith.shli" in test.read_text()
    assert "CHECK-LABEL:   func.func @renamed(" in test.read_text()
    done = python("-c", "import lit.main; lit.main.main()", "-v", "-j1", "-Dflags=--canonicalize", suite)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_folder_keeps_what_people_wrote(suite, refresh):
    untouched = {
        "by-hand.mlir": f"// CHECK: func\n{PLAIN}",
        "needs.mlir": f"// REQUIRES: gpu\n{PLAIN}",
        "fails.mlir": f"// XFAIL: *\n{PLAIN}",
        "no-checks.mlir": f"// RUN: pyopt %s\n{AREA}",
        "Inputs/data.mlir": PLAIN,
    }
    for name, text in untouched.items():
        write(suite / name, text)
    mixed = write(suite / "sub" / "mixed.mlir", f"// RUN: false | FileCheck %s -check-prefix=MY\n// MY: a\n{PLAIN}")
    assert f"{suite}: 3 skipped, 1 updated, 1 written by hand" in refresh(suite)
    assert {name: (suite / name).read_text() for name in untouched} == untouched
    assert "the prefix CHECK. " in mixed.read_text()
    assert "// MY: a" in mixed.read_text()

    mixed.write_text(mixed.read_text().replace("func.func @area(%", "func.func @other(%"))
    assert "1 out of date" in refresh(suite, "--check", status=1)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("pyopt %s %passes", "it uses %passes"),
        ("cat %t.out", "it uses %t"),
        ("no-such-tool %s", "'no-such-tool' is not installed"),
    ],
)
def test_lines_that_a_suite_cannot_run(suite, refresh, command, reason):
    assert reason in refresh(write(suite / "test.mlir", f"// RUN: {command} | FileCheck %s\n{AREA}"), status=1)


def test_a_path_stays_one_word(suite, refresh):
    test = write(suite / "a b; 'c' | %d" / "$e.mlir", f"// RUN: cat %s %S/more | grep ^[fm] | FileCheck %s\n{AREA}")
    write(test.with_name("more"), "more text")
    refresh(test)
    assert "CHECK-NEXT: more text" in test.read_text()


def test_an_error_names_the_test(suite, refresh):
    assert f"{suite}/test.mlir:2:1: error:" in refresh(write(suite / "test.mlir", PLAIN.replace(AREA, "x")), status=1)


def test_no_trust_runs_no_code_of_the_suite(suite, refresh):
    test = write(suite / "test.mlir", f"// RUN: touch %S/made | FileCheck %s -check-prefix=B\n{PLAIN}")
    assert "it runs 'touch'" in refresh(suite, "--no-trust")
    assert "CHECK-LABEL" in test.read_text()
    assert not {"made", "was-read"} & set(os.listdir(suite))


def test_the_configuration_of_another_user_is_not_run(suite, refresh, monkeypatch):
    if os.getuid() == 0:
        os.chown(suite / "lit.cfg.py", 12345, -1)
    monkeypatch.setattr(os, "getuid", lambda: 54321)
    assert "belongs to another user" in refresh(write(suite / "test.mlir", PLAIN), status=1)
    assert not (suite / "was-read").exists()


def test_a_broken_configuration(suite, refresh):
    write(suite / "lit.cfg.py", "oops")
    assert "can't read the suite's configuration" in refresh(suite, status=1)


def test_a_folder_without_a_suite(tmp_path, refresh):
    assert "there are no tests" in refresh(tmp_path, status=1)
    tests = [write(tmp_path / "a.mlir", PLAIN), write(tmp_path / "deeper" / "b.mlir", PLAIN)]
    assert "2 updated" in refresh(tmp_path)
    assert all("CHECK-LABEL" in test.read_text() for test in tests)
    assert "2 up to date" in refresh(tmp_path, "--check")
