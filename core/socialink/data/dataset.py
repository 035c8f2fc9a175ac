"""Everything known about one school: at most one table of each kind."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

import pandas as pd

from socialink.data.tables import (
    DAY,
    TABLE_TYPES,
    CheckIns,
    Contacts,
    Places,
    Positions,
    Sightings,
    StudentList,
    Survey,
    Table,
    WifiLog,
)

EPOCH = date(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Dataset:
    checkins: CheckIns | None = None
    wifi: WifiLog | None = None
    contacts: Contacts | None = None
    positions: Positions | None = None
    sightings: Sightings | None = None
    students: StudentList | None = None
    survey: Survey | None = None
    places: Places | None = None
    # Files kept whole, such as a floor plan, by name.
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    simulated: bool = False

    def tables(self) -> dict[str, Table]:
        return {kind: table for kind in TABLE_TYPES if (table := getattr(self, kind)) is not None}

    def logs(self) -> dict[str, Table]:
        """The tables whose rows have a time."""
        return {kind: table for kind, table in self.tables().items() if "local" in table}

    @property
    def has_places(self) -> bool:
        """Whether there is a card or Wi-Fi log."""
        return self.checkins is not None or self.wifi is not None

    def is_yard_study(self) -> bool:
        """Sensor files with positions, or of a single day: a matter of proximity, not of lasting ties."""
        span = None if self.has_places else self.span()
        return span is not None and (self.positions is not None or span[0] == span[1])

    def people(self) -> pd.Index:
        """The sorted ids of everyone who is in a log or on the student list."""
        ids = pd.Index([], dtype="str") if self.students is None else self.students.people()
        for table in self.logs().values():
            ids = ids.union(table.people())
        return ids

    def span(self) -> tuple[date, date] | None:
        """The first and last local day with a record."""
        clocks = [table.frame["local"] for table in self.logs().values() if len(table)]
        if not clocks:
            return None
        ends = min(clock.min() for clock in clocks), max(clock.max() for clock in clocks)
        first, last = (date.fromordinal(EPOCH.toordinal() + int(end // DAY)) for end in ends)
        return first, last

    def between(self, first: date | None, last: date | None) -> Self:
        """The records from the start of local day `first` to the end of `last`."""
        if first is None and last is None:
            return self
        start = ((first or date.min) - EPOCH).days * DAY
        end = ((last or date.max) - EPOCH).days * DAY + DAY
        kept: dict = {
            kind: table.where(table.frame["local"].between(start, end, inclusive="left"))
            for kind, table in self.logs().items()
        }
        return replace(self, **kept)
