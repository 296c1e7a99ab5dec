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


def test_bytecode_is_named():
    result = pyopt(input=b"ML\xefR\x0d", text=False)
    assert result.returncode == 1
    assert b"<stdin>:1:1: error: this is MLIR bytecode" in result.stderr
