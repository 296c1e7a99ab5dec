"""Which of upstream's releases the folds and patterns follow. It is today's, unless a pass's option `as-of` says else.

Old tests pin what the canonicalizer of their time did, down to the order of constants.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any

from pyopt.editions import LATEST, NAMED_EDITIONS, Change, Edition
from pyopt.rewrite.options import Auto
from pyopt.support.diagnostics import UsageError

AsOf = Annotated[str, "Use the folds and patterns of this release (such as 13 or 22) or date (2022-06-30)."]
AS_OF_THE_INPUT: Any = Auto(lambda edition: "22" if edition.until >= LATEST.until else edition.until)

_followed = ContextVar("release", default=LATEST)
followed_release = _followed.get


def follows(change: Change) -> bool:
    return _followed.get().has(change)


@contextmanager
def rules_as_of(release: str) -> Iterator[None]:
    if release not in NAMED_EDITIONS and not re.fullmatch(r"\d{4}-\d\d-\d\d\+?", release):
        raise UsageError(f"option 'as-of' takes {', '.join(NAMED_EDITIONS)} or a date, but got '{release}'")
    token = _followed.set(NAMED_EDITIONS.get(release, Edition(release)))
    try:
        yield
    finally:
        _followed.reset(token)
