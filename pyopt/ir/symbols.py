"""Ops that have a name, and the tables in which they are looked up."""

from collections import Counter

from pyopt.ir.attributes import StringAttr, SymbolRef
from pyopt.ir.graph import Block
from pyopt.ir.operation import Op
from pyopt.ir.traits import SymbolTable, Trait
from pyopt.support.diagnostics import CompileError

VISIBILITIES = ("public", "private", "nested")


def symbol_name(op: Op) -> str | None:
    name = op.attributes.get("sym_name")
    return name.value if isinstance(name, StringAttr) else None


def visibility(op: Op) -> str:
    stated = op.attributes.get("sym_visibility")
    return stated.value if isinstance(stated, StringAttr) else "public"


def find_symbol(user: Op, name: str) -> Op | None:
    """`Symbols().lookup` for folds, which can keep no table. The block keeps one, renewed when it proves wrong."""
    if not (owner := _table_around(user)):
        return None
    block = owner.regions[0].entry
    found: Op | None = getattr(block, "symbols_seen", {}).get(name)
    if not (found and found.parent is block and symbol_name(found) == name):
        block.symbols_seen = Symbols().table(owner)
    return block.symbols_seen.get(name)


def _table_around(user: Op) -> Op | None:
    return next((op for op in user.ancestors() if op.has(SymbolTable)), None)


class _Symbol(Trait):
    def verify_in_context(self, op: Op) -> None:
        if visibility(op) not in VISIBILITIES:
            raise op.error(f'visibility expected to be one of {", ".join(VISIBILITIES)}, but got "{visibility(op)}"')
        parent = op.parent_op
        if symbol_name(op) is not None and parent and parent.declaration.fields and not parent.has(SymbolTable):
            raise op.error("symbol's parent must have the SymbolTable trait")


Symbol = _Symbol("its attribute `sym_name` names it in the enclosing symbol table")


class Symbols:
    """Resolves references. Each table is indexed on first use, so make a new one after changing symbols."""

    def __init__(self) -> None:
        self._tables: dict[Op, dict[str, Op]] = {}

    def table(self, owner: Op) -> dict[str, Op]:
        """The symbols directly inside `owner`. Two of one name are an error."""
        if owner not in self._tables:
            table: dict[str, Op] = {}
            for op in [op for region in owner.regions for block in region.blocks for op in block]:
                name = symbol_name(op)
                if name is not None and table.setdefault(name, op) is not op:
                    error = CompileError(op.location, f"redefinition of symbol named '{name}'", op=op)
                    raise error.note(table[name].location, "see existing symbol definition here")
            self._tables[owner] = table
        return self._tables[owner]

    def lookup(self, user: Op, reference: SymbolRef | str) -> Op | None:
        """What `reference` names, seen from the nearest table around `user`."""
        owner = _table_around(user)
        return self.lookup_in(owner, reference) if owner else None

    def lookup_in(self, owner: Op, reference: SymbolRef | str) -> Op | None:
        found: Op | None = owner
        for name in [reference] if isinstance(reference, str) else [reference.root, *reference.nested]:
            found = self.table(found).get(name) if found and found.has(SymbolTable) else None
        return found


class FreshNames:
    """Hands out names that no symbol of a block has, each once. The block may hold two symbols of one name."""

    def __init__(self, block: Block) -> None:
        self._taken = {symbol_name(op) for op in block}
        self._suffixes = Counter[str]()  # all below are taken

    def numbered(self, stem: str) -> str:
        """The first free `stem_N`."""
        while (name := f"{stem}_{self._suffixes[stem]}") in self._taken:
            self._suffixes[stem] += 1
        self._taken.add(name)
        return name

    def like(self, stem: str) -> str:
        """`stem`, or `stem_N` if that is taken."""
        if stem in self._taken:
            return self.numbered(stem)
        self._taken.add(stem)
        return stem
