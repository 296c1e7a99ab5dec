"""Says what each shortcut of the reader, the verifier and the printer gains on some files.

    python benchmarks/shortcuts.py model.mlir

A time is the processor time of one stage, summed over the files. Each file gets new processes, and the fastest counts.
"""

import argparse
import gc
import multiprocessing
import time
from pathlib import Path
from unittest.mock import patch

from pyopt.editions import using_edition
from pyopt.ir import registry, verifier
from pyopt.support.source import Source
from pyopt.syntax.printing import printer
from pyopt.syntax.reading.file_reader import read_file
from pyopt.syntax.reading.reader import Reader

STAGES = ("reading", "verifying", "printing")


class Forgetful(dict[object, object]):
    def __setitem__(self, key: object, value: object) -> None:
        pass


def stage_times(path: Path, with_shortcuts: bool) -> list[float]:
    if not with_shortcuts:
        patch.object(verifier, "_valid_signatures", lambda _: Forgetful()).start()
        patch.object(printer, "MOST_VALUES", -1).start()
    reader = Reader(Source(path.read_text()), fast=with_shortcuts)
    start = time.process_time()
    root = read_file(reader)
    read = time.process_time()
    with using_edition(reader.evidence.edition()):
        verifier.verify(root)
        verified = time.process_time()
        printer.print_op(root)
    return [read - start, verified - read, time.process_time() - verified]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    gc.disable()
    for dialect in registry.dialect_names():
        registry.load_dialect(dialect)
    totals = {True: [0.0] * len(STAGES), False: [0.0] * len(STAGES)}
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        for path in arguments.files:
            rounds = [{it: pool.apply(stage_times, (path, it)) for it in totals} for _ in range(arguments.runs)]
            for mode, total in totals.items():
                for stage in range(len(STAGES)):
                    total[stage] += min(times[mode][stage] for times in rounds)
    for stage, quick, slow in zip(STAGES, totals[True], totals[False], strict=True):
        print(
            f"{stage}: {slow / quick:.1f}x ({slow * 1000:.0f} ms without the shortcut, {quick * 1000:.0f} ms with it)"
        )


if __name__ == "__main__":
    main()
