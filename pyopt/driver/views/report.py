"""`--report`: gathers the steps of a run, and writes them as one page that needs nothing else."""

import base64
import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from importlib.resources import files
from string import Template
from typing import Any, NamedTuple

from pyopt.driver.output import write_extra
from pyopt.driver.views.changes import Change, count_ops, describe
from pyopt.driver.views.line_diff import Row
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import TargetFunction, UsesGrid
from pyopt.ir.verifier import is_valid
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.syntax.printing.highlighting import highlight

_FUNCTION = re.compile(r'( *)(?:\w+\.)?func (?:\w+ )*(@(?:[\w$.-]+|"(?:[^"\\]|\\.)*"))')
_LONGEST_LINE = 2000  # characters
_MOST_OPS_COPIED = 200_000  # in all the copies that are kept for the picture
_NO_KERNEL = "No step has a GPU kernel: nothing launches one, or asks for the id of an invocation or a workgroup."

Entry = dict[str, Any]  # as the page's script takes it


class _Version(NamedTuple):
    """IR to draw the kernels from, and the step that left it so."""

    root: Op
    step: str
    lowering: tuple[bool, bool]  # whether it has a target's functions, and branches; each makes a run cost far more


class Report(Observer):
    """A step is the input of a chunk, or one pass on one or more ops in a row."""

    sees_steps = True

    def __init__(self) -> None:
        self._steps: list[Entry] = []
        self._messages: list[str] = []
        self._lines: dict[str, int] = {}  # steps share most lines, so they refer to them by number
        self._counts: Counter[str] = Counter()
        self._definition: Pass | None = None
        self._visited: set[Op] = set()  # by the latest step
        self._root: Op | None = None
        self._last_with_kernels: _Version | None = None
        self._examples: dict[str, Op] = {}  # for each name that is counted, an op to ask about it
        self._ops_copied = 0

    def show_input(self, root: Op, lines: list[str]) -> None:
        self._root, self._last_with_kernels, self._definition, self._counts = root, None, None, count_ops(root)
        self._add_step("input", "The IR as it was read.")
        self._add_section(root, [Row(" ", line) for line in lines], self._counts)

    def before_pass(self, definition: Pass, op: Op) -> None:
        """Keeps a copy for the picture, since the pass may lower the kernels."""
        if definition is self._definition and op not in self._visited:
            return
        if (version := self._drawable()) and self._ops_copied < _MOST_OPS_COPIED:
            self._ops_copied += self._counts.total()
            self._last_with_kernels = version._replace(root=version.root.clone())
        self._definition = definition
        self._add_step(definition.name, definition.summary)

    def show_change(self, change: Change) -> None:
        self._counts.update(change.growth)
        self._add_section(change.op, change.rows, change.growth)
        self._steps[-1]["seconds"] += change.seconds
        if change.has_failed:
            self._steps[-1]["verdict"] = "failed"

    def after_rejection(self, definition: Pass, op: Op) -> None:
        self._steps[-1]["verdict"] = "rejected"

    def _add_step(self, name: str, summary: str) -> None:
        self._visited = set()
        self._steps.append({"name": name, "summary": summary, "seconds": 0.0, "sections": [], "growth": Counter()})
        self._steps[-1]["isInput"] = self._definition is None

    def _add_section(self, op: Op, rows: list[Row], growth: Counter[str]) -> None:
        self._visited.add(op)
        lines = [self._lines.setdefault(row.text, len(self._lines)) for row in rows]
        signs = "".join(row.sign for row in rows)
        functions = list(dict.fromkeys(_functions(rows, is_whole=isinstance(op, FunctionLike))))
        section = {"title": describe(op), "functions": functions, "signs": signs, "lines": lines}
        self._steps[-1]["sections"].append(section)
        if not growth.keys() <= self._examples.keys():
            self._examples |= {it.written_name: it for it in op.walk()}
        self._steps[-1]["growth"].update({name: count for name, count in growth.items() if count})

    def _drawable(self) -> _Version | None:
        """The IR as it is now, if it has kernels that are lowered no further than the last ones."""
        present = [op for name, op in self._examples.items() if self._counts[name] > 0]
        if not (self._root and any(op.has(UsesGrid) for op in present)):
            return None
        lowering = any(op.has(TargetFunction) for op in present), any(op.successors for op in present)
        if self._last_with_kernels and lowering > self._last_with_kernels.lowering:
            return None
        return _Version(self._root, self._steps[-1]["name"], lowering)

    def after_pipeline(self) -> None:
        """Draws the kernels of the latest valid IR that had any."""
        kernels: Entry = {"pictures": [], "note": _NO_KERNEL}
        for version in (self._drawable(), self._last_with_kernels):
            if version and is_valid(version.root):
                from pyopt.driver.views.pictures.drawing import draw_kernels

                source = "the input" if version.step == "input" else f"the IR after {version.step}"
                kernels = {"pictures": draw_kernels(version.root), "note": f"Recorded by running {source}."}
                break
        next(step for step in reversed(self._steps) if step["isInput"])["kernels"] = kernels

    def add_message(self, text: str) -> None:
        self._messages.append(text)

    def write(self, path: str, title: str) -> None:
        lines = [
            highlight(line[:_LONGEST_LINE], by_class=True) + "…" * (len(line) > _LONGEST_LINE) for line in self._lines
        ]
        data = json.dumps({"title": title, "steps": self._steps, "lines": lines, "messages": self._messages})
        script = "".join(_asset(f"{name}.js") for name in ("elements", "owners", "picture", "search", "code", "report"))
        page = Template(_asset("report.html")).substitute(
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=data.replace("<", "\\u003c"),  # so that no string can end the element that holds it
        )
        write_extra(path, page.encode(), "--report")


def _functions(rows: list[Row], is_whole: bool) -> Iterator[str]:
    """The function of each row that has changed, or of every row."""
    name, body = "", ""
    for sign, text in rows:
        if found := _FUNCTION.match(text):
            name, body = found[2], found[1]
        elif not text.startswith((body + " ", body + "^")):
            name = ""
        if name and (is_whole or sign != " "):
            yield name


def _asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text("utf-8")
