"""Optimizes the LLVM IR on standard input, and prints its PTX: `nvptx_process.py ARCHITECTURE VERSION [LIBDEVICE]`.

LLVM ends the process when it meets something that it can't compile. So this runs in a process of its own, and
imports nothing of pyopt.
"""

import sys
from pathlib import Path

import llvmlite.binding as llvm

TRIPLE = "nvptx64-nvidia-cuda"


def compile_module(text: str, architecture: str, version: str, libdevice: str | None = None) -> str:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(architecture, f"+ptx{version}", opt=3)
    # The layout goes into the text, since the parser takes the alignment of accesses from it.
    module = llvm.parse_assembly(f'target datalayout = "{machine.target_data}"\n{text}')
    module.triple = TRIPLE
    module.verify()
    if libdevice:
        link_library(module, llvm.parse_bitcode(Path(libdevice).read_bytes()))
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    return str(machine.emit_assembly(module))


def link_library(module: llvm.ModuleRef, library: llvm.ModuleRef) -> None:
    """The library's functions become internal, so that those without a caller are dropped."""
    names = [function.name for function in library.functions if not function.is_declaration]
    library.triple, library.data_layout = module.triple, module.data_layout
    module.link_in(library)
    for function in module.functions:
        if function.name in names:
            function.linkage = "internal"


if __name__ == "__main__":
    try:
        sys.stdout.write(compile_module(sys.stdin.read(), *sys.argv[1:]))
    except RuntimeError as error:
        sys.exit(str(error))
