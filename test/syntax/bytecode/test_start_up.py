"""Text costs nothing for the sake of bytecode."""

from support.commands import python


def test_text_imports_none_of_it():
    done = python("-X", "importtime", "-m", "pyopt", input="llvm.func @f()")
    assert "llvm.func @f()" in done.stdout
    assert "pyopt.driver.session" in done.stderr
    assert "bytecode" not in done.stderr
