"""LLVM IR: what gets through, and the error for what doesn't."""

import pytest
from support.reading import read

from pyopt.dialects import llvm
from pyopt.support.diagnostics import CompileError
from pyopt.targets import llvm_ir


def translated(text):
    return llvm_ir.translate(llvm_ir.device_modules(read(text)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("func.func @f() { return }", r":1:1: .*'func.func' op .* lower it first, as with pyopt --lower-to-llvm"),
        ("gpu.module @m { gpu.func @f() { gpu.return } }", r":1:17: .* as with pyopt --convert-gpu-to-nvvm"),
        ("llvm.func @f(%x: i8) {\n%y = arith.addi %x, %x : i8\nllvm.return }", r":2:6: .* not of the llvm or nvvm"),
        (
            "llvm.func @f(%p: !llvm.ptr) {\n%0 = llvm.intr.launder.invariant.group %p : !llvm.ptr\nllvm.return }",
            ":2:6: .* has no translation for it",
        ),
        ("llvm.func @f(!llvm.token)", "the type '!llvm.token' is not supported"),
        ('llvm.func @"a\\00"()', "may not be empty or hold a zero byte"),
        ("llvm.mlir.global @g(dense<1> : tensor<9999999xi9>) : !llvm.array<9999999 x i9>", "at most 1048576 elements"),
        ("llvm.mlir.global @g(dense<[1, 2]> : tensor<2xi8>) : i8", "with as many numbers"),
        ("llvm.mlir.global @g(1.0 : f32) : f64", "doesn't fit the type 'f64'"),
        ("gpu.module @a { llvm.func @f() }\ngpu.module @b { llvm.func @f(i8) }", ":2:17: .* another gpu.module"),
    ],
)
def test_what_llvm_ir_lacks_is_a_located_error(text, message):
    with pytest.raises(CompileError, match=message):
        translated(text)


def test_modules_share_a_declaration():
    text = translated("gpu.module @a { llvm.func @f() }\ngpu.module @b { llvm.func @f() }")
    assert text == 'declare void @"f"()\n'


def test_llvm_reads_every_calling_convention():
    text = translated("\n".join(f"llvm.func {word} @f_{word}()" for word in llvm.CallingConvention.cases))
    module = pytest.importorskip("llvmlite.binding").parse_assembly(text)
    assert "declare preserve_mostcc void @f_preserve_mostcc()" in str(module)
