"""The page is opened in Chromium, inside a frame of a second page whose script acts on it as a reader would."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from pyopt.cli.opt import pyopt
from pyopt.driver.flags.command import run_command
from pyopt.passes import find_pass

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "</script><!--<script><img src=x onerror=document.title=1>&amp;$data"
WITH_MARKUP = f"""
func.func @"<b>f</b>"(%a: i32) -> i32 attributes {{note = "{MARKUP}"}} {{
  %zero = arith.constant 0 : i32
  %sum = arith.addi %a, %zero : i32
  "x.<i>op</i>"() : () -> ()
  return %sum : i32
}}"""
KERNEL = """
func.func @fill(%out: memref<2x64xindex>) {
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %blocks = arith.constant 16 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %blocks, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %two, %sy = %two, %sz = %one) {
    %base = arith.muli %bx, %two : index
    %column = arith.addi %base, %tx : index
    memref.store %column, %out[%ty, %column] : memref<2x64xindex>
    gpu.terminator
  }
  return
}"""


@pytest.fixture
def report(tmp_path):
    def report(text, *flags, status=0):
        (source := tmp_path / "<u>in.mlir").write_text(text)
        path = tmp_path / "report.html"
        arguments = [str(source), "--allow-unregistered-dialect", f"--report={path}", "-o", os.devnull, *flags]
        assert run_command(pyopt, arguments) == status
        return path

    return report


def data_of(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text())[1])


def pictures_of(path):
    return data_of(path)["steps"][0]["kernels"]["pictures"]


def in_browser(path, script):
    """What the script returns. It gets the report's window as `page`."""
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    reader = path.with_name("reader.html")
    reader.write_text(f"""<iframe src="{path.name}" width="1200" height="800"></iframe><pre></pre><script>
        const act = (page, find, all) => {{ {script} }};
        onload = () => document.querySelector("pre").textContent = JSON.stringify(act(frames[0],
            (selector) => frames[0].document.querySelector(selector),
            (selector) => [...frames[0].document.querySelectorAll(selector)]));
        </script>""")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    flags += " --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom"
    flags += " --no-sandbox" * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [CHROMIUM, *flags.split(), f"--user-data-dir={path.with_name('profile')}", reader.as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", page, re.DOTALL)[1]))


def test_stepping_through_ir_whose_strings_hold_markup(report):
    seen = in_browser(
        report(WITH_MARKUP, "-p", "builtin.module(func.func(canonicalize,cse))"),
        """const input = find("#view").textContent;
        page.dispatchEvent(new page.KeyboardEvent("keydown", {key: "ArrowRight"}));
        const removed = all(".removed").map((row) => row.textContent), section = find("h3").textContent;
        const intruders = all("img, i, u, h3 b").length;
        all("#steps button")[2].click();
        return {input, removed, section, intruders, last: find(".summary").textContent, title: page.document.title,
                steps: all("#steps button").map((button) => button.title)};""",
    )
    assert MARKUP in seen["input"]
    assert (seen["intruders"], seen["title"]) == (0, "<u>in.mlir: pyopt report")
    assert seen["steps"] == ["input", "canonicalize", "cse", "Invocations and elements"]
    assert seen["section"] == "func.func @<b>f</b>"
    assert any("arith.addi" in row for row in seen["removed"])
    assert seen["last"].endswith("It changed nothing.")


def test_pointing_at_an_element_names_its_invocation(report):
    reading = in_browser(
        report(KERNEL),
        """find(".kernels").click();
        const canvas = find("canvas"), box = canvas.getBoundingClientRect();
        const point = {clientX: box.left + box.width * 5.5 / 64, clientY: box.top + box.height * 0.75};
        canvas.dispatchEvent(new page.MouseEvent("mousemove", point));
        return find(".reading").textContent;""",
    )
    assert reading == "[1, 5] is written by invocation (1, 1, 0) of workgroup (2, 0, 0)."


def test_only_a_corner_of_the_grid_is_run(report):
    (picture,) = pictures_of(report(KERNEL, "--gpu-kernel-outlining", "--convert-gpu-to-nvvm"))
    assert (picture["workgroups"], picture["corner"]) == ([16, 1, 1], [4, 1, 1])
    assert [[owner >= 0 for owner in row] for row in picture["cells"]] == [[True] * 8 + [False] * 56] * 2


def test_a_race_is_told_beside_the_picture(report):
    (picture,) = pictures_of(report(KERNEL.replace("[%ty, %column]", "[%ty, %tx]")))
    assert "data race" in picture["note"]
    assert picture["cells"]


def test_why_there_is_no_picture(report):
    assert "No step has a GPU kernel" in data_of(report(WITH_MARKUP))["steps"][0]["kernels"]["note"]
    (picture,) = pictures_of(report(KERNEL.replace("memref.store", '"x.op"() : () -> ()\nmemref.store')))
    assert "'x.op' op has no meaning yet" in picture["note"]


def test_op_counts(report):
    steps = data_of(report(WITH_MARKUP, "--canonicalize"))["steps"]
    assert sum(steps[0]["growth"].values()) == 6
    assert steps[1]["growth"] == {"arith.constant": -1, "arith.addi": -1}


@pytest.mark.parametrize("ending", ["", "raise KeyError('oops')"])
def test_a_pass_that_breaks_the_ir_or_crashes(report, tmp_path, monkeypatch, ending):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(find_pass("cse"), "function", lambda op: exec(f"op.walk()[2].erase()\n{ending}"))
    data = data_of(report(WITH_MARKUP, "--cse", status=1))
    assert data["steps"][1]["failed"]
    assert "'cse'" in data["messages"][0]


def test_text_that_does_not_read(report):
    data = data_of(report("broken", status=1))
    assert not data["steps"]
    assert "custom op 'broken' is unknown" in data["messages"][0]


def test_the_report_never_replaces_the_input(tmp_path, capsys):
    (path := tmp_path / "in.mlir").write_text(KERNEL)
    assert run_command(pyopt, [str(path), "--report", str(path)]) == 1
    assert "needs a file of its own" in capsys.readouterr().err
    assert path.read_text() == KERNEL
