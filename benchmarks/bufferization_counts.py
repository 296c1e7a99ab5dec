"""Counts the allocations and copies that bufferization leaves in each file, beside another tool's.

    python benchmarks/bufferization_counts.py models/*/model.mlir [--reference mlir-opt-22]

The exit status is 1 if pyopt needs more anywhere.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"
PIPELINES = {
    "default layouts": [BUFFERIZE],
    "identity layouts, empty tensors eliminated": [
        "--eliminate-empty-tensors",
        f"{BUFFERIZE} function-boundary-type-conversion=identity-layout-map",
        "--cse",
        "--canonicalize",
    ],
}


def count(tool: str, model: Path, passes: list[str]) -> tuple[int, int]:
    """The allocations and the copies."""
    text = subprocess.run([tool, str(model), *passes], capture_output=True, text=True, check=True).stdout
    return len(re.findall(r"\bmemref\.alloc\b", text)), len(re.findall(r"\bmemref\.copy\b", text))


def _short_names(files: list[Path]) -> dict[Path, str]:
    """Each path without the folders that all have in common, nor the file's name if that is the same too."""
    paths = [file.absolute() for file in files]
    if len(set(paths)) > 1 and len({path.name for path in paths}) == 1:
        paths = [path.parent for path in paths]
    common = os.path.commonpath([path.parent for path in paths])
    return {file: str(path.relative_to(common)) for file, path in zip(files, paths, strict=True)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--reference", default="mlir-opt-22")
    arguments = parser.parse_args()
    names, is_worse = _short_names(arguments.files), False
    for title, passes in PIPELINES.items():
        print(f"\n{title}\n\n| file | allocations | reference | copies | reference |\n| --- | --- | --- | --- | --- |")
        rows = {}
        for model in arguments.files:
            ours, theirs = count("pyopt", model, passes), count(arguments.reference, model, passes)
            rows[names[model]] = (ours[0], theirs[0], ours[1], theirs[1])
            is_worse |= ours[0] > theirs[0] or ours[1] > theirs[1]
        for name, row in (rows | {"all": tuple(map(sum, zip(*rows.values(), strict=True)))}).items():
            print(f"| {name} | {' | '.join(map(str, row))} |")
    return int(is_worse)


if __name__ == "__main__":
    sys.exit(main())
