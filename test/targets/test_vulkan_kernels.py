"""Whole kernels give the same as their source: on the device, and as SPIR-V in the interpreter."""

import numpy as np
import pytest
from support import vulkan
from support.reading import function_named, read
from support.running import interpreted
from support.transforming import after

WORKGROUP = "#gpu.address_space<workgroup>"
NUMBERS = np.arange(8) * 3 - 7


def case(parameters, body, *arguments, **launch):
    constants = "".join(f"%c{number} = arith.constant {number} : index\n" for number in range(8))
    return vulkan.launching(parameters, constants + body, **{"block": 8} | launch), arguments


CASES = {
    "scalars of every width": case(
        "%a: i8, %b: f64, %out: memref<8xf64>, %c: f16, %flag: i1, %n: index",
        """%0 = arith.sitofp %a : i8 to f64
        %1 = arith.extf %c : f16 to f64
        %2 = arith.select %flag, %0, %1 : f64
        %3 = arith.addf %2, %b : f64
        %4 = arith.mulf %3, %1 : f64
        %5 = arith.xori %i, %n : index
        memref.store %4, %out[%5] : memref<8xf64>""",
        *(-3, 0.25, np.zeros(8), 1.5, 1, 5),
    ),
    "nested loops that carry values": case(
        "%out: memref<8xi32>",
        """%x = memref.load %out[%i] : memref<8xi32>
        %one = arith.constant 1 : i32
        %r:2 = scf.for %j = %c2 to %i step %c2 iter_args(%p = %x, %q = %one) -> (i32, i32) {
          %sum = scf.for %k = %c0 to %j step %c1 iter_args(%s = %p) -> i32 {
            %t = arith.addi %s, %q : i32
            scf.yield %t : i32
          }
          scf.yield %q, %sum : i32, i32
        }
        %d = arith.subi %r#0, %r#1 : i32
        memref.store %d, %out[%i] : memref<8xi32>""",
        NUMBERS,
    ),
    "conditions inside a while loop": case(
        "%out: memref<8xindex>",
        """%start = arith.addi %i, %c1 : index
        %r:2 = scf.while (%n = %start, %steps = %c0) : (index, index) -> (index, index) {
          %bit = arith.andi %n, %c1 : index
          %odd = arith.cmpi eq, %bit, %c1 : index
          %next = scf.if %odd -> index {
            %triple = arith.muli %n, %c3 : index
            %more = arith.addi %triple, %c1 : index
            scf.yield %more : index
          } else {
            %half = arith.divui %n, %c2 : index
            scf.yield %half : index
          }
          %goes_on = arith.cmpi ne, %n, %c1 : index
          scf.condition(%goes_on) %next, %steps : index, index
        } do {
        ^bb0(%n: index, %steps: index):
          %counted = arith.addi %steps, %c1 : index
          scf.yield %n, %counted : index, index
        }
        %is_long = arith.cmpi sgt, %r#1, %c2 : index
        scf.if %is_long {
          memref.store %r#1, %out[%i] : memref<8xindex>
        }""",
        NUMBERS,
    ),
    "workgroup and private memory": case(
        "%data: memref<16xf32>",
        f"""%t = gpu.thread_id x
        %own = memref.alloca() : memref<2xf32>
        %x = memref.load %data[%i] : memref<16xf32>
        memref.store %x, %shared[%t] : memref<8xf32, {WORKGROUP}>
        memref.store %x, %own[%c1] : memref<2xf32>
        gpu.barrier
        %mirror = arith.subi %c7, %t : index
        %y = memref.load %shared[%mirror] : memref<8xf32, {WORKGROUP}>
        %z = memref.load %own[%c1] : memref<2xf32>
        %product = arith.mulf %y, %z : f32
        memref.store %product, %data[%i] : memref<16xf32>""",
        np.arange(16.0),
        grid=2,
        attributions=f"workgroup(%shared: memref<8xf32, {WORKGROUP}>)",
    ),
    "vectors of numbers and of booleans": case(
        "%data: memref<8x5xi16>, %mask: memref<8x3xi1>",
        """%v = vector.load %data[%i, %c1] : memref<8x5xi16>, vector<3xi16>
        %m = vector.load %mask[%i, %c0] : memref<8x3xi1>, vector<3xi1>
        %k = arith.constant dense<[5, -20, 9]> : vector<3xi16>
        %rest = arith.remsi %v, %k : vector<3xi16>
        %some = arith.select %m, %rest, %v : vector<3xi1>, vector<3xi16>
        %is_early = arith.cmpi ult, %i, %c6 : index
        %w = arith.select %is_early, %some, %k : vector<3xi16>
        %less = arith.cmpi slt, %w, %v : vector<3xi16>
        vector.store %w, %data[%i, %c2] : memref<8x5xi16>, vector<3xi16>
        vector.store %less, %mask[%i, %c0] : memref<8x3xi1>, vector<3xi1>""",
        np.arange(40).reshape(8, 5) * 7 - 99,
        np.arange(24).reshape(8, 3) % 2,
    ),
    "an index beyond 32 bits": case(
        "%out: memref<8xi64>",
        """%large = arith.constant 1000000000 : index
        %product = arith.muli %i, %large : index
        %wide = arith.index_cast %product : index to i64
        memref.store %wide, %out[%i] : memref<8xi64>""",
        NUMBERS,
    ),
    "buffers of no rank, of vectors, and unused": case(
        "%unused: memref<0xf32>, %factor: memref<f32>, %out: memref<8xvector<2xf32>>",
        """%x = memref.load %factor[] : memref<f32>
        %v = memref.load %out[%i] : memref<8xvector<2xf32>>
        %s = vector.broadcast %x : f32 to vector<2xf32>
        %w = vector.fma %v, %s, %v : vector<2xf32>
        memref.store %w, %out[%i] : memref<8xvector<2xf32>>""",
        *(np.zeros(0), np.array(2.0), np.arange(16.0).reshape(8, 2)),
    ),
}


def buffers_after(module, arguments):
    return [buffer.tolist() for buffer in interpreted(module, arguments, "f")]


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("stages", [1, 3])
def test_in_the_interpreter(name, stages):
    text, arguments = CASES[name]
    lowered = after(text, *vulkan.LOWERING[:stages])
    for op in function_named(lowered.regions[0].entry.last, "k").body.entry.ops[-2::-1]:
        op.erase()  # so that only the SPIR-V can give the result
    assert buffers_after(lowered, arguments) == buffers_after(read(text), arguments)


@pytest.mark.parametrize("name", CASES)
def test_on_the_device(name):
    text, arguments = CASES[name]
    buffers = [it for it in vulkan.run(text, arguments) if isinstance(it, np.ndarray)]
    assert [buffer.tolist() for buffer in buffers] == buffers_after(read(text), arguments)
