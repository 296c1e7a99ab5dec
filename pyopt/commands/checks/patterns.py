"""Turns printed IR into FileCheck directives that hold whatever its values, blocks and aliases are called.

It keeps to what LLVM's FileCheck and the Python one read alike.
"""

import itertools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(rf'(?P<place>"<stdin>":\d+:\d+)|{_STRING}|(?P<name>[%^][\w$.-]+|[#!][\w$.]+)')
_CODE = re.compile(rf"(?:{_STRING}|(?!//).)*")
_FUNCTION = re.compile(rf"(?:\w+\.)?func (?:\w+ )*(@(?:[\w$.-]+|{_STRING})) ?\(")
_RESULTS = re.compile(r'(?:%[\w$.-]+(?::\d+)?(?:, )?)+ = "?(?:\w+\.)*(\w+)')
_ALIAS = re.compile(r"^([#!][\w$.]+) = ", re.MULTILINE)
_COMMENT_WORD = re.compile("RUN|COM")  # the Python FileCheck ignores a line that has a prefix anywhere after one
_LIT_WORDS = ("XFAIL", "REQUIRES", "UNSUPPORTED", "DEFINE", "ALLOW_RETRIES")
SUFFIX = r"(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?"


class Directive(NamedTuple):
    suffix: str
    indent: int
    pattern: str

    def spell(self, prefix: str) -> str:
        """The colons line up."""
        return f"// {prefix + self.suffix:>{len(prefix + '-LABEL')}}: {' ' * self.indent}{self.pattern}"


class Group(NamedTuple):
    """The directives for a function and what follows it. The first group also has all that comes before."""

    function: str | None
    directives: list[Directive]


def function_in(line: str) -> re.Match[str] | None:
    """The start of a function's definition, with its name as group 1."""
    return _FUNCTION.match(line.strip())


def code_of(line: str) -> str:
    """The line up to its comment."""
    found = _CODE.match(line)
    return found[0].rstrip() if found else ""


def describe(output: str, prefixes: Collection[str]) -> list[Group]:
    """`prefixes` are all that the file uses, since no pattern may look like a directive."""
    writer, groups = _Writer(output, prefixes), [Group(None, [])]
    suffix = ""
    for line in map(code_of, output.split("\n")):
        text = line.lstrip()
        indent = len(line) - len(text)
        if function := function_in(text):
            groups.append(Group(function[1], [] if groups[-1].function else groups.pop().directives))
            writer.start_function()
            groups[-1].directives.append(Directive("-LABEL", indent, writer.escape(function[0])))
            groups[-1].directives.append(Directive("-SAME", indent + 4, writer.pattern(text[function.end() :], indent)))
        elif text:
            groups[-1].directives.append(Directive(suffix, indent, writer.pattern(text, indent)))
        suffix = "-NEXT" if text else ""
    return [group for group in groups if group.directives]


class _Writer:
    def __init__(self, output: str, prefixes: Collection[str]) -> None:
        words = "|".join(map(re.escape, [*_LIT_WORDS, *prefixes]))
        self._directive = re.compile(rf"((?:{words}){SUFFIX}):")
        self._aliases = set(_ALIAS.findall(output))
        self._live: dict[str, str] = {}  # the variable for each name
        # Names by the indentation below which the printer may use them for something else.
        self._scopes: dict[int, list[str]] = defaultdict(list)
        self._globals, self._locals = _Variables(self._directive), _Variables(self._directive)

    def start_function(self) -> None:
        self._leave_scopes(-1)
        self._locals = _Variables(self._directive)

    def _leave_scopes(self, depth: int) -> None:
        for deeper in [it for it in self._scopes if it > depth]:
            for name in self._scopes.pop(deeper):
                del self._live[name]

    def escape(self, text: str) -> str:
        text = re.sub(r"[\[{]*(?:\[\[|\{\{)[\[{]*", lambda run: "{{" + re.escape(run[0]) + "}}", text)
        text = self._directive.sub(r"\1{{:}}", text).replace("END.", r"END{{\.}}")
        return _COMMENT_WORD.sub(lambda word: word[0][:2] + "{{" + word[0][2] + "}}", text)

    def pattern(self, line: str, indent: int) -> str:
        # A block's label stands left of its ops, and a closing brace may open the op's next region.
        depth = indent + {"^": 2, "}": 1}.get(line[:1], 0)
        self._leave_scopes(depth)
        tokens = [it for it in _TOKEN.finditer(line) if it["place"] or self._is_captured(it["name"])]
        known = {token["name"] for token in tokens if token["name"] in self._live}
        is_alone = sum(token["name"] not in known for token in tokens) == 1
        parts, end = [], 0
        for token in tokens:
            parts.append(self.escape(line[end : token.start()]))
            name, end = token["name"], token.end()
            if not name:
                parts.append('"{{[^"]*}}":{{[0-9]+}}:{{[0-9]+}}')  # which moves with each CHECK line
            elif name in known:
                parts.append(f"{name[0]}[[{self._live[name]}]]")
            elif name in self._live:  # LLVM's FileCheck can refer back to only nine captures of the same line
                parts.append(name[0] + "{{" + _name_class(name) + "}}")
            else:
                is_plain = is_alone and line.startswith(f"{name} = ")  # several `.+` would backtrack for ages
                parts.append(f"{name[0]}[[{self._define(token, depth)}:{'.+' if is_plain else _name_class(name)}]]")
        return "".join(parts) + self.escape(line[end:])

    def _is_captured(self, name: str | None) -> bool:
        return name is not None and (name[0] in "%^" or name in self._aliases)

    def _define(self, token: re.Match[str], depth: int) -> str:
        name, results = token["name"], _RESULTS.match(token.string)
        stem = re.sub(r"\W", "_", name[1:], flags=re.ASCII)
        if name in self._aliases:
            stem = f"${stem}"  # a global variable outlives labels
        elif results and token.start() < results.start(1):
            stem = results[1] if stem.isdigit() else stem
        elif name[0] == "%" and not token.string.startswith("^"):
            depth |= 1  # an argument of the op's regions
        stem = f"V{stem}".upper() if stem[0].isdigit() else stem.upper()
        stem = stem.lower() if _COMMENT_WORD.search(stem) else stem
        if name in self._aliases:
            self._live[name] = self._globals.fresh(stem)
        else:
            self._live[name] = self._locals.fresh(stem)
            self._scopes[depth].append(name)
        return self._live[name]


class _Variables:
    """Hands out names that differ from each other, and don't look like a directive."""

    def __init__(self, directive: re.Pattern[str]) -> None:
        self._directive = directive
        self._taken: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)  # by stem

    def fresh(self, stem: str) -> str:
        candidates = (f"{stem}_{number}" if number else stem for number in self._numbers[stem])
        variable = next(it for it in candidates if it not in self._taken and not self._directive.search(f"{it}:"))
        self._taken.add(variable)
        return variable


def _name_class(name: str) -> str:
    return "[a-z0-9_]+" if re.fullmatch(r"[a-z0-9_]+", name[1:]) else "[-$.A-Za-z0-9_]+"
