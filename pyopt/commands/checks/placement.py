"""Takes old directives out of a test's lines, and puts new ones above the functions that they are about."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from pyopt.commands.checks.patterns import SUFFIX, Group, code_of, function_in
from pyopt.support.diagnostics import UsageError

SPLIT_MARKER = "// -----"
Checks = list[list[Group]]  # for each chunk of the output


def split_lines(text: str) -> list[str]:
    """Each keeps its line end. Unlike `str.splitlines`, only at what ends a line for the tools."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def without_directives(lines: Sequence[str], prefixes: Collection[str], path: str) -> list[str]:
    """FileCheck also obeys a directive in the middle of a sentence. That can neither stay nor go, so it is an error."""
    directive = re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, prefixes))}){SUFFIX}:")
    kept: list[str] = []
    follows_removal = False
    for number, line in enumerate(lines, 1):
        body = line.rstrip("\r\n")
        found = directive.search(body, len(code_of(body)))
        if found and not re.search(r"\b(?:RUN|COM):", body[: found.start()]):
            rest = code_of(body).rstrip()
            if body[len(rest) : found.start()].strip("/ \t"):
                raise UsageError(
                    f"{path}:{number}: FileCheck takes the '{found[0]}' in this comment for a directive;"
                    " drop the colon, or start the comment with 'COM:'"
                )
            kept += [rest + line[len(body) :]] if rest else []
            follows_removal = not rest
            continue
        if not (follows_removal and not body.strip() and kept and not kept[-1].strip()):
            kept.append(line)
        follows_removal = False
    return kept


def with_directives(lines: Sequence[str], checks: Mapping[str, Checks]) -> str:
    newline = next((line[len(line.rstrip("\r\n")) :] for line in lines if line.endswith(("\r", "\n"))), "\n")
    above: dict[int, list[str]] = defaultdict(list)
    for prefix, chunks in checks.items():
        for span, groups in _pair_chunks(lines, chunks):
            for place, group in zip(_places(lines, span, groups), groups, strict=True):
                above[place] += [directive.spell(prefix) + newline for directive in group.directives]
    text = "".join("".join(above[number]) + line for number, line in enumerate(lines))
    ending = "".join(above[len(lines)])
    if ending and not text.endswith(("\r", "\n")):
        text += newline
    return text + ending


def _pair_chunks(lines: Sequence[str], chunks: Checks) -> list[tuple[range, list[Group]]]:
    markers = [number for number, line in enumerate(lines) if line.lstrip().startswith(SPLIT_MARKER)]
    spans = [range(start + 1, stop) for start, stop in zip([-1, *markers], [*markers, len(lines)], strict=True)]
    if len(spans) == len(chunks):
        return list(zip(spans, chunks, strict=True))
    return [(range(len(lines)), [group for groups in chunks for group in groups])]


def _places(lines: Sequence[str], span: range, groups: Sequence[Group]) -> list[int]:
    """Directives must keep their order, so those for a function that is new or has moved stay with the last."""
    definitions: dict[str | None, list[int]] = defaultdict(list)
    for number in span:
        if found := function_in(lines[number]):
            definitions[found[1]].append(number)
    place = next((number for number in span if code_of(lines[number]).strip("\ufeff \t")), span.stop)
    places = []
    for group in groups:
        numbers = definitions[group.function]
        if numbers and numbers[-1] >= place:
            place = numbers[bisect_left(numbers, place)]
        places.append(_above_expectations(lines, place))
    return places


def _above_expectations(lines: Sequence[str], place: int) -> int:
    """A comment such as `expected-error @+1` must stay as near to its line as it is."""
    while place and re.match(r"\s*//.*expected-\S+ *@ *(?:\+|below)", lines[place - 1]):
        place -= 1
    return place
