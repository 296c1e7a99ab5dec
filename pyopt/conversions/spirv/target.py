"""Which SPIR-V ops a target environment takes."""

from operator import attrgetter

from pyopt.dialects import spirv
from pyopt.ir.operation import Op
from pyopt.rewrite.conversion import ConversionTarget
from pyopt.rewrite.patterns import Refusal

_type_of = attrgetter("type")


def spirv_target(env: spirv.TargetEnv) -> ConversionTarget:
    """A SPIR-V op is legal if the environment has all that it and its types require.

    Functions and variables are legal anyway: the type converter has chosen their types.
    """
    verdicts: dict[tuple[object, ...], bool | Refusal] = {}

    def is_legal(op: spirv.SpirvOp) -> bool | Refusal:
        signature = (type(op), op.attributes, *map(_type_of, op.operands + op.results))
        verdict = verdicts.get(signature)
        if verdict is None:
            verdict = verdicts[signature] = _judge(op, env)
        return verdict

    return ConversionTarget().legal_if("spirv", is_legal).legal(spirv.Func, spirv.GlobalVariable)


def _judge(op: spirv.SpirvOp, env: spirv.TargetEnv) -> bool | Refusal:
    if not op.declaration.takes_types_of(op):
        return Refusal(f"it can't take operands of the types ({', '.join(map(str, op.operand_types))})")
    lacking = env.lacks(op.requirements())
    return Refusal(f"the target lacks {lacking}") if lacking else True


def environment_scopes(root: Op) -> list[tuple[Op, spirv.TargetEnv]]:
    """`root`, and each op inside it that states an environment of its own, with the one that holds there."""
    inner = [(op, env) for op in root.walk()[1:] if op.regions and (env := spirv.stated_target_env(op))]
    return [(root, spirv.target_env_of(root)), *inner]
