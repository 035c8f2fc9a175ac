"""What an import found, so that nothing is dropped unseen."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np
import pandas as pd

from socialink.data.dataset import EPOCH, Dataset
from socialink.data.reading.assembly import Assembly, excluded_places
from socialink.data.reading.non_visits import SHARED_CARD, TOP_UP
from socialink.data.reading.source import Source
from socialink.data.tables import DAY, Table


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def source_table(assembly: Assembly) -> pd.DataFrame:
    rows = [
        (source.label, source.title, source.rows_read, source.rows_merged, len(source.skipped))
        for source in assembly.sources
    ]
    return pd.DataFrame(rows, columns=["files", "kind", "read", "merged", "skipped"])


def skipped_rows(assembly: Assembly, most: int | None = None) -> pd.DataFrame:
    """Each skipped row's `file`, `line` and `reason`, or the first `most` for each source and reason."""
    parts = []
    for source in assembly.sources:
        rows = source.skipped.groupby("reason").head(most) if most else source.skipped
        names = pd.array(source.files, "str").take(rows["file"].to_numpy())
        parts.append(rows.assign(file=names).astype({"reason": "str"}))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["file", "line", "reason"])


def _daily(log: Table) -> pd.DataFrame:
    days = log.frame["local"].to_numpy() // DAY
    counts = np.bincount(days - days.min())
    records = pd.Series(counts, np.arange(len(counts)) + days.min())
    weekdays = records.where(records > 0).groupby(records.index % 7)
    usual = weekdays.transform("quantile", 0.5, interpolation="higher").fillna(0).astype(int)
    return pd.DataFrame({"records": records, "usual": usual, "low": (records < usual / 5) & (usual >= 20)})


def daily_records(data: Dataset) -> pd.DataFrame:
    """The card and Wi-Fi `records` of each `day`, and the `usual` number: the median for that weekday.

    A day is `low` with under a fifth of the usual number, if that is 20 or more: an outage or a holiday.
    Each log is judged alone, so that Wi-Fi does not hide a card outage; a low day counts only its low logs.
    """
    logs = [_daily(log) for log in (data.checkins, data.wifi) if log]
    if not logs:
        return pd.DataFrame({"day": [], "records": [], "usual": [], "low": np.zeros(0, bool)})
    table = pd.concat(logs)
    table = table[table["low"] == table.groupby(level=0)["low"].transform("any")].groupby(level=0).sum()
    table.insert(0, "day", [EPOCH + timedelta(day) for day in table.index.tolist()])
    return table.astype({"low": bool}).reset_index(drop=True)


def _source_line(source: Source) -> str:
    line = f"{source.label}: {source.title}, {counted(source.rows_read, 'row')} read"
    if source.rows_merged:
        line += f", {counted(source.rows_merged, 'repeat')} merged"
    reasons = []
    for reason, rows in source.skipped.groupby("reason"):
        file = rows["file"].iloc[0]
        where = f"{source.files[file]} " * (len(source.files) > 1) + "line" + "s" * (len(rows) > 1)
        lines = rows["line"][rows["file"] == file].head(5).tolist()
        more = ", …" if len(rows) > len(lines) else ""
        reasons.append(f"{reason}: {len(rows):,}, {where} {', '.join(map(str, lines))}{more}")
    return line + (f", {len(source.skipped):,} skipped ({'; '.join(reasons)})." if reasons else ".")


def non_visits(sources: Sequence[Source]) -> list[str]:
    """What was skipped although nothing is wrong with it."""
    texts = {
        TOP_UP: "Top-ups and refunds are not visits, and are left out",
        SHARED_CARD: "Shared cards such as Guest or 000000 are not students, and are left out",
    }
    counts = {reason: sum(source.skipped_as(reason) for source in sources) for reason in texts}
    return [f"{texts[reason]}: {counted(count, 'row')}." for reason, count in counts.items() if count]


def remarks(assembly: Assembly) -> list[str]:
    """What a reader should know before trusting the results."""
    data = assembly.data
    lines = []
    if assembly.overlap:
        lines.append(f"{counted(assembly.overlap, 'row')} in more than one source counted once.")
    if assembly.timezone:
        lines.append(f"Times are in the time zone {assembly.timezone}.")
    if data.checkins and "timed" in data.checkins and (lost := int((~data.checkins.frame["timed"]).sum())):
        lines.append(
            f"{lost:,} of {len(data.checkins):,} check-ins have no time of day, or a lost one stamped "
            "exactly 0:00 (midnight). They are left out of meetings."
        )
    if data.students and data.logs():
        logged = Dataset(**data.logs()).people()  # type: ignore[arg-type]
        if unlisted := len(logged.difference(data.students.people())):
            lines.append(f"{unlisted:,} of the {len(logged):,} ids in the logs are not on the student list.")
        if unlisted > 0.9 * len(logged):
            lines[-1] += (
                " If the logs have card numbers, the list needs a column of them, with any leading zeros."
            )
    if assembly.excluded_days:
        lines.append(f"{counted(len(assembly.excluded_days), 'day')} excluded.")
    if places := excluded_places(assembly.sources):
        lines.append(f"Places left out: {', '.join(places[:12])}{', …' * (len(places) > 12)}.")
    notes = [f"{source.label}: {note}" for source in assembly.sources for note in source.notes]
    return [*lines, *notes, *assembly.notes]


def headline(assembly: Assembly) -> str:
    """Students, places and span."""
    data = assembly.data
    parts = [counted(len(data.people()), "student")]
    if places := {
        name for table in (data.checkins, data.wifi) if table for name in table.names("place").tolist()
    }:
        parts.append(counted(len(places), "place"))
    span = data.span()
    if span and span[0].year > EPOCH.year:
        parts.append(f"{span[0]} to {span[1]}" if span[0] != span[1] else f"on {span[0]}")
    return ", ".join(parts)


def summary_lines(assembly: Assembly) -> list[str]:
    return [*map(_source_line, assembly.sources), *remarks(assembly)]


def full_summary(assembly: Assembly) -> list[str]:
    """The numbered sources, the remarks, and the days with few records."""
    days = daily_records(assembly.data)
    low = [str(day) for day in days["day"][days["low"]] if day not in assembly.excluded_days]
    listed = ", ".join(low[:12]) + (f" and {len(low) - 12} more" if len(low) > 12 else "")
    return [
        headline(assembly) + ".",
        *(f"{number}. {_source_line(source)}" for number, source in enumerate(assembly.sources, 1)),
        *remarks(assembly),
        *([f"Days with few records: {listed}."] if low else []),
    ]
