"""`pyopt-reduce`, on the faults of a plug-in and of other commands."""

import random
import shlex
import signal
import sys
from pathlib import Path

import pytest
from support.commands import on_terminal, pyopt, python

PLUGIN = ["--load", str(Path(__file__).parent / "Inputs" / "faulty.py")]
REDUCE = ["-m", "pyopt.cli.reduce"]

TANGLED = """
func.func private @helper(%x: i32) -> i32 { return %x : i32 }
func.func @f(%a: i32, %b: i32, %n: index, %go: i1, %m: memref<4xi32>) -> (i32, i32) attributes {note = "x"} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  cf.cond_br %go, ^loop(%a : i32), ^out(%a, %b : i32, i32)
^loop(%start: i32):
  %r:2 = scf.for %i = %zero to %n step %one iter_args(%p = %start, %q = %b) -> (i32, i32) {
    %s = scf.if %go -> i32 {
      %l = memref.load %m[%i] : memref<4xi32>
      %x = arith.xori %p, %l {tag} : i32
      scf.yield %x : i32
    } else {
      %c = func.call @helper(%q) : (i32) -> i32
      scf.yield %c : i32
    }
    scf.yield %s, %p : i32, i32
  }
  cf.br ^out(%r#0, %r#1 : i32, i32)
^out(%u: i32, %v: i32):
  return %u, %v : i32, i32
}
"""
JUST_XOR = """module {
  func.func @f(%arg0: i32) {
    %0 = arith.xori %arg0, %arg0 : i32
    return
  }
}
"""


def heed_interrupts():
    """A shell's background job ignores them, and so would each process that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def reduce(tmp_path):
    def run(text, *arguments):
        path = tmp_path / "in $(put).mlir"
        path.write_text(text)
        done = python(*REDUCE, path, *arguments, preexec_fn=heed_interrupts)
        assert path.read_text() == text
        return done

    return run


def script(code):
    """A command for `--test`. It runs `code`, which has the file's `text`."""
    return shlex.join([sys.executable, "-S", "-c", f"import sys, time; text = open(sys.argv[1]).read(); {code}", "{}"])


def generated_function(name, choices, is_faulty):
    lines, values = [f"func.func @{name}(%a: i32, %b: i32) -> f64 {{"], ["%a", "%b"]

    def compute(count):
        for _ in range(count):
            kind = choices.choice(["addi", "subi", "xori"])
            lines.append(f"%v{len(lines)} = arith.{kind} {values[-1]}, {choices.choice(values[:-1])} : i32")
            values.append(lines[-1].split()[0])

    lines += [f"%c{number} = arith.constant {number} : index" for number in (0, 1, 3)]
    lines.append(f"%divisor = arith.constant {8 if is_faulty else 7} : i32")
    compute(30)
    lines.append(f"%loop = scf.for %i = %c0 to %c3 step %c1 iter_args(%carried = {values[-1]}) -> i32 {{")
    values.append("%carried")
    compute(15)
    lines.append(f"%quotient = arith.divsi {values[-1]}, %divisor : i32")
    values.append("%quotient")
    compute(15)
    lines += [f"scf.yield {values[-1]} : i32", "}"]
    values[values.index("%carried") :] = ["%loop"]
    compute(28)
    return [*lines, f"%float = arith.sitofp {values[-1]} : i32 to f64", "return %float : f64", "}"]


def test_miscompilation_in_2000_lines(reduce):
    choices = random.Random(1)
    lines = [line for number in range(20) for line in generated_function(f"f{number}", choices, number == 13)]
    assert len(lines) == 2000
    flags = [*PLUGIN, "--divide-by-shifting", "--check-semantics"]
    done = reduce("\n".join(lines), "--", *flags)
    print(done.stdout, done.stderr)  # docs/test-tools.md quotes this
    assert done.returncode == 0
    assert len(done.stdout.splitlines()) < 10
    again = pyopt(*flags, input=done.stdout)
    assert "pass 'divide-by-shifting' changed what @f13 computes" in again.stderr


