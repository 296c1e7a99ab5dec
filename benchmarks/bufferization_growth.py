"""Times `--one-shot-bufferize` on one function that repeats a step, and on one four times as long.

    python benchmarks/bufferization_growth.py [--steps 500] [--reference mlir-opt-22]

A time is the processor time of a whole run, less that of a run without the pass. In proportion, it grows 4 times.
"""

import argparse
import resource
import subprocess
from string import Template

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries"

# Step `$k` makes `%t$next` of `%t$k`.
STEPS = {
    "updates in place": "%t$next = tensor.insert %x into %t$k[%i] : !whole",
    "a copy in each step": """
        %t$next = tensor.insert %x into %t$k[%i] : !whole
        %old$k = tensor.extract %t$k[%i] : !whole""",
    "outputs from one empty tensor": """
        %t$next = linalg.add ins(%t$k, %t$k : !whole, !whole) outs(%empty : !whole) -> !whole""",
    "slices": """
        %slot$k = tensor.extract_slice %t$k[%i] [2] [1] : !whole to !part
        %part$k = linalg.fill ins(%x : f32) outs(%slot$k : !part) -> !part
        %t$next = tensor.insert_slice %part$k into %t$k[%i] [2] [1] : !part into !whole""",
    "loops": """
        %t$next = scf.for %j = %i to %n step %n iter_args(%carried = %t$k) -> !whole {
          %new = tensor.insert %x into %carried[%j] : !whole
          scf.yield %new : !whole
        }""",
    "blocks": """
        %t$next = tensor.insert %x into %t$k[%i] : !whole
        cf.br ^block$k
      ^block$k:
        %new$k = tensor.extract %t$next[%i] : !whole""",
}


def function_of(step: str, count: int) -> str:
    steps = "\n".join(Template(step).substitute(k=k, next=k + 1) for k in range(count))
    return f"""
      !whole = tensor<8xf32>
      !part = tensor<2xf32>
      func.func @long(%t0: !whole, %x: f32, %i: index, %n: index) -> !whole {{
        %empty = tensor.empty() : !whole
        {steps}
        return %t{count} : !whole
      }}"""


def seconds(command: list[str], text: str, limit: float) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(command, input=text, text=True, stdout=subprocess.DEVNULL, check=True, timeout=limit)
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def cell(tool: str, text: str, limit: float) -> str:
    try:
        return f"{seconds([tool, BUFFERIZE], text, limit) - seconds([tool], text, limit):.2f} s"
    except subprocess.TimeoutExpired:
        return f"stopped after {limit:g} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=500)
    parser.add_argument("--reference", default="mlir-opt-22")
    parser.add_argument("--limit", type=float, default=20, help="the seconds that one run may take")
    arguments = parser.parse_args()
    runs = [(tool, arguments.steps * factor) for tool in ("pyopt", arguments.reference) for factor in (1, 4)]
    print("| steps |", " | ".join(f"{tool}, {count}" for tool, count in runs), "|\n" + "| --- " * 5 + "|")
    for name, step in STEPS.items():
        cells = [cell(tool, function_of(step, count), arguments.limit) for tool, count in runs]
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
