"""Holds the history of MLIR's text against the releases that are installed as `mlir-opt-N`, and against `iree-opt`.

    python tools/releases.py test/dialects --release 15

The law: whatever a release prints, in either form, pyopt reads without a warning, and prints back so that the
release reads the same IR. The material is each chunk of the given files, and each kind of op in them alone in a
function, so that one op which is too new doesn't hide the others. It counts if the release takes it as it stands, or
in either form that pyopt gives it in the release's edition.

Text that mlir-opt 22 also reads must be taken for edition 22, so it is printed back with `--edition`.
"""

import argparse
import gc
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from round_trip import chunks_under, edition_of, read, reprint

from pyopt.dialects import builtin, func
from pyopt.editions import LATEST, using_edition
from pyopt.ir.graph import Block, Region, types_of
from pyopt.ir.operation import Op, UnregisteredOp
from pyopt.ir.traits import ConstantLike, Terminator
from pyopt.ir.types import FunctionType
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import from_bytes, to_bytes
from pyopt.syntax.printing.printer import print_op

RELEASES = ("13", "14", "15", "16", "19", "22", "iree")
_BATCH = 100
_MOST_NESTED_OPS = 12
_ENVIRONMENT = os.environ | {"LLVM_DISABLE_SYMBOLIZATION": "1"}  # or each crash takes seconds
_GENERIC = "--mlir-print-op-generic"
# Old releases print nothing between chunks. Of these two, one leaves a mark on each stream.
_BETWEEN = "\n// -----\nmodule @CUT_HERE {}\n// -----\nCUT_HERE\n// -----\n"
_OUTPUT_MARK = re.compile(
    r'^(?:module @CUT_HERE.*\n}|"(?:builtin\.)?module"(?:.*CUT_HERE.*\n.*\n.*|.*\n.*\n}\).*CUT_HERE.*))\n', re.MULTILINE
)
_ERROR_MARK = re.compile(r"custom op '[\w.]*CUT_HERE'.*")


class Answer(NamedTuple):
    text: str
    error: str


class Failure(NamedTuple):
    origin: str
    text: str  # as the release printed it
    reason: str


def tool_of(release: str) -> str:
    return "iree-opt" if release == "iree" else f"mlir-opt-{release}"


def installed_releases() -> list[str]:
    return [release for release in RELEASES if shutil.which(tool_of(release))]


def ask(release: str, texts: Sequence[str], *flags: str) -> list[Answer]:
    """What the release prints for each text."""
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    return [answer for batch in batches for answer in _ask_at_once(release, batch, flags)]


def _ask_at_once(release: str, texts: Sequence[str], flags: Sequence[str]) -> list[Answer]:
    command = [tool_of(release), "--split-input-file", "--mlir-disable-threading", *flags]
    done = subprocess.run(command, input=to_bytes(_BETWEEN.join(texts)), capture_output=True, env=_ENVIRONMENT)
    outputs = _OUTPUT_MARK.split(from_bytes(done.stdout).replace("// -----\n", ""))
    errors = _ERROR_MARK.split(from_bytes(done.stderr))
    if done.returncode in (0, 1) and len(outputs) == len(errors) == len(texts):
        return [Answer(text.strip(), _first_error(error)) for text, error in zip(outputs, errors, strict=True)]
    culprit = min(len(errors), len(texts)) - 1  # the messages aren't buffered, so they show how far it came
    before, after = ask(release, texts[:culprit], *flags), ask(release, texts[culprit + 1 :], *flags)
    return [*before, Answer("", "it crashes"), *after]


def _first_error(messages: str) -> str:
    found = re.search(r"error: (.+\n.*)", messages)
    return found[1] if found else ""


def material_under(paths: Sequence[Path]) -> dict[str, str]:
    """The chunks that pyopt reads, and one op of each kind from them, by where they stand."""
    material, kinds = {}, set[object]()
    for origin, text in chunks_under(paths).items():
        try:
            root, _, edition = read(text)
        except CompileError:
            continue
        material[origin] = text
        for number, op in enumerate(root.walk()):
            kind = type(op), *op.attributes.to_dict(), *{type(it.type): None for it in op.operands + op.results}
            if kind not in kinds and _can_stand_alone(op):
                kinds.add(kind)
                with using_edition(edition):
                    material[f"{origin}: op {number}, {op.name}"] = print_op(_alone(op))
    return material


def _can_stand_alone(op: Op) -> bool:
    is_bound = op.successors or Terminator in op.traits or "sym_name" in op.attributes
    return not (is_bound or isinstance(op, UnregisteredOp | builtin.Module)) and len(op.walk()) <= _MOST_NESTED_OPS