def test_crash_loses_loops_branches_calls_and_attributes(reduce):
    assert reduce(TANGLED, "--", *PLUGIN, "--trip-on-xor").stdout == JUST_XOR


def test_only_the_failing_chunk_stays(reduce):
    text = f"func.func private @g()\n// -----\n{TANGLED}// -----\nbroken\n"
    assert reduce(text, "--", *PLUGIN, "--trip-on-xor", "--split-input-file").stdout == JUST_XOR


def test_carried_values_go_while_the_loop_stays(reduce):
    done = reduce(TANGLED, "--test", script("sys.exit('scf.for' in text and 'scf.if' in text)"))
    assert "scf.for" in done.stdout
    assert "iter_args" not in done.stdout
    assert "else" not in done.stdout


def test_old_text_keeps_its_spelling(reduce):
    text = "func @f(%a: i32) -> i32 {\n%0 = addi %a, %a : i32\n%1 = xor %0, %a : i32\nreturn %1 : i32\n}"
    assert "  func @f(%arg0: i32) {\n    %0 = xor %arg0" in reduce(text, "--", *PLUGIN, "--trip-on-xor").stdout


def test_verifier_error_stays_the_same(reduce):
    done = reduce(TANGLED.replace("func.call @helper", "func.call @missing"))
    assert "'missing' does not reference a valid function" in done.stderr
    assert "@missing" in done.stdout
    assert "scf" not in done.stdout


def test_text_that_does_not_parse_loses_lines(reduce):
    assert reduce(TANGLED + "%x = arith.constant 1 : i99999999999\n").stdout == "%x = arith.constant 1 : i99999999999"


def test_another_error_is_not_the_same_failure(reduce):
    done = reduce(TANGLED, "--test", script("sys.exit('error: xor' if 'xori' in text else 'error: other')"))
    assert done.stdout == JUST_XOR


def test_hang_is_a_failure(reduce):
    done = reduce(JUST_XOR + "func.func private @g()", "--timeout=1", "--", *PLUGIN, "--hang-on-xor")
    assert "no end within the time limit" in done.stderr
    assert "@g" not in done.stdout


def test_interrupt_keeps_the_best_so_far(reduce):
    stop = f"import os; os.kill(os.getppid(), {int(signal.SIGINT)}); time.sleep(60)"
    is_reduced = "'xori' in text and '@helper' not in text and 'scf.for' not in text"
    done = reduce(TANGLED, "--test", script(f"{is_reduced} and exec({stop!r}); sys.exit('xori' in text)"))
    assert done.returncode == 130
    assert "xori" in done.stdout
    assert "@helper" not in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--", "--cse"], "the input doesn't fail"),
        (["--", "--cze"], "unknown option or pass '--cze'"),
        (["--", "--canonicalize=speed=1"], "has no option 'speed'"),
        (["--", "other.mlir"], "only flags go after '--'"),
        (["--test", "false"], "needs {} where the file's name goes"),
        (["--test", "'false {}"], "cannot read the command"),
        (["--test", "./no-such-tool {}"], "cannot find the program"),
        (["-o", "no/such/folder.mlir"], "in a folder that exists"),
    ],
)
def test_wrong_requests(reduce, arguments, message):
    done = reduce(TANGLED, *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr


def test_output_never_replaces_the_input(reduce, tmp_path):
    (tmp_path / "link").symlink_to("in $(put).mlir")
    assert "would replace the input" in reduce("broken", "-o", tmp_path / "link").stderr


def test_progress_shows_only_on_a_terminal(reduce, tmp_path):
    (tmp_path / "lines.mlir").write_text("// fine\nbroken\n")
    assert "2 lines after 1 run; dropping lines" in on_terminal(*REDUCE, tmp_path / "lines.mlir", check=True)
    assert "dropping" not in reduce("// fine\nbroken\n").stderr
