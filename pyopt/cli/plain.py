"""Understands the plainest command lines of `pyopt` without click, whose import would be a third of a short run.

They have a file, `-o FILE`, built-in passes or a pipeline, and switches without a value. Any other line,
and any mistake, is left to the click command in `opt.py`. A test holds the two equal.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.driver.settings import IMPLIED, Request, Settings
from pyopt.passes import pass_names

_SWITCHES: dict[str, object] = {
    field.replace("_", "-"): IMPLIED.get(field, True)
    for field, default in Settings._field_defaults.items()
    if isinstance(default, bool) or field in IMPLIED
}


class PlainLine(NamedTuple):
    file: str
    output: str
    settings: Settings


def read_plain_line(arguments: Sequence[str]) -> PlainLine | None:
    files, output, requests = [], "-", []
    switches: dict[str, Any] = {}
    remaining = iter(arguments)
    for argument in remaining:
        name, equals, value = argument.removeprefix("-").removeprefix("-").partition("=")
        if argument == "-" or not argument.startswith("-"):
            files.append(argument)
        elif name in _SWITCHES and not equals:
            switches[name.replace("-", "_")] = _SWITCHES[name]
        elif name == "pass-pipeline" and equals:
            requests.append(Request(None, value))
        elif name in pass_names():
            requests.append(Request(name, value))
        elif argument != "-o" or not (output := next(remaining, "")):
            return None
    return None if files[1:] else PlainLine(files[0] if files else "-", output, Settings(requests, **switches))
