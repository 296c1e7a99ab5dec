"""Detects a file's edition from the spellings that the reader met in it."""

from typing import NamedTuple

from pyopt.editions.edition import LATEST, TODAYS_IREE, Change, Edition, current_edition
from pyopt.support.diagnostics import Diagnostic
from pyopt.support.source import Location


class Sighting(NamedTuple):
    change: Change
    location: Location


class Evidence:
    """Each spelling narrows the range of possible dates, and the newest date left wins."""

    def __init__(self, written_in: Edition | None = None) -> None:
        self.written_in = written_in  # known once the text has been read a first time
        self.newest_made: Sighting | None = None
        self.oldest_pending: Sighting | None = None
        self.tolerated: dict[Change, None] = {}  # changes of which the text has the old side, which 22 still reads
        self.synonyms: dict[str, None] = {}
        self.assumed: dict[Change, None] = {}  # changes without which the same text reads as IR of another shape
        self.ambiguous: dict[Change, None] = {}  # changes without which the same text means something else
        self.meant_before: dict[Change, None] = {}  # those of them whose old meaning shows, in text that 22 still reads
        self.is_for_iree = False  # an op of today's IREE decides where the spellings leave it open

    def saw(self, change: Change, made: bool, location: Location) -> None:
        """Records a spelling from after (`made`) or before the change."""
        if made:
            if not self.newest_made or change.date > self.newest_made.change.date:
                self.newest_made = Sighting(change, location)
        elif not self.oldest_pending or change.date < self.oldest_pending.change.date:
            self.oldest_pending = Sighting(change, location)

    def means_as_after(self, change: Change) -> bool:
        """Which meaning to give a spelling that the change kept, but for something else."""
        self.ambiguous[change] = None
        return (self.written_in or current_edition()).has(change)

    def origin(self, wanted: Edition) -> Edition:
        """The edition that gives the text its meaning. `wanted` may be that, or just the one to translate it into."""
        new, old = self.newest_made, self.oldest_pending
        is_ruled_out = (new and not wanted.has(new.change)) or (old and wanted.has(old.change))
        until = (self.edition() if is_ruled_out else wanted).until
        return Edition(min([until, *[change.date for change in self.meant_before]]))

    def merge(self, other: "Evidence") -> None:
        for sighting, made in ((other.newest_made, True), (other.oldest_pending, False)):
            if sighting:
                self.saw(sighting.change, made, sighting.location)
        self.synonyms |= other.synonyms
        self.tolerated |= other.tolerated
        self.assumed |= other.assumed
        self.ambiguous |= other.ambiguous
        self.meant_before |= other.meant_before
        self.is_for_iree |= other.is_for_iree

    def edition(self) -> Edition:
        if self.newest_made and self.conflict():
            until = self.newest_made.change.date + "+"  # sorts just after that day
        elif self.oldest_pending:
            until = self._narrowed(self.oldest_pending.change.date)
        elif self.is_for_iree or (self.newest_made and not LATEST.has(self.newest_made.change)):
            until = TODAYS_IREE.until
        else:
            until = LATEST.until
        return Edition(until, tuple(self.synonyms))

    def _narrowed(self, until: str) -> str:
        """A tolerated spelling counts only in text that is known to be older than 22, and where it fits the rest."""
        earliest = self.newest_made.change.date if self.newest_made else ""
        dates = [change.date for change in self.tolerated if change.date > earliest and until < LATEST.until]
        return min([until, *dates])

    def conflict(self) -> Diagnostic | None:
        """A warning, if no date fits all of the spellings."""
        new, old = self.newest_made, self.oldest_pending
        if not (new and old and new.change.date >= old.change.date):
            return None
        return Diagnostic(
            "warning",
            old.location,
            f"the file mixes editions of MLIR: this spelling ended on {old.change.date} "
            f"({old.change.summary}); printing the newer one, which --edition overrides",
        ).note(new.location, f"this spelling began on {new.change.date} ({new.change.summary})")
