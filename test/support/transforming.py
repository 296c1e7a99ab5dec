"""Runs passes in the tests' own process. A pass is written as `name option=value`, and may be a whole pipeline."""

from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.settings import Request, Settings
from pyopt.editions import using_edition
from pyopt.ir.verifier import verify
from pyopt.rewrite.manager import PassManager
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader


def steps_of(*passes):
    return Pipeline(Settings([Request(*written.partition(" ")[::2]) for written in passes])).items


def after(text, *passes):
    """The module once the passes have run. A `CompileError` means that one refused; invalid IR fails the test."""
    reader = Reader(Source(text))
    module = read_file(reader)
    with using_edition(reader.evidence.edition()):
        verify(module)
        for step in steps_of(*passes):
            PassManager(verify_each=False).run([step], module)
            try:
                verify(module)
            except CompileError as error:
                raise AssertionError(f"{step.definition.name} left invalid IR: {error}") from None
    return module
