"""Flags that stand for a list of ordinary passes. Dumps, timings and checks see those passes one by one."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from pyopt.rewrite.options import Option
from pyopt.rewrite.passes import Pass

F = TypeVar("F", bound=Callable[..., Sequence["Stage"]])
Stage = tuple[str, Mapping[str, str]]


def stage(name: str, **options: object) -> Stage:
    """A pass with its options, as Python values."""
    return name, {key.replace("_", "-"): Option.spell(value).strip("{}") for key, value in options.items()}


class Composite(Pass):
    """Its function has only options, and gives the stages."""

    anchors = ()


def define_pipeline(stages: F) -> F:
    """Like `define_pass`, for a function that gives a list of `stage`s."""
    Composite(stages).register()
    return stages
