"""A project: sources, settings and what must stay private. Each change gives a new project."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Self

from socialink.data.dataset import Dataset
from socialink.data.project.codes import (
    Secret,
    all_ids,
    as_it_looks,
    has_devices,
    hider,
    wary,
    with_codes,
    with_device_codes,
    with_plain_cells,
    with_plain_names,
    without_ids,
)
from socialink.data.project.erasing import MAIN, UNLISTED, Erased, purge, settings_without
from socialink.data.reading.assembly import Assembly, assemble, excluded_places
from socialink.data.reading.identities import Identities, ids_in
from socialink.data.reading.options import checked_zone
from socialink.data.reading.source import Source
from socialink.data.reading.values import clean_id, clean_place
from socialink.errors import InputError
from socialink.parameters import Settings
from socialink.progress import SILENT, Progress


class WasErased(InputError):
    """The student who was asked for has been erased."""


@dataclass(frozen=True, eq=False)
class Project:
    """Start from `Project()`, or `Project(coded=False)` if the ids are anonymous, and use `adding`."""

    sources: tuple[Source, ...] = ()
    settings: Settings = field(default_factory=Settings)
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    simulated: bool = False
    coded: bool = True
    # The fingerprint of the secret, once one has been used.
    secret: str = ""
    timezone: str = ""
    excluded_days: tuple[date, ...] = ()
    erased: Erased = field(default_factory=lambda: Erased(secrets.token_hex(16)))
    _assembled: list[Assembly] = field(default_factory=list, init=False, repr=False)

    @classmethod
    def of(cls, data: Dataset, settings: Settings | None = None) -> Self:
        """A project that holds tables made in memory, with their ids as they are."""
        sources = tuple(
            Source(kind, table.frame, clock="offset" if "local" in table else "wall", rows_read=len(table))
            for kind, table in data.tables().items()
        )
        project = cls(sources, settings or Settings(), data.attachments, data.simulated, coded=False)
        project._assembled.append(Assembly(data, sources))
        return project

    def assembly(self, progress: Progress = SILENT) -> Assembly:
        """The joined data, with what went into it."""
        if not self._assembled:
            joined = assemble(self.sources, self.timezone, self.excluded_days, progress)
            data = replace(joined.data, attachments=self.attachments, simulated=self.simulated)
            self._assembled.append(replace(joined, data=data))
        return self._assembled[0]

    def dataset(self, progress: Progress = SILENT) -> Dataset:
        return self.assembly(progress).data

    def attaching(self, name: str, content: bytes | None) -> Self:
        """With a file kept whole, such as a floor plan, or without it if `content` is None."""
        attachments = {key: value for key, value in self.attachments.items() if key != name}
        project = replace(
            self, attachments=attachments if content is None else {**attachments, name: content}
        )
        for joined in self._assembled:
            project._assembled.append(
                replace(joined, data=replace(joined.data, attachments=project.attachments))
            )
        return project

    def _private(
        self, sources: Sequence[Source], attachments: Mapping[str, bytes]
    ) -> tuple[list[Source], dict[str, bytes], str]:
        """New sources and attachments as this project stores them, and the fingerprint of the secret."""
        known = set().union(*map(all_ids, self.sources)) if self.coded else set()
        # A file made from an export already has the project's codes.
        ids = set().union(*map(all_ids, sources)) - known if self.coded else set()
        if not ids and not any(map(has_devices, sources)):
            return list(sources), dict(attachments), self.secret
        secret = Secret(self.secret)
        sources = [with_device_codes(source, secret) for source in sources]
        if not self.coded:
            return sources, dict(attachments), secret.fingerprint
        codes = {name: secret.code(name) for name in ids}
        if len(set(codes.values())) < len(codes):
            raise InputError("By rare chance two ids get the same code. Use a new secret for this project.")
        hide = hider(codes, known, secret)
        hide_more = wary(hide, secret)
        sources = [
            replace(
                with_plain_names(with_plain_cells(with_codes(source, codes), hide), hide_more),
                digest=source.digest and secret.code(source.digest),
            )
            for source in sources
        ]
        pictures = {without_ids(name, hide_more): content for name, content in attachments.items()}
        return sources, pictures, secret.fingerprint

    def adding(
        self,
        sources: Sequence[Source],
        timezone: str = "",
        attachments: Mapping[str, bytes] | None = None,
        progress: Progress = SILENT,
    ) -> Self:
        """With more sources, coded and without erased students. An earlier import of the same files goes."""
        progress.report("Replacing ids with codes")
        sources, attachments, fingerprint = self._private(sources, attachments or {})
        progress.check()
        renamed = {old: new for source in self.sources for old, new in source.rename.items()}
        sources = [
            replace(source, rename={**renamed, **source.rename}, excluded_places=self.excluded_places)
            if "place" in source.frame
            else source
            for source in sources
        ]
        again = {source.digest for source in sources} - {""}
        earlier = [source for source in self.sources if source.digest not in again]
        kept, erased = purge([*earlier, *sources], self.erased)
        # The first import that needs a zone fixes it, so that results are the same on any computer.
        needs_zone = not self.timezone and any(source.clock in ("utc", "offset") for source in kept)
        return replace(
            self,
            sources=tuple(kept),
            secret=fingerprint,
            erased=erased,
            timezone=checked_zone(timezone) if timezone or needs_zone else self.timezone,
            attachments={**self.attachments, **attachments},
        )

    def without_source(self, position: int) -> Self:
        if not 0 <= position < len(self.sources):
            raise InputError(f"There is no source {position + 1}: the project has {len(self.sources)}.")
        return replace(self, sources=self.sources[:position] + self.sources[position + 1 :])

    def place_names(self) -> dict[str, str]:
        """Each place as it was imported, and the name that it has now."""
        renamed = {
            clean_place(old).casefold(): new for source in self.sources for old, new in source.rename.items()
        }
        names = {
            name.casefold(): name
            for source in self.sources
            for name in sorted(ids_in(source.frame, ["place"]))
        }
        return {name: renamed.get(key) or name for key, name in sorted(names.items())}

    def _imported_names(self, names: Collection[str]) -> set[str]:
        """The places that have these names, in the files or now."""
        present, found = self.place_names(), set()
        for name in names:
            key = clean_place(name).casefold()
            if not (
                places := {old for old, new in present.items() if key in (old.casefold(), new.casefold())}
            ):
                raise InputError(f"The project has no place {name!r}.")
            found |= places
        return found

    @property
    def excluded_places(self) -> tuple[str, ...]:
        return excluded_places(self.sources)

    def with_excluded_places(self, imported_names: Collection[str]) -> Self:
        """With the rows at just these places unused, in later imports too."""
        names = tuple(sorted(imported_names))
        return replace(
            self,
            sources=tuple(
                replace(source, excluded_places=names) if "place" in source.frame else source
                for source in self.sources
            ),
        )

    def excluding_places(self, names: Collection[str], again: Collection[str] = ()) -> Self:
        """With more places left out and others used `again`, by their imported or their present name."""
        wanted = {name.casefold() for name in self._imported_names(again)}
        excluded = {*self.excluded_places, *self._imported_names(names)}
        return self.with_excluded_places([name for name in excluded if name.casefold() not in wanted])

    def renaming(self, names: Mapping[str, str]) -> Self:
        """With places renamed, by their imported or their present name. Places given one name are merged."""
        present = self.place_names()
        wanted = {clean_place(old).casefold(): new for old, new in names.items()}
        known = {name.casefold() for pair in present.items() for name in pair}
        if unknown := [old for old in names if clean_place(old).casefold() not in known]:
            raise InputError(f"The project has no place {unknown[0]!r}.")
        renamed = {
            old: wanted.get(old.casefold(), wanted.get(new.casefold(), new)) for old, new in present.items()
        }
        rename = {old: new for old, new in renamed.items() if new != old}
        return replace(
            self,
            sources=tuple(
                replace(source, rename=rename if "place" in source.frame else {}) for source in self.sources
            ),
        )

    def look_up(self, real_id: str) -> str:
        """The name that a student has in the project, from any of their real ids or from that name."""
        name = clean_id(real_id)
        identities = Identities(self.sources)
        known = set().union(*map(all_ids, self.sources))
        if self.coded and self.secret:
            look = as_it_looks(name)
            alike = [name.upper()] if name.upper() in known else [c for c in known if as_it_looks(c) == look]
            if len(alike) == 1:
                name = alike[0]
            else:
                name = name.upper() if self.erased.mark(name.upper()) else Secret(self.secret).code(name)
        if name not in known:
            if self.erased.mark(name):
                raise WasErased("That student was erased.")
            raise InputError("The project has no student with that id.")
        return identities.student_with(name)

    def erasing(self, real_id: str) -> Self:
        """Without a student's rows, ids, devices and place in any view, now and at later imports."""
        student = self.look_up(real_id)
        erased = self.erased.adding(
            {student}, MAIN if student in Identities(self.sources).listed else UNLISTED
        )
        sources, erased = purge(self.sources, erased)
        return replace(
            self, sources=tuple(sources), erased=erased, settings=settings_without(self.settings, student)
        )
