"""Joining sources into one data set."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from socialink.data.combine import concatenate
from socialink.data.dataset import EPOCH, Dataset
from socialink.data.reading import limits
from socialink.data.reading.identities import Identities, ids_in
from socialink.data.reading.options import checked_zone
from socialink.data.reading.repeats import repeated_rows
from socialink.data.reading.source import Source
from socialink.data.reading.values import clean_place, from_names, relabelled, same_spellings
from socialink.data.reading.vocabulary import KINDS
from socialink.data.tables import DAY, TABLE_TYPES, Table, rows_where
from socialink.progress import SILENT, Progress

_QUARTER = 900


@dataclass(frozen=True, eq=False)
class Assembly:
    """A data set, and what went into it."""

    data: Dataset
    sources: tuple[Source, ...]
    # The zone that was used, or "" if no source needed one.
    timezone: str = ""
    # Rows that more than one source has.
    overlap: int = 0
    excluded_days: tuple[date, ...] = ()
    notes: tuple[str, ...] = ()
    # Rows on excluded days or at excluded places.
    excluded_rows: int = 0


def _zone_offsets(instants: np.ndarray, zone: str) -> np.ndarray:
    """Seconds east of Greenwich. Clocks change on a quarter of an hour, so each quarter is looked up once."""
    codes, quarters = pd.factorize(instants.astype(np.int64) // _QUARTER)
    utc = pd.to_datetime(quarters * _QUARTER, unit="s", utc=True)
    return (
        (utc.tz_convert(zone).tz_localize(None) - utc.tz_localize(None))
        .total_seconds()
        .to_numpy(np.int64)[codes]
    )


def _with_clocks(frame: pd.DataFrame, clock: str, zone: str) -> pd.DataFrame:
    """Give instants a wall clock. With a `zone`, wall times get instants too, to match other sources."""
    time = frame["time"].to_numpy()
    if clock == "utc":
        local = time + _zone_offsets(time, zone)
        return frame.assign(local=np.where(frame["timed"], local, time) if "timed" in frame else local)
    if clock == "wall" and zone:
        return frame.assign(local=time, time=time - _zone_offsets(time - _zone_offsets(time, zone), zone))
    return frame


def _one_name_each(frames: list[pd.DataFrame], column: str, rename: dict[str, str]) -> list[pd.DataFrame]:
    """Rename, and give names that differ only in case one spelling."""
    names = {at: frame[column].astype("category") for at, frame in enumerate(frames) if column in frame}
    if rename:
        names = {
            at: pd.Series(relabelled(each, lambda name: rename.get(name.casefold(), name)))
            for at, each in names.items()
        }
    if spelling := same_spellings(list(names.values())):
        names = {
            at: pd.Series(relabelled(each, lambda name: spelling.get(name, name)))
            for at, each in names.items()
        }
    if not rename and not spelling:
        return frames
    return [
        frame.assign(**{column: names[at].array}) if at in names else frame for at, frame in enumerate(frames)
    ]


def excluded_places(sources: Sequence[Source]) -> tuple[str, ...]:
    return tuple(sorted({name for source in sources for name in source.excluded_places}))


def _without_places(frame: pd.DataFrame, places: Collection[str]) -> pd.DataFrame:
    if not places or "place" not in frame:
        return frame
    unwanted = {name.casefold() for name in places}
    spellings = [name for name in ids_in(frame, ["place"]) if name.casefold() in unwanted]
    return rows_where(frame, ~frame["place"].isin(spellings))


def _merged_list(frames: list[pd.DataFrame], key: str) -> pd.DataFrame:
    """One row for each key, in order. A later source's cell replaces an earlier one's."""
    frame = pd.concat([each.astype({key: "str"}) for each in frames], ignore_index=True)
    mixed = [name for name in frame if frame[name].dtype == object]
    frame = frame.astype(dict.fromkeys(mixed, "str")).groupby(key).last().reset_index()
    return frame if "class" in frame or key != "student" else frame.rename(columns={"group": "class"})


def _merged_log(kind: str, frames: list[pd.DataFrame]) -> tuple[Table, int]:
    table = concatenate([TABLE_TYPES[kind](frame) for frame in frames])
    if "recording" in table and len(table.names("recording")) < 2 and kind == "contacts":
        table = type(table)(table.frame.drop(columns="recording"))
    if len(frames) == 1:
        return table, 0
    # One export may have more columns than another, and still the same rows.
    common = [
        name
        for name in table.frame
        if name not in ("local", "timed") and (name == "recording" or all(name in frame for frame in frames))
    ]
    repeated = repeated_rows(
        table.frame[common],
        np.repeat(np.arange(len(frames), dtype=np.int32), [len(frame) for frame in frames]),
    )
    return table.where(~repeated), int(repeated.sum())


def _matched_recordings(tables: dict[str, Any]) -> None:
    """Positions and sightings keep their recordings only if these are the contacts' recordings too."""
    lead = tables.get("contacts") or tables.get("positions")
    names = set(lead.names("recording")) if lead and "recording" in lead else set()
    for kind in "positions", "sightings":
        table = tables.get(kind)
        if table and "recording" in table and (len(names) < 2 or not names & set(table.names("recording"))):
            tables[kind] = type(table)(table.frame.drop(columns="recording"))


