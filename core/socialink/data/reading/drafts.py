"""A draft is a batch whose options are still being chosen, with what reading it gives."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from socialink.data.reading.assembly import assemble
from socialink.data.reading.batches import Batch, find_batches, read_batch
from socialink.data.reading.formats import open_sheets
from socialink.data.reading.layout import Origin
from socialink.data.reading.options import CONSTANT, ImportOptions, NeedsChoice
from socialink.data.reading.profiles import free_name, load_profile, profile_for, save_profile
from socialink.data.reading.proposal import propose
from socialink.data.reading.rows import parse_filter
from socialink.data.reading.source import Source
from socialink.data.reading.vocabulary import KINDS, repeatable
from socialink.data.tables import PERSON_COLUMNS
from socialink.errors import InputError
from socialink.progress import Progress

_PREVIEW_ROWS = 50
_WHO = (*PERSON_COLUMNS, "other_id", "device", "member")


@dataclass(frozen=True, eq=False)
class Draft:
    batch: Batch
    # What the user asked for. The batch has these options too, unless they could not be applied.
    options: ImportOptions
    profile: str = ""
    # After `tried`: a source and its first rows, or the problem.
    source: Source | None = None
    preview: pd.DataFrame | None = None
    problem: InputError | None = None

    @property
    def pending(self) -> bool:
        return self.source is None and self.problem is None

    def choosing(self, options: ImportOptions, profile: str = "") -> "Draft":
        return Draft(self.batch, options, profile)

    def with_role(self, origin: Origin, role: str) -> "Draft":
        """With a column, a file's name or a constant given a role, or with "" for a column, no role."""
        sheet, layout = self.batch.sheets[0], self.batch.layout
        name = sheet.header[origin] if isinstance(origin, int) else origin
        present = {
            **layout.spelled(sheet),
            **{
                key: value
                for key, value in self.options.columns.items()
                if self.pending and isinstance(value, list)
            },
        }
        columns: dict = {
            each: [other for other in present.get(each, []) if other != name or isinstance(origin, str)]
            for each in KINDS[layout.kind].roles
        }
        if role:
            columns[role] = [*(columns[role] if repeatable(layout.kind, role) else []), name] if name else []
        return self.choosing(replace(self.options, kind=layout.kind, columns=columns))

    def lasting_options(self) -> ImportOptions | None:
        """The user's choices that will hold for the next export too, unless a profile has them already."""
        if self.profile or not self.batch.sheets[0].header_row:
            return None
        roles, sheet = self.batch.layout.roles, self.batch.sheets[0]
        people = {
            name for role, names in self.batch.layout.spelled(sheet).items() if role in _WHO for name in names
        }
        # A filter on a student would store an id. A year, or a place for a whole file, fits this file only.
        where = tuple(text for text in self.options.where if parse_filter(text)[0] not in people)
        columns = {
            role: names
            for role, names in self.options.columns.items()
            if not any(str(origin).startswith(CONSTANT) for origin in roles.get(role, ()))
        }
        options = replace(self.options, years="", where=where, columns=columns)
        return None if options == ImportOptions() else options

    def remember(self) -> None:
        if options := self.lasting_options():
            sheet = self.batch.sheets[0]
            name = profile_for(sheet) or free_name(KINDS[self.batch.layout.kind].title)
            save_profile(name, options, sheet)

    def answered_like(self, others: Iterable["Draft"]) -> "Draft":
        """With the year that the user gave for another file of the same export, if this one asks for it."""
        if (
            isinstance(self.problem, NeedsChoice)
            and self.problem.option == "years"
            and not self.options.years
        ):
            for other in others:
                if other.options.years:
                    return self.choosing(replace(self.options, years=other.options.years))
        return self

    def tried(self, progress: Progress) -> "Draft":
        """Read the whole batch, since only all of a column can tell its date order or its places."""
        batch = self.batch
        try:
            batch = _revised(batch, self.options, progress)
            source = read_batch(batch, progress)
            return replace(self, batch=batch, source=source, preview=_preview(source, self.options.timezone))
        except InputError as problem:
            return replace(self, batch=batch, problem=problem.with_traceback(None))


def _revised(batch: Batch, options: ImportOptions, progress: Progress) -> Batch:
    sheets = list(batch.sheets)
    if (options.header_row, options.encoding) != (batch.options.header_row, batch.options.encoding):
        for position, sheet in enumerate(sheets):
            progress.check()
            sheets[position] = replace(
                open_sheets(sheet.path, replace(options, sheet=sheet.tab))[0], tab=sheet.tab
            )
        if len({sheet.header for sheet in sheets}) > 1:
            raise InputError("With that choice the files have different headers. Import them one by one.")
    return replace(batch, sheets=tuple(sheets), layout=propose(sheets[0], options), options=options)


def _preview(source: Source, timezone: str) -> pd.DataFrame:
    first = replace(source, frame=source.frame.head(_PREVIEW_ROWS))
    tables = assemble([first], timezone).data.tables()
    frame = next((table.frame for table in tables.values()), first.frame)
    if "local" not in frame:
        return frame
    when = frame["local"]
    if source.clock != "relative":
        moments = pd.to_datetime(when, unit="s")
        when = moments.dt.strftime("%d %B %Y, %H:%M:%S")
        when = when.where(frame["timed"], moments.dt.strftime("%d %B %Y")) if "timed" in frame else when
    return frame.assign(time=when).drop(columns=["local", "timed"], errors="ignore")


def find_drafts(paths: Iterable[str | Path], progress: Progress) -> tuple[list[Draft], list[str]]:
    """A draft for each layout, with the profile saved for its header, and why any file was left out."""
    batches, left_out = find_batches(paths, ImportOptions(), progress)
    if not batches:
        raise InputError(left_out[0])
    drafts = []
    for batch in sorted(batches, key=lambda batch: [*KINDS, ""].index(batch.layout.kind)):
        profile = profile_for(batch.sheets[0])
        drafts.append(Draft(batch, load_profile(profile) if profile else batch.options, profile))
    return drafts, left_out
