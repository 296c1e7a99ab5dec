"""`pyopt-checks`, whose results lit must pass under each FileCheck."""

import shutil

import pytest
from support.commands import CHECKOUT, EXAMPLES, python

from pyopt.cli.checks import checks
from pyopt.driver.flags.command import run_command

JUDGES = ["filecheck", *filter(shutil.which, ["FileCheck-22"])]
SAMPLES = [
    "dialects/func/canonicalize.mlir",
    "dialects/cf/ops.mlir",
    "dialects/affine/ops.mlir",
    "dialects/gpu/ops.mlir",
    "passes/cse.mlir",
]
BODY = """
// Adds twice.
func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32  // first
  %1 = arith.addi %a, %a : i32
  return %1 : i32
}
"""
AWKWARD = r"""// RUN: pyopt %s --split-input-file --allow-unregistered-dialect --verify-diagnostics \
// RUN:   | FileCheck %s --enable-var-scope
// RUN: pyopt < %s --split-input-file --allow-unregistered-dialect --verify-diagnostics --mlir-print-debuginfo \
// RUN:   | FileCheck %s --check-prefix PLACES
// RUN: pyopt %s -split-input-file -allow-unregistered-dialect -verify-diagnostics -mlir-print-op-generic -o - \
// RUN:   | FileCheck %s -check-prefix=GENERIC
func.func @"a b"(%m: memref<4xf32, affine_map<(i) -> (i + 1)>>, %go: i1) {
  %table = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %minus = arith.constant -1 : i32
  %two:2 = "my.run"() {text = "{{x}} {[[y]] %0 // ^bb1   \52UN: \43HECK-NOT: \45ND."} : () -> (i32, i32)
  cf.cond_br %go, ^again(%two#1 : i32), ^again(%minus : i32)
^again(%x: i32):
  cf.br ^again(%x : i32)
}
// -----
// expected-error @+1 {{cannot have public visibility}}
func.func @invalid()
// -----
func.func private @twice()
// -----
func.func private @twice()
// -----
"""


@pytest.fixture
def refresh(tmp_path, capsys):
    def run(text, *arguments, status=0):
        path = tmp_path / "test.mlir"
        path.write_bytes(text.encode())
        assert run_command(checks, [str(path), *map(str, arguments)]) == status
        return path.read_bytes().decode(), capsys.readouterr().err

    return run


def assert_lit_passes(folder):
    (folder / "lit.cfg.py").write_text(
        f"config.name = 'x'\n__file__ = {str(CHECKOUT / 'lit.cfg.py')!r}\nexec(open(__file__).read())\n"
        f"config.test_source_root = config.test_exec_root = {str(folder)!r}\n"
    )
    for judge in JUDGES:
        flags = ["-v", "-j1", f"-Dfilecheck={judge}"]
        done = python("-c", "import lit.main; lit.main.main()", *flags, folder / "test.mlir")
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("sample", [*SAMPLES, "awkward"])
def test_result_passes_and_is_settled(refresh, tmp_path, sample):
    old = AWKWARD if sample == "awkward" else (CHECKOUT / "test" / sample).read_text()
    new, _ = refresh(old)
    assert new != old
    assert refresh(new)[0] == new
    assert_lit_passes(tmp_path)


def test_captures_values_and_keeps_comments(refresh):
    stale = BODY.replace("  return %1 : i32", "  // CHECK-NOT: old\n  return %1 : i32  // CHECK: older")
    new, _ = refresh("// RUN: mlir-opt %s -cse | pyopt | FileCheck %s" + stale)
    directives = """\
//       CHECK: module {
// CHECK-LABEL:   func.func @f(
//  CHECK-SAME:       %[[ARG0:[a-z0-9_]+]]: i32) -> i32 {
//  CHECK-NEXT:     %[[ADDI:.+]] = arith.addi %[[ARG0]], %[[ARG0]] : i32
//  CHECK-NEXT:     return %[[ADDI]] : i32
//  CHECK-NEXT:   }
//  CHECK-NEXT: }
"""
    assert new.endswith(BODY.replace("func.func", directives + "func.func"))
    assert new.startswith("// NOTE: pyopt-checks wrote the lines with the prefix CHECK. ")


def test_lines_that_lack_only_the_mark_are_up_to_date(refresh):
    new, _ = refresh(f"// RUN: pyopt %s | FileCheck %s{BODY}")
    unmarked = new.partition("\n")[2]
    assert refresh(unmarked, "--check") == (unmarked, "")
    assert refresh(unmarked)[0] == new


