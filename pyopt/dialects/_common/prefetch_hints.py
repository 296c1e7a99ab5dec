"""`read, locality<3>, data`: what `memref.prefetch` and `affine.prefetch` say about the access to come."""

from pyopt.syntax.reading.parser import Parser

MAX_LOCALITY = 3


def read_hints(parser: Parser) -> tuple[bool, int, bool]:
    """Whether it writes, its locality, and whether it goes through the data cache."""
    if not (access := parser.accept_one_of("read", "write")):
        raise parser.expected("'read' or 'write'")
    parser.expect(",", "locality", "<")
    locality = parser.read_integer()
    parser.expect(">", ",")
    if not (cache := parser.accept_one_of("data", "instr")):
        raise parser.expected("'data' or 'instr'")
    return access == "write", locality, cache == "data"


def spell_hints(is_write: bool, locality: int, is_data: bool) -> str:
    return f"{'write' if is_write else 'read'}, locality<{locality}>, {'data' if is_data else 'instr'}"
