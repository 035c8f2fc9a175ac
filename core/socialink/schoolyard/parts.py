"""Cutting a study into breaks, and gathering the breaks that are analysed together."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import TypeVar

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import DAY, PAIR_COLUMNS, Contacts, Positions, Sightings, Table
from socialink.errors import InputError, MissingData
from socialink.progress import SILENT, Progress
from socialink.schoolyard.nearby import contacts_from_positions
from socialink.schoolyard.playgroups import find_playgroups

Log = TypeVar("Log", bound=Table)
# Clock readings below this many seconds count from the start of a recording, not from 1970.
_STOPWATCH = 1e8
# Seconds of track kept on either side of a break.
_MARGIN = 30.0


def clock_text(local: float, pattern: str = "%Y-%m-%d %H:%M") -> str:
    """A wall-clock time, or for a stopwatch reading the day (if past the first) and time since the start."""
    if not abs(local) < _STOPWATCH:
        return pd.Timestamp(local, unit="s").strftime(pattern)
    day = f"Day {int(local // DAY) + 1}"
    return pd.Timestamp(local % DAY, unit="s").strftime(pattern.replace("%Y-%m-%d", day))


@dataclass(frozen=True, eq=False)
class Break:
    """One stretch of recording: its true start and end, and the rows of each table that fall in it."""

    label: str
    # Empty if the study has only one.
    playgroup: str
    start: float
    end: float
    # Add this to a true time to get the wall clock.
    offset: float
    rows: dict[str, np.ndarray]
    children: pd.Index


@dataclass(frozen=True, eq=False)
class Part:
    """Breaks that are analysed as one recording. Their rows refer to the tables of `data`."""

    name: str
    breaks: tuple[Break, ...]
    data: Dataset
    # Whether the contacts were worked out from positions.
    derived: bool

    def table(self, kind: str, *breaks: Break) -> Table | None:
        """The rows of one kind within this part, or within some of its breaks."""
        whole = getattr(self.data, kind)
        if whole is None:
            return None
        keep = np.zeros(len(whole), bool)
        for each in breaks or self.breaks:
            keep[each.rows[kind]] = True
        return whole.where(keep)

    def children(self) -> pd.Index:
        """Everyone recorded here, and everyone listed unless their class was only recorded elsewhere."""
        here = self.breaks[0].children.append([each.children for each in self.breaks[1:]]).unique()
        listed = self.data.students
        if listed is None:
            return here.sort_values()
        everyone = listed.people()
        alone = pd.Series("child " + everyone, index=everyone)
        unit = listed.lookup("class", everyone).astype("str").fillna(alone) if "class" in listed else alone
        recorded = unit[everyone.isin(self.data.contacts.people())] if self.data.contacts else unit[:0]
        belongs = unit.isin(unit[everyone.isin(here)]) | ~unit.isin(recorded)
        return here.union(everyone[belongs]).sort_values()


def _on_clock_of(table: Log | None, contacts: Contacts) -> Log | None:
    """Loggers write wall-clock times where base stations write Unix times, so match on the wall clock."""
    if table is None or not len(table):
        return None
    theirs, ours = contacts.frame, table.frame
    if not ours["local"].between(theirs["local"].min(), theirs["local"].max()).any():
        return table
    offsets = (theirs["local"] - theirs["time"]).groupby(theirs["local"]).min()
    changes = offsets[offsets.diff() != 0]
    # Clocks change at night, well before the first contact that shows the change.
    nearest = (changes.index.searchsorted(ours["local"] + 3 * 3600, "right") - 1).clip(0)
    time = ours["local"] - changes.to_numpy()[nearest]
    return table if time.equals(ours["time"]) else type(table)(ours.assign(time=time))


def _rows_for(table: Table, label: str, labels: pd.Index, outsiders: pd.Index) -> np.ndarray:
    """In order of time, the rows that carry this recording's name, or none that the contacts know."""
    if isinstance(table, Contacts):
        keep = np.full(len(table), label == "")
    else:
        keep = ~table.names("student").isin(outsiders)[table.codes("student")]
    if "recording" in table:
        names = table.frame["recording"]
        keep = ((names == label) | (keep & ~names.isin(labels))).to_numpy()
    rows = np.flatnonzero(keep)
    return rows[np.argsort(table.frame["time"].to_numpy()[rows], kind="stable")]


def _people(table: Table, rows: np.ndarray) -> pd.Index:
    columns = PAIR_COLUMNS if isinstance(table, Contacts) else ("student",)
    seen = [table.names(column)[np.unique(table.codes(column)[rows])] for column in columns]
    return seen[0].append(seen[1:]).unique()