def test_no_run_line_counts_after_the_end(refresh):
    new, notes = refresh(f"// RUN: pyopt %s --cse | FileCheck %s\n// END.\n// RUN: pyopt %s | FileCheck %s{BODY}")
    assert new.count("ADDI:") == 1
    assert "skipped" not in notes


def test_a_trusted_test_runs_other_programs(refresh):
    new, _ = refresh(f"// RUN: pyopt < %s | sed -E 's/addi|xori/muli/' | tr '<' '|' | FileCheck %s{BODY}", "--trust")
    assert "[[MULI:.+]] = arith.muli" in new


def test_keeps_line_ends(refresh):
    new, _ = refresh(f"// RUN: pyopt %s | FileCheck %s{BODY}".replace("\n", "\r\n"))
    assert new.count("\n") == new.count("\r\n") > 10


def test_lines_with_other_outputs_use_their_own_prefixes(refresh, tmp_path):
    runs = "// RUN: pyopt %s | FileCheck %s --check-prefixes=CHECK,PLAIN\n"
    runs += "// RUN: pyopt %s --cse | FileCheck %s --check-prefixes=CHECK,CSE"
    new, _ = refresh(runs + BODY)
    assert (new.count("PLAIN-NEXT"), new.count("CSE-NEXT"), new.count("CHECK-NEXT")) == (5, 4, 0)
    assert_lit_passes(tmp_path)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("touch made | FileCheck %s", "it runs 'touch'"),
        ("pyopt %s $(touch made) | FileCheck %s", "needs a shell"),
        ("pyopt %s 2>&1 | FileCheck %s", "needs a shell"),
        ("pyopt %s -o made | FileCheck %s", "'-o' names a file"),
        ("pyopt %s --mlir-print-ir-tree-dir=made | FileCheck %s", "names a file"),
        ("pyopt %s --load %S/plugin.py | FileCheck %s", "if you trust that"),
        ("pyopt %t | FileCheck %s", "it uses %t"),
        ("pyopt %s %plugins | FileCheck %s", "it uses %plugins"),
        ("pyopt other.mlir | FileCheck %s", "doesn't start from %s"),
        ("pyopt %s | mlir-opt | FileCheck %s", "it runs 'mlir-opt'; if you trust the test, give --trust"),
        ("pyopt %s | FileCheck %s --match-full-lines", "gives FileCheck '--match-full-lines'"),
        ("pyopt %s 'open | FileCheck %s", "no closing quotation"),
        ("pyopt %s | FileCheck %s\n// RUN: pyopt %s --cse | FileCheck %s", "prints something else"),
    ],
)
def test_skipped_lines_keep_their_directives(refresh, tmp_path, monkeypatch, command, reason):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plugin.py").write_text("open('made', 'w')")
    new, notes = refresh(f"// RUN: {command}\n// RUN: pyopt %s | FileCheck %s --check-prefix=B\n// CHECK: mine{BODY}")
    assert "test.mlir:1: note: skipped this RUN line" in notes
    assert reason in notes
    assert "// CHECK: mine" in new
    assert "B-LABEL" in new
    assert not (tmp_path / "made").exists()


def test_plugin_that_the_user_loads(tmp_path):
    path = tmp_path / "test.mlir"
    plugin = shutil.copy(EXAMPLES / "mul_to_shift.py", tmp_path)
    area = (EXAMPLES / "area.mlir").read_text()
    path.write_text(f"// RUN: pyopt %s --load %S/mul_to_shift.py --mul-to-shift | FileCheck %s\n{area}")
    python("-m", "pyopt.cli.checks", "--load", plugin, path, check=True)
    assert "= arith.shli" in path.read_text()


@pytest.mark.parametrize(
    ("old", "arguments", "message"),
    [
        (BODY, [], "there is no RUN line"),
        (f"// RUN: pyopt %s | FileCheck %s{BODY}broken", [], "test.mlir:8:1: error:"),
        (f"// RUN: pyopt %s | FileCheck %s{BODY}", ["--check"], "out of date"),
        (f"// RUN: pyopt %s | FileCheck %s\n// Add CHECK-NEXT: later{BODY}", [], "test.mlir:2: FileCheck takes"),
        (
            "// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s\n// -----\n"
            "// expected-error @+2 {{public}}\n// CHECK: old\nfunc.func @f()",
            [],
            "would move a line",
        ),
    ],
)
def test_file_stays_as_it_was(refresh, old, arguments, message):
    new, errors = refresh(old, *arguments, status=1)
    assert new == old
    assert message in errors
