"""Writes docs/ops.md and docs/passes.md from the docstrings in pyopt.

With `--refresh INCLUDE_DIR`, it first reads MLIR's op names again from the headers that Debian's
libmlir-22-dev puts in /usr/lib/llvm-22/include.
"""

import argparse
import re
import textwrap
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from pyopt.ir import registry
from pyopt.ir.fields import AttributeField, Field
from pyopt.ir.operation import Op
from pyopt.passes import all_passes
from pyopt.rewrite.options import Option
from pyopt.rewrite.passes import ALIASES, Pass

ROOT = Path(__file__).resolve().parent.parent
UPSTREAM_OPS = ROOT / "tools" / "mlir-22-ops.txt"
NOTICE = "`python -m tools.reference` writes this page from the docstrings. Edit those, and run it again."

_ARITIES = {"one": "", "optional": "?", "many": "*"}
_OP_NAME = re.compile(r'getOperationName\(\) \{\s*return ::llvm::StringLiteral\("(\w+)\.([^"]+)"')


def refresh(include_dir: Path) -> None:
    """The file has one line for each dialect that both have: its name, then its ops."""
    found: dict[str, set[str]] = {}
    for path in sorted((include_dir / "mlir").rglob("*.h.inc")):
        for dialect, op in _OP_NAME.findall(path.read_text()):
            found.setdefault(dialect, set()).add(op)
    if "builtin" not in found:
        raise SystemExit(f"error: {include_dir} has no headers of MLIR")
    lines = [" ".join([dialect, *sorted(found[dialect])]) for dialect in registry.dialect_names() if dialect in found]
    UPSTREAM_OPS.write_text("\n".join(lines) + "\n")


def upstream_ops() -> dict[str, list[str]]:
    rows = [line.split() for line in UPSTREAM_OPS.read_text().splitlines()]
    return {dialect: [f"{dialect}.{op}" for op in ops] for dialect, *ops in rows}


def summary_of(thing: object) -> str:
    return " ".join((thing.__doc__ or "").partition("\n\n")[0].split())


def row(*cells: object) -> str:
    return "| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |"


def header(*titles: str) -> str:
    return row(*titles) + "\n" + row(*["---"] * len(titles))


def ops_of(dialect: str) -> list[type[Op]]:
    registry.load_dialect(dialect)
    return [kind for name, kind in sorted(registry.ops.items()) if name.startswith(f"{dialect}.")]


def fields_of(kind: type[Op]) -> str:
    declaration = kind.declaration

    def spell(field: Field) -> str:
        sign = "%" if field in declaration.operands else "#" if isinstance(field, AttributeField) else "^"
        return ("=" if field in declaration.results else sign) + field.name + _ARITIES[field.arity]

    others = [field for field in declaration.fields.values() if field not in declaration.operands]
    return " ".join(map(spell, [*declaration.operands, *others]))


def ops_page() -> Iterator[str]:
    upstream = upstream_ops()
    ops = {dialect: ops_of(dialect) for dialect in registry.dialect_names()}
    missing = {dialect: [name for name in names if name not in registry.ops] for dialect, names in upstream.items()}
    yield f"# Ops\n\n{NOTICE}\n"
    yield "Each op is listed under its newest name. A retired op is one that upstream has removed; pyopt reads it in"
    yield "older text (see [editions](editions.md)). An op that is missing is an error in custom and in generic form.\n"
    yield "The classes are in `pyopt.dialects.NAME`. A field is an operand (`%`), an attribute (`#`), a result (`=`),"
    yield "or a region or successor (`^`). It may be optional (`?`) or hold any number (`*`). Operands are in order.\n"
    yield header("dialect", "ops", "retired", "of MLIR 22's")
    for dialect, kinds in ops.items():
        total = len(upstream.get(dialect, ()))
        share = f"{total - len(missing[dialect])} of {total}" if total else "not in MLIR"
        yield row(f"[{dialect}](#{dialect})", len(kinds), sum(bool(kind.until) for kind in kinds), share)
    for dialect, kinds in ops.items():
        yield f"\n## {dialect}\n\n{summary_of(import_module(f'pyopt.dialects.{dialect}'))}\n"
        yield header("op", "class and fields", "summary")
        for kind in kinds:
            retirement = f" Retired in {kind.until.date[:4]}." if kind.until else ""
            yield row(f"`{kind.name}`", f"`{kind.__name__}({fields_of(kind)})`", summary_of(kind) + retirement)
        if absent := missing.get(dialect):
            names = ", ".join(f"`{name.partition('.')[2]}`" for name in absent)
            yield "\n" + textwrap.fill(f"Missing against MLIR 22: {names}.", 120, break_long_words=False)


def pass_section(definition: Pass) -> Iterator[str]:
    """A docstring's indented examples are already code blocks in Markdown."""
    yield f"\n## {definition.name}\n\n{definition.documentation}"
    if definition.anchors:
        yield f"\nIt runs on {' and '.join(f'`{anchor}`' for anchor in definition.anchors)}."
    if aliases := [f"`--{alias}`" for alias, name in ALIASES.items() if name == definition.name]:
        yield f"\nIt is also called {' and '.join(aliases)}."
    if definition.options:
        yield "\n" + header("option", "value", "default", "meaning")
    for option in definition.options.values():
        default = Option.spell(option.default)
        yield row(f"`{option.name}`", f"`{option.metavar}`", default and f"`{default}`", option.help)


def passes_page() -> Iterator[str]:
    yield f"# Passes\n\n{NOTICE}\n"
    yield 'Run a pass as `--NAME` or `--NAME="option=value other=value"`; see the [command line](command-line.md).\n'
    yield header("pass", "summary")
    for definition in all_passes():
        yield row(f"[`--{definition.name}`](#{definition.name})", definition.summary)
    for definition in all_passes():
        yield from pass_section(definition)


PAGES = {ROOT / "docs" / "ops.md": ops_page, ROOT / "docs" / "passes.md": passes_page}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refresh", type=Path, metavar="INCLUDE_DIR", help="read MLIR's op names from its headers")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is out of date")
    arguments = parser.parse_args()
    if arguments.refresh:
        refresh(arguments.refresh)
    for path, lines in PAGES.items():
        text = "\n".join(lines()) + "\n"
        if not arguments.check:
            path.write_text(text)
        elif not path.exists() or path.read_text() != text:
            raise SystemExit(f"error: {path.relative_to(ROOT)} is out of date; run `python -m tools.reference`")


if __name__ == "__main__":
    main()
