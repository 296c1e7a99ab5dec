"""Holds the law that printing and reading back loses nothing, over the `.mlir` files in the given folders.

    python tools/round_trip.py test examples

Each chunk that pyopt reads is printed in both forms and read again. The IR in memory must be the same, blobs
included, and every resource that the chunk's text both defines and uses must still be in the output. Chunks that
are invalid are passed over, since many tests are about those.

As in mlir-opt, a few spellings read back as other IR of the same meaning: the constant bounds 0 and 1 of an
`scf.forall`, an affine map that simplifies further, a count of zero attributions, and a script's `num_threads []`.
`--respelled FILE:LINE` names a chunk that has one, of which only the blobs are then checked.
"""

import argparse
import gc
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from pyopt.driver.chunks import read_chunks, split
from pyopt.driver.output import read_source
from pyopt.driver.round_trip import check_round_trip
from pyopt.driver.settings import Settings
from pyopt.editions import Edition, using_edition
from pyopt.ir.operation import Op
from pyopt.ir.verifier import verify
from pyopt.support.diagnostics import CompileError, reporting_to
from pyopt.support.source import Source
from pyopt.syntax.printing.printer import PrintOptions, print_op

_SETTINGS = Settings(allow_unregistered_dialect=True)
_BLOB = re.compile(r'([\w$.]+|"[^"\n]*")\s*:\s*"(0x[0-9A-Fa-f]*)"')


def chunks_under(paths: Iterable[Path]) -> dict[str, str]:
    """The text of each distinct chunk without its comment lines, by `file:line`."""
    found: dict[str, str] = {}
    for file in [file for path in paths for file in (sorted(path.rglob("*.mlir")) if path.is_dir() else [path])]:
        source = read_source(str(file))
        with reporting_to(lambda _: None):
            spans = split(source, "// -----")
        for span in spans:
            text = re.sub(r"(?m)^[ \t]*(?://.*)?\n", "", source.text[span.start : span.stop])
            found.setdefault(text, f"{file}:{source.position(span.start).line}")
    return {origin: text for text, origin in found.items()}


def read(text: str, edition: str | None = None) -> tuple[Op, PrintOptions, Edition]:
    """The verified IR, and what it takes to print it as `pyopt` would."""
    (chunk,), found, _ = read_chunks(Source(text), _SETTINGS._replace(edition=edition))
    if isinstance(chunk.content, CompileError):
        raise chunk.content
    with using_edition(found), reporting_to(lambda _: None):
        verify(chunk.content)
    return chunk.content, chunk.printing, found


def reprint(text: str, edition: str | None = None, generic: bool = False) -> str:
    root, options, found = read(text, edition)
    with using_edition(found):
        return print_op(root, options._replace(generic=generic))


def edition_of(text: str) -> Edition:
    """Text that mixes editions is an error."""
    _, edition, conflict = read_chunks(Source(text), _SETTINGS)
    if conflict:
        raise CompileError(None, conflict.render())
    return edition


def loss_in(text: str, is_respelled: bool = False) -> str | None:
    """What printing the text loses: "" for nothing, and `None` if it is invalid."""
    try:
        root, options, edition = read(text)
    except CompileError:
        return None
    with using_edition(edition), reporting_to(lambda _: None):
        try:
            if not is_respelled:
                check_round_trip(root, options)
        except CompileError as error:
            return error.diagnostic.render()
        return _lost_blob(text, print_op(root, options)) if "{-#" in text else ""


def _lost_blob(text: str, printed: str) -> str:
    """Looks at the text alone, so that it also sees what the reader drops."""
    code, _, resources = text.partition("{-#")
    for name, blob in _BLOB.findall(resources):
        if f"<{name}>" in code and blob.upper() not in printed.upper():
            return f"the resource {name} is lost"
    return ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--respelled", nargs="+", default=[], metavar="FILE:LINE")
    arguments = parser.parse_args()
    gc.set_threshold(100_000)  # the interned types and attributes make each collection long
    chunks = chunks_under(arguments.paths)
    losses = {origin: loss_in(text, origin.endswith(tuple(arguments.respelled))) for origin, text in chunks.items()}
    for origin, loss in losses.items():
        if loss:
            print(f"{origin}: {loss}")
    valid = [loss for loss in losses.values() if loss is not None]
    print(f"{valid.count('')} of {len(valid)} valid chunks lose nothing; {len(losses) - len(valid)} are not read")
    return any(valid)


if __name__ == "__main__":
    sys.exit(main())
