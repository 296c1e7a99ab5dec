"""Records on each `spirv.module` the least version, and the capabilities and extensions, that its ops need.

    spirv.module Logical GLSL450 { ... spirv.IAdd %a, %b : i64 ... }

becomes

    spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Int64], []> { ... }

An op that needs what the nearest `spirv.target_env` lacks is an error. With none, the environment is Vulkan 1.1
with numbers of all widths.
"""

from pyopt.conversions.spirv.vulkan import environment_of
from pyopt.dialects import spirv
from pyopt.dialects.spirv.features import VERSIONS, capabilities
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass


@define_pass(title="SPIRVUpdateVCEPass")
def spirv_update_vce(module: spirv.Module) -> None:
    env, needed = environment_of(module), ["v1.0"]
    for op in module.walk(spirv.SpirvOp):
        for requirement in op.requirements():
            _meet(requirement, op, env, needed)
    module.vce_triple = spirv.Vce(
        max(feature for feature in needed if feature in VERSIONS),
        tuple(feature for feature in needed if feature in capabilities()),
        tuple(feature for feature in needed if feature.startswith("SPV_")),
    )


def _meet(requirement: str, op: Op, env: spirv.TargetEnv, needed: list[str]) -> None:
    """Adds the first of the alternatives that the environment has, with what that needs in turn."""
    alternatives = requirement.split("|")
    if any(feature in needed for feature in alternatives):
        return
    feature = next(filter(env.allows, alternatives), None)
    if not feature:
        raise op.error(f"requires {' or '.join(alternatives)}, which the target environment lacks")
    needed.append(feature)
    if capability := capabilities().get(feature):
        for further in capability.needs:
            _meet(further, op, env, needed)
