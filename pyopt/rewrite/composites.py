"""Flags that stand for a list of ordinary passes. Dumps, timings and checks see those passes one by one."""

from collections.abc import Callable, Mapping, Sequence

from pyopt.rewrite.passes import Option, Pass

Stage = tuple[str, Mapping[str, str]]


def stage(name: str, **options: object) -> Stage:
    """A pass with its options, as Python values."""
    return name, {key.replace("_", "-"): Option.spell(value).strip("{}") for key, value in options.items()}


class Composite(Pass):
    """Defined by a function that has only options, and gives the stages."""

    def __init__(self, stages: Callable[..., Sequence[Stage]]) -> None:
        super().__init__(stages.__name__, stages, (), False)  # type: ignore[arg-type]
        self.stages = stages