def _numbered_devices(table: Table) -> Table:
    count = len(table.names("device"))
    labels = [f"device {number:0{len(str(count))}}" for number in range(1, count + 1)]
    return type(table)(table.frame.assign(device=from_names(table.codes("device"), labels)))


def assemble(
    sources: Sequence[Source],
    timezone: str = "",
    excluded_days: Collection[date] = (),
    progress: Progress = SILENT,
) -> Assembly:
    """Join ids through the student lists, unify place names and clocks, and count no row twice."""
    limits.check_rows(sum(len(source.frame) for source in sources), "These files together")
    progress.report("Joining the tables")
    identities = Identities(sources)
    clocks = {source.clock for source in sources if KINDS[source.kind].is_log}
    zone = checked_zone(timezone) if "utc" in clocks or {"offset", "wall"} <= clocks else ""
    frames = [_without_places(identities.joined(source), excluded_places(sources)) for source in sources]
    excluded = sum(len(source.frame) for source in sources) - sum(map(len, frames))
    rename = {
        clean_place(old).casefold(): clean_place(new) or old
        for source in sources
        for old, new in source.rename.items()
    }
    frames = _one_name_each(_one_name_each(frames, "place", rename), "activity", {})
    by_kind: dict[str, list[pd.DataFrame]] = {}
    for source, frame in zip(sources, frames, strict=True):
        progress.check()
        if KINDS[source.kind].is_log:
            frame = _with_clocks(frame, source.clock, zone)
        if source.kind != "devices" and len(frame):
            by_kind.setdefault("students" if source.kind == "groups" else source.kind, []).append(frame)
    tables: dict[str, Any] = {}
    overlap = 0
    for kind, parts in by_kind.items():
        progress.check()
        if kind in ("students", "places"):
            tables[kind] = TABLE_TYPES[kind](
                _merged_list(parts, "student" if kind == "students" else "place")
            )
        elif kind == "survey":
            survey = concatenate([TABLE_TYPES[kind](part) for part in parts])
            tables[kind] = survey.where(~survey.frame.duplicated())
        else:
            tables[kind], repeated = _merged_log(kind, parts)
            overlap += repeated
            if excluded_days:
                days = [(day - EPOCH).days for day in excluded_days]
                unwanted = np.isin(tables[kind].frame["local"].to_numpy() // DAY, days)
                tables[kind] = tables[kind].where(~unwanted)
                excluded += int(unwanted.sum())
    _matched_recordings(tables)
    if "wifi" in tables and "device" in tables["wifi"]:
        tables["wifi"] = _numbered_devices(tables["wifi"])
    notes = []
    if identities.shared_aliases:
        notes.append(
            f"{identities.shared_aliases:,} other ids or devices are listed for more than one student, "
            f"and were not used."
        )
    if "relative" in clocks and len(clocks) > 1:
        notes.append(
            "Some files count seconds from their start and others have dates, so their times do not line up."
        )
    data = Dataset(**tables)
    limits.check_names(len(data.people()), "student", "These files together")
    return Assembly(data, tuple(sources), zone, overlap, tuple(sorted(excluded_days)), tuple(notes), excluded)
