"""MLIR's text changed one spelling at a time. An edition is a date in that history."""

from pyopt.editions.edition import (
    LATEST,
    NAMED_EDITIONS,
    Change,
    Edition,
    current_edition,
    switch_edition,
    using_edition,
)
from pyopt.editions.evidence import Evidence

__all__ = [
    "LATEST",
    "NAMED_EDITIONS",
    "Change",
    "Edition",
    "Evidence",
    "current_edition",
    "switch_edition",
    "using_edition",
]
