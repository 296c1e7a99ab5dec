import numpy as np
import pytest
from support.running import run

LAUNCH = """
func.func @main(%out: memref<32xi32>) {{
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1 : i32
  %width = arith.constant 32 : i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {{
    %id = arith.index_cast %tx : index to i32
    {}
    memref.store %r, %out[%tx] : memref<32xi32>
    gpu.terminator
  }}
  return
}}
"""
LANES = np.arange(32)
COLLECTIVES = {
    "%r = gpu.all_reduce add %id {} : (i32) -> i32": [496] * 32,
    """%r = gpu.all_reduce %id {
    ^bb0(%a: i32, %b: i32):
      %c = arith.ori %a, %b : i32
      gpu.yield %c : i32
    } : (i32) -> i32""": [31] * 32,
    "%r = gpu.subgroup_reduce maxsi %id cluster(size = 4) : (i32) -> i32": LANES | 3,
    "%r = gpu.subgroup_reduce minui %id cluster(size = 4, stride = 2) : (i32) -> i32": LANES & ~6,
    "%r, %valid = gpu.shuffle xor %id, %one, %width : i32": LANES ^ 1,
    "%r, %valid = gpu.rotate %id, 3, 32 : i32": (LANES + 3) % 32,
    "%r = gpu.subgroup_broadcast %id, specific_lane %one : i32": [1] * 32,
    "%r = spirv.GroupNonUniformIAdd <Subgroup> <InclusiveScan> %id : i32 -> i32": LANES.cumsum(),
    "%r = spirv.GroupNonUniformShuffleXor <Subgroup> %id, %one : i32, i32": LANES ^ 1,
    "%r = spirv.GroupNonUniformQuadSwap <Subgroup> %id %one : i32, i32": LANES ^ 2,
    "%r = spirv.GroupNonUniformRotateKHR <Subgroup> %id, %one : i32, i32 -> i32": (LANES + 1) % 32,
    "%r = spirv.GroupBroadcast <Workgroup> %id, %one : i32, i32": [1] * 32,
    "%r = spirv.GroupIAdd <Workgroup> <InclusiveScan> %id : i32": LANES.cumsum(),
    """%equal = spirv.GroupNonUniformAllEqual <Subgroup> %id : i32, i1
       %r = arith.extui %equal : i1 to i32""": [0] * 32,
    """%odd = arith.trunci %id : i32 to i1
       %any = spirv.GroupNonUniformAny <Subgroup> %odd : i1
       %r = arith.extui %any : i1 to i32""": [1] * 32,
    """%odd = arith.trunci %id : i32 to i1
       %bits = spirv.GroupNonUniformBallot <Subgroup> %odd : vector<4xi32>
       %r = spirv.GroupNonUniformBallotBitCount <Subgroup> <ExclusiveScan> %bits : vector<4xi32> -> i32""": LANES // 2,
    """%odd = arith.trunci %id : i32 to i1
       %bits = spirv.KHR.SubgroupBallot %odd : vector<4xi32>
       %r = spirv.GroupNonUniformBallotFindMSB <Subgroup> %bits : vector<4xi32>, i32""": [31] * 32,
}


@pytest.mark.parametrize("line", COLLECTIVES)
def test_what_threads_do_together(line):
    (out,) = run(LAUNCH.format(line), np.zeros(32, np.int64))
    assert np.array_equal(out, COLLECTIVES[line])


def test_a_host_copies_in_launches_and_copies_out():
    text = """module attributes {gpu.container_module} {
      gpu.module @kernels {
        gpu.func @double(%data: memref<6xi32>) kernel {
          %id = gpu.global_id x
          %old = memref.load %data[%id] : memref<6xi32>
          %new = arith.addi %old, %old : i32
          memref.store %new, %data[%id] : memref<6xi32>
          gpu.return
        }
      }
      func.func @main(%host: memref<6xi32>) {
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %c3 = arith.constant 3 : index
        %device = gpu.alloc() : memref<6xi32>
        gpu.memcpy %device, %host : memref<6xi32>, memref<6xi32>
        gpu.launch_func @kernels::@double blocks in (%c2, %c1, %c1) threads in (%c3, %c1, %c1)
            args(%device : memref<6xi32>)
        gpu.memcpy %host, %device : memref<6xi32>, memref<6xi32>
        gpu.dealloc %device : memref<6xi32>
        return
      }
    }"""
    assert np.array_equal(run(text, np.arange(6))[0], np.arange(6) * 2)
