"""`--report`: gathers the steps of a run, and writes them as one page that needs nothing else."""

import base64
import hashlib
import json
from collections import Counter
from importlib.resources import files
from string import Template
from typing import Any

from pyopt.driver.output import write_extra
from pyopt.driver.views.changes import Change, count_ops, describe
from pyopt.driver.views.kernel_ops import KERNEL_OPS
from pyopt.driver.views.line_diff import Row
from pyopt.ir.operation import Op
from pyopt.ir.verifier import is_valid
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.syntax.printing.highlighting import highlight

_LOWERED_KERNELS = ("spirv.func", "llvm.func")  # these take many more steps to run

_LONGEST_LINE = 2000  # characters
_MOST_OPS_COPIED = 200_000  # in all the copies that are kept for the picture
_NO_KERNEL = "No step has a GPU kernel: nothing launches one, or asks for the id of an invocation or a workgroup."

Entry = dict[str, Any]  # as the page's script takes it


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
        self._last_with_kernels: tuple[Op, str] | None = None
        self._ops_copied = 0

    def show_input(self, root: Op, lines: list[str]) -> None:
        self._root, self._last_with_kernels, self._definition, self._counts = root, None, None, count_ops(root)
        self._add_step("input", "The IR as it was read.")
        self._add_section(root, [Row(" ", line) for line in lines], self._counts)

    def before_pass(self, definition: Pass, op: Op) -> None:
        """Keeps a copy for the picture, since the pass may lower the kernels."""
        if definition is self._definition and op not in self._visited:
            return
        if self._root and self._has_kernels and self._ops_copied < _MOST_OPS_COPIED:
            self._ops_copied += self._counts.total()
            self._last_with_kernels = self._root.clone(), self._steps[-1]["name"]
        self._definition = definition
        self._add_step(definition.name, definition.summary)

    def show_change(self, change: Change) -> None:
        self._counts.update(change.growth)
        self._add_section(change.op, change.rows, change.growth)
        self._steps[-1]["seconds"] += change.seconds
        self._steps[-1]["failed"] = change.has_failed

    def _add_step(self, name: str, summary: str) -> None:
        self._visited = set()
        self._steps.append({"name": name, "summary": summary, "seconds": 0.0, "sections": [], "growth": Counter()})
        self._steps[-1]["isInput"] = self._definition is None

    def _add_section(self, op: Op, rows: list[Row], growth: Counter[str]) -> None:
        self._visited.add(op)
        lines = [self._lines.setdefault(row.text, len(self._lines)) for row in rows]
        signs = "".join(row.sign for row in rows)
        self._steps[-1]["sections"].append({"title": describe(op), "signs": signs, "lines": lines})
        self._steps[-1]["growth"].update({name: count for name, count in growth.items() if count})

    @property
    def _has_kernels(self) -> bool:
        """Lowered ones count only if there never were others."""
        if self._last_with_kernels and any(self._counts[name] > 0 for name in _LOWERED_KERNELS):
            return False
        return any(self._counts[name] > 0 for name in KERNEL_OPS)

    def after_pipeline(self, root: Op) -> None:
        """Draws the kernels of the latest valid IR that had any."""
        candidates = [(root, self._steps[-1]["name"])] if self._has_kernels else []
        candidates += [self._last_with_kernels] if self._last_with_kernels else []
        kernels: Entry = {"pictures": [], "note": _NO_KERNEL}
        for module, step in candidates:
            if is_valid(module):
                from pyopt.driver.views.mapping import draw_kernels

                source = "the input" if step == "input" else f"the IR after {step}"
                kernels = {"pictures": draw_kernels(module), "note": f"Recorded by running {source}."}
                break
        next(step for step in reversed(self._steps) if step["isInput"])["kernels"] = kernels

    def add_message(self, text: str) -> None:
        self._messages.append(text)

    def write(self, path: str, title: str) -> None:
        lines = [highlight(line[:_LONGEST_LINE]) + "…" * (len(line) > _LONGEST_LINE) for line in self._lines]
        data = json.dumps({"title": title, "steps": self._steps, "lines": lines, "messages": self._messages})
        script = _asset("elements.js") + _asset("picture.js") + _asset("report.js")
        page = Template(_asset("report.html")).substitute(
            style=_asset("report.css"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            data=data.replace("<", "\\u003c"),  # so that no string can end the element that holds it
        )
        write_extra(path, page.encode(), "--report")


def _asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text("utf-8")
