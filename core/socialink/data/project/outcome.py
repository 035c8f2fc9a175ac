"""What became of the rows of an import."""

from collections.abc import Sequence
from dataclasses import dataclass

from socialink.data.project.project import Project
from socialink.data.reading.source import Source
from socialink.data.reading.summary import counted
from socialink.progress import SILENT, Progress


@dataclass(frozen=True)
class Outcome:
    # Below zero if the files replaced an earlier import of theirs that kept more.
    added: int
    merged: int
    skipped: int
    erased: int
    excluded: int
    replaced: bool

    def __str__(self) -> str:
        parts = [f"{counted(self.added, 'row')} added" if self.added > 0 else "No rows added"]
        for count, text in (
            (-self.added, "removed"),
            (self.merged, "already there and counted once"),
            (self.erased, "left out for an erased student"),
            (self.excluded, "left out for an excluded day or place"),
            (self.skipped, "skipped"),
        ):
            parts += [f"{count:,} {text}"] * (count > 0)
        return ", ".join(parts) + "." + " This replaces an earlier import of the same files." * self.replaced


def _rows_in_use(project: Project, progress: Progress) -> int:
    # Devices' owners are in no table of the data set.
    owners = sum(len(source.frame) for source in project.sources if source.kind == "devices")
    return owners + sum(map(len, project.dataset(progress).tables().values()))


def outcome_of(
    before: Project, sources: Sequence[Source], after: Project, progress: Progress = SILENT
) -> Outcome:
    """`after` is `before.adding(sources)`."""
    earlier = len(after.sources) - len(sources)
    stored = sum(len(source.frame) for source in after.sources[earlier:])
    added = _rows_in_use(after, progress) - _rows_in_use(before, progress)
    excluded = max(after.assembly().excluded_rows - before.assembly().excluded_rows, 0)
    return Outcome(
        added,
        merged=sum(source.rows_merged for source in sources) + stored - max(added, 0) - excluded,
        skipped=sum(len(source.skipped) for source in sources),
        erased=sum(len(source.frame) for source in sources) - stored,
        excluded=excluded,
        replaced=earlier < len(before.sources),
    )
