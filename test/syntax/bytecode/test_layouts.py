"""The layouts that follow from our declarations are those in the readers that MLIR 22 generates from its own."""

import re
from pathlib import Path

import pytest

from pyopt.editions import LATEST
from pyopt.ir import registry
from pyopt.syntax.bytecode.layouts import Form, layout_of

HEADERS = Path("/usr/lib/llvm-22/include/mlir")
FOLDERS = "Affine Arith Bufferization Complex ControlFlow DLTI Func GPU Index Linalg LLVMIR Math MemRef SCF SPIRV"
FOLDERS += " Tensor Transform UB Vector"
STEP = re.compile(
    r"<.{30,40}/6\) \{\s+auto &propStorage = prop\.(?P<legacy>\w+)"
    r"|read(?P<optional>Optional)?Attribute\(prop\.(?P<attribute>\w+)\)"
    r"|prop\.(?P<native>\w+);\s+auto readProp[\s\S]*?reader\.read(?P<how>SparseArray|VarInt|Bool)"
)
NATIVE_FORMS = {"SparseArray": Form.SIZES, "VarInt": Form.NUMBER, "Bool": Form.FLAG}


def upstream_readers():
    """The name of each op, and the text of its `readProperties`."""
    folders = [HEADERS / "IR", *[HEADERS / "Dialect" / folder for folder in FOLDERS.split()]]
    for header in [it for folder in folders for it in folder.rglob("*Ops.h.inc")]:
        code = header.with_name(header.name.replace(".h.", ".cpp.")).read_text()
        readers = dict(re.findall(r"::llvm::LogicalResult (\w+)::readProperties(.*?)\n}", code, re.DOTALL))
        for op, name in re.findall(
            r'class (\w+) : public ::mlir::Op<.*?StringLiteral\("(.*?)"', header.read_text(), re.S
        ):
            yield name, readers.get(op, "")


def upstream_layout(reader, version):
    for step in STEP.finditer(reader):
        if step["attribute"]:
            yield step["attribute"], Form.OPTIONAL if step["optional"] else Form.REQUIRED
        elif step["legacy"] and version == 5:
            yield step["legacy"], Form.REQUIRED
        elif step["native"] and (version == 6 or step["how"] != "SparseArray"):
            yield step["native"], NATIVE_FORMS[step["how"]]


@pytest.mark.skipif(not (HEADERS / "IR/BuiltinOps.cpp.inc").exists(), reason="libmlir-22-dev is not installed")
def test_each_op_has_the_layout_of_mlir_22():
    known = [(kind, reader) for name, reader in upstream_readers() if (kind := registry.find_op(name))]
    differences = {}
    for kind, reader in known:
        for version in (5, 6):
            ours = [slot[:2] for slot in layout_of(registry.homonyms.get(kind.name, kind), LATEST, version)]
            if ours != (theirs := list(upstream_layout(reader, version))):
                differences[kind.name] = sorted(set(ours) ^ set(theirs), key=str) or theirs
    assert len(known) > 1000
    assert not differences, "declare these properties, or list them in pyopt/syntax/bytecode/layouts.py"