def _alone(op: Op) -> Op:
    """A function of the op and its constants. Its other operands are arguments."""
    used = dict.fromkeys([*op.operands, *[value for region in op.regions for value in region.captured_values()]])
    constants = [it.owner for it in used if isinstance(it.owner, Op) and ConstantLike in it.owner.traits]
    inputs = [value for value in used if value.owner not in constants]
    block = Block(types_of(inputs))
    mapping = dict(zip(inputs, block.arguments, strict=True))
    for original in (*constants, op):
        block.insert(original.clone(mapping))
    block.insert(func.Return())
    return func.Func(sym_name="f", function_type=FunctionType(block.argument_types, ()), body=Region(block))


def printed_by(release: str, material: dict[str, str]) -> dict[str, str]:
    """The custom form of each text that the release takes."""
    found = _taken_by(release, material)
    custom = {origin: _respelled(text, release, False) for origin, text in material.items() if origin not in found}
    found |= _taken_by(release, custom)
    generic = {it: _respelled(material[it], release, True) for it, text in custom.items() if text and it not in found}
    # In generic form a release takes any attribute, and in some dialects any op. Those that it lacks don't count.
    taken = _taken_by(release, generic)
    return found | {origin: text for origin, text in taken.items() if _keys_in(text) <= _keys_in(custom[origin])}


def _keys_in(text: str) -> set[str]:
    return set(re.findall(r"[{,] ?([\w.]+)(?= =|[,}])", " ".join(re.findall(r"\{.*\}", text))))


def _lacks_op(error: str, text: str) -> bool:
    unknown = re.match(r"custom op '(.*?)' is unknown", error)
    return bool(unknown and f'"{unknown[1]}"(' in text)


def _taken_by(release: str, material: dict[str, str]) -> dict[str, str]:
    texts = {origin: text for origin, text in material.items() if text}
    answers = ask(release, list(texts.values()))
    return {origin: answer.text for origin, answer in zip(texts, answers, strict=True) if answer.text}


def _respelled(text: str, release: str, generic: bool) -> str:
    try:
        return reprint(text, release, generic)
    except CompileError:
        return ""


def failures(release: str, printed: dict[str, str]) -> Iterator[Failure]:
    """Only text that the release itself reads again counts."""
    generic = [answer.text for answer in ask(release, list(printed.values()), _GENERIC)]
    forms = [
        (origin, text, text is as_generic)
        for (origin, custom), as_generic in zip(printed.items(), generic, strict=True)
        for text in (custom, as_generic)
        if as_generic
    ]
    trials = []
    for (origin, text, is_generic), today in zip(forms, ask("22", [text for _, text, _ in forms]), strict=True):
        try:
            edition = edition_of(text)
            if today.text and edition.until < LATEST.until:
                yield Failure(origin, text, f"mlir-opt 22 reads it, but it is dated before {edition.until}")
            trials.append((origin, text, reprint(text, release if today.text else None, is_generic)))
        except CompileError as error:
            yield Failure(origin, text, f"pyopt refuses it: {error.diagnostic.render()}")
    trials = [(origin, text, ours) for origin, text, ours in trials if ours.strip() != text]
    own, answers = ask(release, [text for _, text, _ in trials]), ask(release, [ours for *_, ours in trials])
    for (origin, text, _), expected, answer in zip(trials, own, answers, strict=True):
        if not expected.text or _lacks_op(answer.error, expected.text):
            continue
        if not answer.text:
            yield Failure(origin, text, f"the release refuses pyopt's text: {answer.error}")
        elif answer.text != expected.text:
            pairs = zip(expected.text.splitlines(), answer.text.splitlines(), strict=False)
            old, new = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
            yield Failure(origin, text, f"it comes back as other IR:\n{old}\n{new}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--release", action="append", choices=RELEASES, help="all that are installed by default")
    parser.add_argument("--at-least", type=float, default=100, help="the percentage that must hold for each release")
    arguments = parser.parse_args()
    gc.set_threshold(100_000)  # the interned types and attributes make each collection long
    material, status = material_under(arguments.paths), 0
    for release in arguments.release or installed_releases():
        printed = printed_by(release, material)
        found = list(failures(release, printed))
        for failure in found:
            print(f"{failure.origin}: as {tool_of(release)} prints it: {failure.reason}")
        held = len(printed) - len({failure.origin for failure in found})
        print(f"{tool_of(release)}: {held} of {len(printed)} texts hold", flush=True)
        status |= not printed or 100 * held < arguments.at_least * len(printed)
    return status


if __name__ == "__main__":
    sys.exit(main())
