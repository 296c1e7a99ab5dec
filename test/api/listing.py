"""Describes the public API, one fact a line. After an addition, `python test/api/listing.py` records it."""

import ast
import importlib
import inspect
import re
import textwrap
from pathlib import Path

import pyopt
from pyopt import declare, schedule
from pyopt.ir.fields import AttributeField
from pyopt.ir.registry import is_built_in, modules_in
from pyopt.rewrite.patterns import Decorator

FOLDER = Path(__file__).parent
REFERENCE = FOLDER.parents[1] / "docs" / "api.md"
PRIVATE_PARAMETERS = {
    "attribute": {"was", "since"},
    "optional_attribute": {"was"},
    "clone": {"blocks"},
    "tile": {"distribution", "static"},
}


def names():
    lines = [
        f"{module.__name__}.{name}{_describe(getattr(module, name))}"
        for module in (pyopt, declare, schedule)
        for name in module.__all__
    ]
    table = REFERENCE.read_text().partition("| class | public members |")[2].partition("\n\n")[0]
    for row in table.splitlines()[2:]:
        owner, *members = re.findall(r"`(\w+)`", row)
        module = pyopt if owner in pyopt.__all__ else declare
        kind = getattr(module, owner)
        lines += [f"{module.__name__}.{owner}.{name}{_describe_member(kind, name)}" for name in members]
    constraint = type(declare.AnyType)
    lines += [f"constraint.{name}{_signature(getattr(constraint, name))}" for name in ("__or__", "of", "where")]
    return sorted(lines)


def _describe(value):
    if inspect.ismethod(value):
        return "(function)"
    if inspect.isfunction(value):
        return _signature(value)
    if isinstance(value, Decorator):
        return "(function)"
    if not inspect.isclass(value):
        return f" = {value if isinstance(value, pyopt.Type) else getattr(value, 'summary', value)}"
    bases = [base.__name__ for base in value.__mro__[1:] if base.__name__ in pyopt.__all__]
    return f": class({', '.join(bases)})"


def _describe_member(owner, name):
    if name in getattr(owner, "__match_args__", ()):
        return f": field {owner.__match_args__.index(name)}"
    member = getattr(owner, name, None)
    if inspect.isfunction(member):
        return _signature(member)
    assert hasattr(owner, name) or re.search(rf"self\.{name}\b", inspect.getsource(owner)), f"{owner} lacks {name}"
    return ": attribute"


def _signature(function):
    """From the source, since the text of annotations differs between versions of Python."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    private, taken = PRIVATE_PARAMETERS.get(function.__name__, set()), definition.args
    kept = [at for at, argument in enumerate(taken.kwonlyargs) if argument.arg not in private]
    taken.kwonlyargs, taken.kw_defaults = [taken.kwonlyargs[at] for at in kept], [taken.kw_defaults[at] for at in kept]
    while taken.args and taken.args[-1].arg in private:
        del taken.args[-1], taken.defaults[-1]
    return f"({ast.unparse(taken)}) -> {ast.unparse(definition.returns) if definition.returns else None}"


def ops():
    """An op's class, its name, and its fields: `%` operands in order, `=` results, `#` attributes, `^` the rest."""
    lines = []
    for dialect in modules_in("dialects"):
        for name, kind in vars(importlib.import_module(f"pyopt.dialects.{dialect}")).items():
            is_op = inspect.isclass(kind) and issubclass(kind, pyopt.Op) and kind.name and is_built_in(kind)
            if is_op and kind.name.startswith(f"{dialect}.") and not name.startswith("_"):
                fields = [_describe_field(kind.declaration, field) for field in kind.declaration.fields.values()]
                lines.append(" ".join([f"{dialect}.{name}", kind.name, *fields]))
    return sorted(lines)


def _describe_field(declaration, field):
    if field in declaration.operands:
        sign = f"%{declaration.operands.index(field)}:"
    else:
        sign = "=" if field in declaration.results else "#" if isinstance(field, AttributeField) else "^"
    return sign + field.name + {"one": "", "optional": "?", "many": "*"}[field.arity]


if __name__ == "__main__":
    (FOLDER / "names.txt").write_text("\n".join(names()) + "\n")
    (FOLDER / "ops.txt").write_text("\n".join(ops()) + "\n")
