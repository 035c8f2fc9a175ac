"""A source is what was read from files of one layout, before it is joined with any other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from socialink.data.reading.vocabulary import KINDS


def in_brief(names: Sequence[str]) -> str:
    return names[0] + (f" and {len(names) - 1:,} more" if len(names) > 1 else "")


def _nothing_skipped() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "file": pd.Series(dtype="int32"),
            "line": pd.Series(dtype="int32"),
            "reason": pd.Categorical([], pd.Index([], dtype="str")),
        }
    )


@dataclass(frozen=True, eq=False)
class Source:
    kind: str
    # The columns of the kind's table. A log has `local` only when its clock is "offset".
    frame: pd.DataFrame
    files: tuple[str, ...] = ()
    # Whether each file's name, or its folder's, says whose records it holds.
    named_by_person: bool = False
    # Equal for two imports of the same files.
    digest: str = ""
    # "wall", "offset", "utc" or "relative": see `Times`.
    clock: str = "wall"
    # Listed students' other ids: `student`, `alias`, and `column`, the header above the alias.
    aliases: pd.DataFrame | None = None
    rows_read: int = 0
    rows_merged: int = 0
    # `file` (a position in `files`), `line` and `reason`. A reason never quotes the row.
    skipped: pd.DataFrame = field(default_factory=_nothing_skipped)
    notes: tuple[str, ...] = ()
    # Old place name: new name.
    rename: Mapping[str, str] = field(default_factory=dict)
    # Places, as they were imported, whose rows are kept but not used.
    excluded_places: tuple[str, ...] = ()

    def skipped_as(self, reason: str) -> int:
        return int((self.skipped["reason"] == reason).sum())

    @property
    def title(self) -> str:
        return KINDS[self.kind].title

    @property
    def label(self) -> str:
        return in_brief(self.files or [self.title])
