"""The attributes that say which processors run each dimension of an `scf.forall`."""

from pyopt.syntax.dialect_values import keep_as_written
from pyopt.syntax.enums import Enum

_AXES = "x y z " + " ".join(f"linear_dim_{axis}" for axis in range(10))

BlockMapping = Enum("gpu.block", _AXES)
WarpgroupMapping = Enum("gpu.warpgroup", _AXES)
WarpMapping = Enum("gpu.warp", _AXES)
ThreadMapping = Enum("gpu.thread", _AXES)
LaneMapping = Enum("gpu.lane", _AXES)
MemorySpaceMapping = Enum("gpu.memory_space", "global workgroup private")

keep_as_written("#gpu.mask")
