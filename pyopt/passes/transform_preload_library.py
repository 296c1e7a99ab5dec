"""Reads files of named sequences for a later `--transform-interpreter`, and changes nothing itself.

    pyopt kernel.mlir --transform-preload-library=transform-library-paths=schedule.mlir --transform-interpreter

A library may hold the entry point, or the bodies of sequences that the module only declares.
A folder stands for all its `.mlir` files.
"""

from pathlib import Path
from typing import Annotated

from pyopt.ir.operation import Op
from pyopt.rewrite.manager import preloaded_libraries
from pyopt.rewrite.passes import define_pass
from pyopt.scheduling.linking import read_library


@define_pass(title="PreloadLibraryPass", reads_callers=True)
def transform_preload_library(
    root: Op, *, transform_library_paths: Annotated[tuple[str, ...], "The files and folders to read."] = ()
) -> bool:
    for path in map(Path, transform_library_paths):
        preloaded_libraries().extend(map(read_library, sorted(path.glob("*.mlir")) if path.is_dir() else [path]))
    return False
