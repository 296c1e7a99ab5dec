"""Runs a script in the transform dialect, which says step by step how to change the rest of the module.

    func.func @scale(%a: tensor<64xf32>) -> tensor<64xf32> {
      %0 = linalg.exp ins(%a : tensor<64xf32>) outs(%a : tensor<64xf32>) -> tensor<64xf32>
      return %0 : tensor<64xf32>
    }
    module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op) {
        %exp = transform.structured.match ops{["linalg.exp"]} in %root : (!transform.any_op) -> !transform.any_op
        transform.annotate %exp "hot" : !transform.any_op
        transform.yield
      }
    }

gives

    %0 = linalg.exp {hot} ins(%a : tensor<64xf32>) outs(%a : tensor<64xf32>) -> tensor<64xf32>

The script stands in the module, and stays there, or comes from `--transform-preload-library`.
`--check-semantics`, `--print-ir-diff` and `--report` see each op that changes the payload as a step of its own.
"""

from typing import Annotated

from pyopt.dialects.transform import Payload
from pyopt.ir.attributes import IntegerAttr, StringAttr
from pyopt.ir.operation import Op
from pyopt.passes import find_steps
from pyopt.rewrite.manager import preloaded_libraries
from pyopt.rewrite.passes import define_pass
from pyopt.scheduling.interpreter import run_script
from pyopt.scheduling.linking import ENTRY_POINT, Script
from pyopt.scheduling.searching import Search
from pyopt.support.diagnostics import UsageError, plural


@define_pass(title="InterpreterPass", reads_callers=True, in_steps=True)
def transform_interpreter(
    root: Op,
    *,
    entry_point: Annotated[str, "The named sequence to run."] = ENTRY_POINT,
    debug_payload_root_tag: Annotated[str, "Start at the op whose `transform.target_tag` is this."] = "",
    debug_bind_trailing_args: Annotated[
        tuple[str, ...], "For each further argument, the name of the ops that it holds, or integers as in `#1;2`."
    ] = (),
) -> None:
    start = _tagged(root, debug_payload_root_tag) if debug_payload_root_tag else root
    arguments: list[list[Payload]] = [[start], *(_bound(start, text) for text in debug_bind_trailing_args)]
    run_script(Script(root, preloaded_libraries(), entry_point), root, arguments, find_steps)


def _tagged(root: Op, tag: str) -> Op:
    found = Search(attributes={"transform.target_tag": StringAttr(tag)}).find(root)
    if len(found) != 1:
        raise root.error(f'has {plural(len(found), "op")} with transform.target_tag = "{tag}", and needs one')
    return found[0]


def _bound(root: Op, text: str) -> list[Payload]:
    """`^name` stands for the results of the ops."""
    if text.startswith("#"):
        try:
            return [IntegerAttr(int(number)) for number in text[1:].split(";")]
        except ValueError:
            raise UsageError(f"option 'debug-bind-trailing-args' takes integers after '#', not '{text}'") from None
    ops = Search([text.removeprefix("^")]).find(root)
    return [result for op in ops for result in op.results] if text.startswith("^") else [*ops]
