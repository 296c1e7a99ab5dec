"""Reads and prints IR in the tests' own process."""

import re
from pathlib import Path

import pyopt
from pyopt.editions import using_edition
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source
from pyopt.syntax.printing.printer import PrintOptions, print_op
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader

TESTS = Path(__file__).parents[1]


def read(text, name="<string>"):
    module = read_file(Reader(Source(text, name), allow_unregistered=True))
    verify(module)
    return module


def function_named(module, name):
    """The last one, since a conversion may put its result after the original."""
    return [function for function in module.walk(FunctionLike) if function.sym_name == name][-1]


def valid_module(text):
    """The text as a `pyopt.Module`, or `None` if it is refused. A refusal must name a place."""
    try:
        return pyopt.parse(text, allow_unregistered=True)
    except CompileError as error:
        assert error.position or "loc(" in text, text
        return None


def round_trip(text, fast=True, **options):
    """The printed text, or the rendered error."""
    reader = Reader(Source(text), allow_unregistered=True, fast=fast)
    try:
        module = read_file(reader)
        with using_edition(reader.evidence.edition()):
            verify(module)
            return print_op(module, PrintOptions(**options))
    except CompileError as error:
        return str(error)


def lit_chunks():
    """The IR of every chunk of the lit suite, without comments."""
    texts = [path.read_text() for path in sorted(TESTS.rglob("*.mlir"))]
    chunks = [re.sub(r"(?m)^ *//.*\n", "", chunk) for text in texts for chunk in text.split("\n// -----\n")]
    return [chunk for chunk in chunks if chunk.strip()]