def _breaks(data: Dataset, derived: bool, silence: float, progress: Progress) -> list[Break]:
    tables = {
        kind: table for kind in ("contacts", "sightings", "positions") if (table := getattr(data, kind))
    }
    # GPS loggers run on between breaks, so they mark a break only when nothing else does.
    lead = "positions" if derived else "contacts"
    marking = [kind for kind in tables if derived or kind != "positions"]
    clock = tables[lead].frame
    labels = tables[lead].names("recording") if "recording" in clock else pd.Index([], dtype="str")
    assert data.contacts is not None
    playgroups, members = find_playgroups(data.contacts)
    breaks = []
    for label in [*labels, ""]:
        progress.check()
        playgroup = playgroups.get(label, label) if members.nunique() > 1 else ""
        outsiders = members.index[members != playgroup] if playgroup else members.index[:0]
        rows = {kind: _rows_for(table, label, labels, outsiders) for kind, table in tables.items()}
        times = {kind: tables[kind].frame["time"].to_numpy()[rows[kind]] for kind in tables}
        marks = np.unique(np.concatenate([times[kind] for kind in marking]))
        cuts = np.flatnonzero(np.diff(marks, prepend=-np.inf, append=np.inf) > silence)
        for first, after in pairwise(cuts):
            start, end = marks[first], marks[after - 1]
            inside = {"contacts": np.empty(0, int)}
            for kind, time in times.items():
                margin = 0 if kind in marking else _MARGIN
                inside[kind] = rows[kind][
                    time.searchsorted(start - margin) : time.searchsorted(end + margin, "right")
                ]
            if len(inside[lead]):
                seen = [_people(table, inside[kind]) for kind, table in tables.items()]
                offset = clock["local"].iat[inside[lead][0]] - clock["time"].iat[inside[lead][0]]
                children = seen[0].append(seen[1:]).unique()
                breaks.append(Break(label, playgroup, start, end, offset, inside, children))
    return sorted(breaks, key=lambda each: (each.start, each.label))


def _restart_their_clocks(breaks: list[Break]) -> bool:
    """Whether recordings of the same children each count from zero, so that joining them would be false."""
    return any(
        later.start <= earlier.end < _STOPWATCH and earlier.children.isin(later.children).any()
        for earlier, later in combinations(breaks, 2)
    )


def _by_break(breaks: list[Break]) -> dict[str, list[Break]]:
    """A named recording is one break however quiet it gets, unless it spans days."""
    days = Counter(label for label, _ in {(each.label, (each.start + each.offset) // DAY) for each in breaks})
    named: dict[str, list[Break]] = {}
    for each in breaks:
        when = clock_text(each.start + each.offset, "%Y-%m-%d" if each.label else "%Y-%m-%d %H:%M")
        name = each.label if each.label and days[each.label] == 1 else f"{each.label} {when}".strip()
        named.setdefault(name, []).append(each)
    return named


def split_study(
    data: Dataset, per: str, silence: float, distance: float, progress: Progress = SILENT
) -> dict[str, Part]:
    """The parts to analyse, by name and in order of time: each playgroup whole, by day or by break.

    `silence` is the minutes without a record that end a break. With no contacts, children within
    `distance` metres of each other count as in contact.
    """
    contacts: Contacts | None = data.contacts
    positions: Positions | None = data.positions or None
    sightings: Sightings | None = data.sightings or None
    derived = contacts is None
    if contacts is None:
        if positions is None:
            raise MissingData(
                "This needs contacts (two children and a time) or positions (child, time, place)."
            )
        contacts = progress.reuse(contacts_from_positions, positions, distance)
    elif not len(contacts):
        raise InputError("There are no contacts to analyse.")
    if len(contacts):
        positions = positions if derived else _on_clock_of(positions, contacts)
        sightings = _on_clock_of(sightings, contacts)
    data = replace(data, contacts=contacts, positions=positions, sightings=sightings)
    breaks = _breaks(data, derived, silence * 60, progress)
    named: dict[str, list[Break]] = {}
    if per == "break" or _restart_their_clocks(breaks):
        named = _by_break(breaks)
    else:
        for each in breaks:
            day = clock_text(each.start + each.offset, "%Y-%m-%d") if per == "day" else ""
            named.setdefault(f"{each.playgroup} {day}".strip() or "Whole study", []).append(each)
    return {name: Part(name, tuple(members), data, derived) for name, members in named.items()}
