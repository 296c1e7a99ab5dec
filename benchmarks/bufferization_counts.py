"""Counts the allocations and copies that bufferization leaves in each model of a folder, beside another tool's.

    python benchmarks/bufferization_counts.py MODELS [--reference mlir-opt-22]

MODELS has a folder for each model, with a `model.mlir`. The exit status is 1 if pyopt needs more anywhere.
"""

import argparse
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", type=Path)
    parser.add_argument("--reference", default="mlir-opt-22")
    arguments = parser.parse_args()
    is_worse = False
    for title, passes in PIPELINES.items():
        print(f"\n{title}\n\n| model | allocations | reference | copies | reference |\n| --- | --- | --- | --- | --- |")
        rows = {}
        for model in sorted(arguments.models.glob("*/model.mlir")):
            ours, theirs = count("pyopt", model, passes), count(arguments.reference, model, passes)
            rows[model.parent.name] = (ours[0], theirs[0], ours[1], theirs[1])
            is_worse |= ours[0] > theirs[0] or ours[1] > theirs[1]
        for name, row in (rows | {"all": tuple(map(sum, zip(*rows.values(), strict=True)))}).items():
            print(f"| {name} | {' | '.join(map(str, row))} |")
    return int(is_worse)


if __name__ == "__main__":
    sys.exit(main())
