"""Lowers ops of the vector dialect to SPIR-V, as far as the target environment allows.

    %x = vector.extract %v[1] : f32 from vector<4xf32>
    %w = vector.broadcast %x : f32 to vector<2xf32>

becomes

    %x = spirv.CompositeExtract %v[1 : i32] : vector<4xf32>
    %w = spirv.CompositeConstruct %x, %x : (f32, f32) -> vector<2xf32>

The environment is the nearest `spirv.target_env`; with none, it is version 1.0 with Shader. It decides which
types convert, and whether GL or CL ops are used. An op that can't be lowered stays, and `--explain` says why.
Where a lowered value meets an op that stays, there is an `unrealized_conversion_cast`.

Results stay as they were, and the output is valid for Vulkan. The flags `reassoc`, `nnan` and `nsz` and a Kernel
target allow shorter code. `exact=false` gives mlir-opt's lowerings whatever the IR allows: loads and stores cast a
pointer, sums of floats are regrouped, a minimum or maximum is undefined for NaN, and narrow types compute in 32 bits.
"""

from typing import Annotated

from pyopt.conversions.spirv.conversion import convert_to_spirv
from pyopt.conversions.spirv.types import TypeOptions
from pyopt.conversions.spirv.vectors import vector_patterns
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="ConvertVectorToSPIRVPass", parallel=True)
def convert_vector_to_spirv(
    op: Op, *, exact: Annotated[bool, "Keep every result, and cast no pointer in a shader."] = True
) -> None:
    convert_to_spirv(op, ["vector"], vector_patterns(exact), TypeOptions(exact))
