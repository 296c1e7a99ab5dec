"""Between an op's name as written and its class: old names, and prefixes that may be left out."""

from functools import cache
from typing import NamedTuple

from pyopt.editions import Change, Edition
from pyopt.editions.history import BUILTIN_PREFIX, RENAMES
from pyopt.editions.names import meanings, spell_name
from pyopt.ir import registry
from pyopt.ir.operation import Op
from pyopt.ir.plugins import load_installed
from pyopt.support.diagnostics import did_you_mean


class Candidate(NamedTuple):
    """An op that a written name may mean, and the changes that are then made (`True`) or still to come."""

    kind: type[Op]
    implies: list[tuple[Change, bool]]


@cache
def candidates(written: str, default_dialect: str = "", custom: bool = False) -> list[Candidate]:
    """Most names have one. `dim` has two, for memrefs and for tensors, and the operand's type decides."""
    found = meanings(written)
    if custom and "." not in written:
        # A name without its prefix doesn't show when the prefix came.
        elided = [meaning._replace(since=None) for meaning in meanings(f"{default_dialect}.{written}")]
        found = elided + meanings(f"std.{written}") + found
    by_kind: dict[type[Op], Candidate] = {}
    for meaning in found:
        known = registry.find_op(meaning.name)
        for kind in filter(None, (registry.homonyms.get(meaning.name), known)):
            bounds = [(meaning.since, True), (meaning.until, False), (kind.since, True), (kind.until, False)]
            by_kind.setdefault(kind, Candidate(kind, [(change, made) for change, made in bounds if change]))
    if not by_kind and load_installed():
        return candidates(written, default_dialect, custom)
    return list(by_kind.values())


registry.on_plugin_op.append(candidates.cache_clear)


@cache
def custom_name(name: str, edition: Edition, default_dialect: str) -> str:
    dialect, _, rest = (full := spell_name(name, edition)).partition(".")
    elided = dialect == "std" or (dialect == default_dialect and edition.has(BUILTIN_PREFIX))
    return rest if elided and "." not in rest else full


def has_known_dialect(written: str) -> bool:
    return any(registry.load_dialect(meaning.name.partition(".")[0]) for meaning in meanings(written))


def has_whole_dialect(written: str) -> bool:
    return any(registry.has_whole_dialect(meaning.name.partition(".")[0]) for meaning in meanings(written))


def suggest_op(written: str) -> str:
    """A clause that names the op that was likely meant."""
    for dialect in registry.dialect_names():
        registry.load_dialect(dialect)
    old = [name.removeprefix("std.") for change in RENAMES for name in change.renamed.values()]
    return did_you_mean(written, {*registry.ops, *old} - {written})
