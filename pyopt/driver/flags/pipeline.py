"""Turns pass flags and `--pass-pipeline` into the steps that the pass manager runs."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.driver.output import warn
from pyopt.driver.settings import Request, Settings
from pyopt.editions import current_edition
from pyopt.editions.history import ANCHORED_PIPELINES
from pyopt.ir.operation import Op
from pyopt.ir.traits import IsolatedFromAbove
from pyopt.passes import find_pass, find_steps, require_pass
from pyopt.rewrite.manager import ANY_OP, Nest, Step
from pyopt.rewrite.passes import Pass
from pyopt.support.diagnostics import UsageError
from pyopt.syntax.op_names import candidates, suggest_op

if TYPE_CHECKING:
    from pyopt.rewrite.pipeline_text import Written

MODULE = "builtin.module"
_OPTION = r"""([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|\{(.*?)\}(?!\S)|(\S*)))?"""


class Pipeline:
    """Checks all that it can on creation, before any input is read."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.items = [item for request in settings.requests for item in self._resolve_request(request)]
        self.is_written = any(request.name is None for request in settings.requests)
        anchored = [item for item in self.items if isinstance(item, Nest) and item.anchor in (MODULE, ANY_OP)]
        if anchored and len(settings.requests) > 1:
            raise UsageError("--pass-pipeline can't be mixed with pass flags or given twice; put all passes in it")

    def for_root(self, root: Op, may_omit_root: bool = False) -> Nest:
        """The pipeline for one top-level op, with each `auto` settled for the edition of its text."""
        return self._anchored_on(root, may_omit_root).settled(current_edition())

    def _anchored_on(self, root: Op, may_omit_root: bool) -> Nest:
        """Until late 2022, the text of a pipeline didn't name the top-level op."""
        first = self.items[0] if len(self.items) == 1 else None
        if isinstance(first, Nest) and first.anchor in (root.name, ANY_OP):
            return first
        if self.is_written and self.items and not may_omit_root and current_edition().has(ANCHORED_PIPELINES):
            raise UsageError(f"the pass pipeline must start with the op that it runs on: '{root.name}(...)'")
        return Nest(root.name, self.items)

    def may_fork(self) -> bool:
        return all(item.may_fork for item in self.items)

    def is_local(self) -> bool:
        """Whether the pipeline treats each op of the top-level module alone."""
        anchored = [item for item in self.items if isinstance(item, Nest) and item.anchor in (MODULE, ANY_OP)]
        items = anchored[0].items if anchored else self.items
        return all(isinstance(item, Nest) or item.is_local for item in items)

    def _resolve_request(self, request: Request) -> Sequence[Step | Nest]:
        if request.name:
            return self._steps(require_pass(request.name), _read_options(request.text))
        from pyopt.rewrite.pipeline_text import read_pipeline  # it loads Lark, which plain flags are spared

        return self._resolve_all(read_pipeline(request.text), MODULE)

    def _resolve_all(self, items: "list[Written]", anchor: str) -> list[Step | Nest]:
        return [item for written in items for item in self._resolve(written, anchor)]

    def _resolve(self, written: "Written", anchor: str) -> Sequence[Step | Nest]:
        if written.items is not None:
            inner = _anchor_name(written.name)
            return [Nest(inner, self._resolve_all(written.items, inner))]
        definition = require_pass(written.name)
        if anchor != ANY_OP and not definition.may_stand_in(anchor):
            wanted = definition.anchors[0]
            raise UsageError(
                f"pass '{written.name}' runs on '{wanted}', not '{anchor}'; write {wanted}({written.name})"
            )
        return self._steps(definition, _read_options(written.options))

    def _steps(self, definition: Pass, options: dict[str, str]) -> list[Step]:
        if (
            self.settings.iree_codegen_spirv_experimental_linalg_on_tensors
            and "linalg-on-tensors" in definition.options
        ):
            options.setdefault("linalg-on-tensors", "true")
        return find_steps(definition.name, options)


def _read_options(text: str) -> dict[str, str]:
    return {found[1]: "".join(filter(None, found.groups()[1:])) for found in re.finditer(_OPTION, text)} if text else {}


def _anchor_name(written: str) -> str:
    if written == ANY_OP:
        return written
    found = candidates(written)
    if not found:
        if find_pass(written):
            raise UsageError(f"the options of pass '{written}' go in braces: {written}{{name=value}}")
        warn(f"the pass pipeline names an unknown op '{written}'{suggest_op(written)}")
        return written
    if IsolatedFromAbove not in found[0].kind.traits:
        raise UsageError(f"passes can't be anchored on '{written}', which is not isolated from above")
    return found[0].kind.name
