"""The ops of SPIR-V and LLVM that have no counterpart in arith, against values worked out from their specifications."""

import pytest
from support.running import evaluate, run

from pyopt.interpreter.faults import Undefined

PRELUDE = """
%m7 = arith.constant -7 : i32
%one = arith.constant 1 : i32
%three = arith.constant 3 : i32
%half = arith.constant 2.5 : f32
%pair = arith.constant dense<[1, -2]> : vector<2xi16>
"""
VALUES = {
    "%r = spirv.SMod %m7, %three : i32\ni32": 2,
    "%r = spirv.SRem %m7, %three : i32\ni32": -1,
    "%r = spirv.Not %m7 : i32\ni32": 6,
    "%r = spirv.BitReverse %three : i32\ni32": -(1 << 30),
    "%r = spirv.BitFieldSExtract %m7, %one, %three : i32, i32, i32\ni32": -4,
    "%r = spirv.BitFieldUExtract %m7, %one, %three : i32, i32, i32\ni32": 4,
    "%r = spirv.BitFieldInsert %m7, %three, %one, %three : i32, i32, i32\ni32": -9,
    "%r = spirv.GL.UClamp %m7, %one, %three : i32\ni32": 3,
    "%r = spirv.GL.FindSMsb %m7 : i32\ni32": 2,
    "%r = spirv.GL.Fract %half : f32\nf32": 0.5,
    "%r = spirv.GL.RoundEven %half : f32\nf32": 2.0,
    "%r = spirv.UGreaterThan %m7, %one : i32\ni1": 1,
    "%r = spirv.Bitcast %pair : vector<2xi16> to i32\ni32": -131071,
    """%both = spirv.UMulExtended %m7, %three : !spirv.struct<(i32, i32)>
    %r = spirv.CompositeExtract %both[1 : i32] : !spirv.struct<(i32, i32)>
    i32""": 2,
    """%slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %m7, %slot : i32, !llvm.ptr
    %second = llvm.getelementptr %slot[1] : (!llvm.ptr) -> !llvm.ptr, i8
    %byte = llvm.mlir.constant(0 : i8) : i8
    llvm.store %byte, %second : i8, !llvm.ptr
    %r = llvm.load %slot : !llvm.ptr -> vector<2xi16>
    vector<2xi16>""": [249, -1],
    """%null = llvm.mlir.zero : !llvm.ptr
    %end = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, f64, i16)>
    %r = llvm.ptrtoint %end : !llvm.ptr to i64
    i64""": 24,
}
FAULTS = {
    "%r = spirv.GL.Round %half : f32\nf32": "halfway between two integers",
    "%r = spirv.VectorExtractDynamic %pair[%three] : vector<2xi16>, i32\ni16": "has no lane 3",
    "%r = llvm.or disjoint %one, %three : i32\ni32": "breaks 'disjoint'",
    "%r = llvm.sub %one, %three overflow<nuw> : i32\ni32": "despite 'nuw'",
    """%slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %r = llvm.load %slot : !llvm.ptr -> i64
    i64""": "out of bounds",
}


@pytest.mark.parametrize("body", VALUES)
def test_value(body):
    assert evaluate(PRELUDE, body) == VALUES[body]


@pytest.mark.parametrize("body", FAULTS)
def test_fault(body):
    with pytest.raises(Undefined, match=FAULTS[body]):
        evaluate(PRELUDE, body)


def test_a_second_free_is_undefined_unless_of_null():
    text = """
    llvm.func @malloc(i64) -> !llvm.ptr
    llvm.func @free(!llvm.ptr)
    func.func @main(%size: i64) {{
      %pointer = {}
      llvm.call @free(%pointer) : (!llvm.ptr) -> ()
      llvm.call @free(%pointer) : (!llvm.ptr) -> ()
      return
    }}"""
    assert run(text.format("llvm.mlir.zero : !llvm.ptr"), 4) == []
    with pytest.raises(Undefined, match="frees a buffer that was freed"):
        run(text.format("llvm.call @malloc(%size) : (i64) -> !llvm.ptr"), 4)
