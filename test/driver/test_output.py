"""The files and pipes that the command reads and writes."""

import os

import pytest
from support.commands import pyopt

VALID = "func.func private @f()\n"
PRINTED = "module {\n  func.func private @f()\n}\n\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_editors_save_them(encoding, newline):
    text = f"// café\n{VALID}".replace("\n", newline)
    assert pyopt(input=text.encode(encoding), text=False).stdout.decode() == PRINTED


def test_empty_input_is_an_empty_module():
    assert pyopt(input="").stdout == "module {\n}\n\n"


def test_failure_leaves_the_output_file_alone(tmp_path):
    path = tmp_path / "in.mlir"
    path.write_text(text := f"{VALID}// -----\nbroken")
    assert pyopt(path, "--split-input-file", "-o", path).returncode == 1
    assert path.read_text() == text
    assert os.listdir(tmp_path) == ["in.mlir"]


def test_output_goes_through_a_link_and_keeps_the_mode(tmp_path):
    target, link = tmp_path / "target.mlir", tmp_path / "link.mlir"
    target.write_text(VALID)
    target.chmod(0o600)
    link.symlink_to(target)
    assert pyopt(link, "-o", link).returncode == 0
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (True, PRINTED, 0o600)


def test_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    result = pyopt(input=VALID, stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, "")


def test_output_keeps_hard_links(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    first.write_text("an old text that is longer than the new one" * 2)
    os.link(first, second)
    assert pyopt("-o", first, input=VALID).returncode == 0
    assert second.read_text() == PRINTED


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_output_continues_the_file_behind_standard_output(tmp_path, name):
    with open(tmp_path / "log", "wb", buffering=0) as log:
        log.write(b"first\n")
        assert pyopt("-o", name, input=VALID, stdout=log).returncode == 0
        log.write(b"last\n")
    assert (tmp_path / "log").read_text() == f"first\n{PRINTED}last\n"


@pytest.mark.parametrize("flag", ["--report", "--mlir-pass-pipeline-crash-reproducer"])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_no_other_output_replaces_the_input(tmp_path, flag, link):
    path, alias = tmp_path / "in.mlir", tmp_path / "alias"
    path.write_text(VALID)
    link(path, alias)
    result = pyopt(path, "--cse", f"{flag}={alias}")
    assert (result.returncode, path.read_text()) == (1, VALID)
    assert "is an input" in result.stderr


def test_broken_utf_16_is_an_error():
    result = pyopt(input=VALID.encode("utf-16")[:-1], text=False)
    assert result.returncode == 1
    assert b"cannot read '<stdin>' as utf-16" in result.stderr
