"""The project file: a zip of Parquet tables and a JSON manifest, encrypted whole if it has a passphrase."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from socialink import __version__
from socialink.data.export import replacing
from socialink.data.project.erasing import Erased
from socialink.data.project.format import ENCRYPTED, MANIFEST, VERSION, WrongPassphrase, is_encrypted
from socialink.data.project.project import Project
from socialink.data.reading import limits
from socialink.data.reading.formats import reading
from socialink.data.reading.parquet import open_coded, page_bytes, text_bytes
from socialink.data.reading.source import Source
from socialink.data.reading.vocabulary import KINDS
from socialink.errors import InputError
from socialink.parameters import Settings
from socialink.progress import SILENT, Progress

_TABLES = ("frame", "aliases", "skipped")
# The rest of a source as the manifest has it, and how each value is read. Changing these changes the format.
_DETAILS: dict[str, Callable[[Any], Any]] = {
    "kind": str,
    "files": lambda names: tuple(map(str, names)),
    "named_by_person": bool,
    "digest": str,
    "clock": str,
    "rows_read": int,
    "rows_merged": int,
    "notes": lambda notes: tuple(map(str, notes)),
    "rename": lambda names: {old: str(new) for old, new in names.items()},
}
_CLOCKS = ("wall", "offset", "utc", "relative")
# Seconds either side of 1970. No reader gives a time beyond this.
_TIME_SPAN = 1 << 33
_ROWS_A_GROUP = 1 << 21
_CELL_BYTES = 8
_MANIFEST_BYTES = 64 << 20


def _parquet(frame: pd.DataFrame, progress: Progress) -> pa.Buffer:
    table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1).replace_schema_metadata()
    steady = [
        field.name
        for field in table.schema
        if field.name in ("time", "local", "line") and pa.types.is_integer(field.type)
    ]
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        write_statistics=False,
        use_dictionary=[name for name in table.column_names if name not in steady],
        column_encoding=dict.fromkeys(steady, "DELTA_BINARY_PACKED"),
    ) as writer:
        for start in range(0, len(table), _ROWS_A_GROUP):
            progress.report("Saving", start / len(table))
            writer.write_table(table.slice(start, _ROWS_A_GROUP), _ROWS_A_GROUP)
    return sink.getvalue()


def _manifest(project: Project) -> dict[str, Any]:
    return {
        "format": VERSION,
        "saved_by": __version__,
        "coded": project.coded,
        "secret": project.secret,
        "simulated": project.simulated,
        "timezone": project.timezone,
        "excluded_days": [day.isoformat() for day in project.excluded_days],
        "erased": {"salt": project.erased.salt, "marks": dict(sorted(project.erased.marks.items()))},
        "settings": project.settings.values,
        "attachments": list(project.attachments),
        "sources": [
            {
                **{name: getattr(source, name) for name in _DETAILS},
                # Optional, so that a project with none is the same file as ever.
                **({"excluded_places": source.excluded_places} if source.excluded_places else {}),
                "tables": [name for name in _TABLES if getattr(source, name) is not None],
            }
            for source in project.sources
        ],
    }


def save_project(
    project: Project, path: str | Path, passphrase: str = "", progress: Progress = SILENT
) -> None:
    """Write an owner-only file that takes the place of `path` only once it is whole."""
    # A project that could not be opened again must not take the place of one that can.
    tables = [getattr(source, name) for source in project.sources for name in _TABLES]
    size = sum(frame.size * _CELL_BYTES for frame in tables if frame is not None)
    limits.check_bytes(
        size + sum(map(len, project.attachments.values())), limits.PROJECT_BYTES, "This project"
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(
            MANIFEST, json.dumps(_manifest(project), indent=1, default=lambda value: value.item())
        )
        for number, source in enumerate(project.sources, 1):
            for name in _TABLES:
                if (frame := getattr(source, name)) is not None:
                    archive.writestr(
                        f"sources/{number}/{name}.parquet", memoryview(_parquet(frame, progress)).cast("B")
                    )
        for number, content in enumerate(project.attachments.values(), 1):
            archive.writestr(f"attachments/{number}", content)
    pieces: list[Any] = [packed.getbuffer()]
    if passphrase:
        from socialink.data.project.encryption import encrypted

        pieces = encrypted(pieces[0], passphrase)
    with replacing(path) as partial, partial.open("wb") as file:
        file.writelines(pieces)
        progress.check()


class _Archive:
    """Reads members, and keeps count of what they unpack to."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name, self._unpacked = archive, name, 0
        limits.check_bytes(sum(member.file_size for member in archive.infolist()), limits.PROJECT_BYTES, name)
        limits.check_bytes(archive.getinfo(MANIFEST).file_size, _MANIFEST_BYTES, name)

    def _count(self, size: int) -> None:
        self._unpacked += size
        limits.check_bytes(self._unpacked, limits.PROJECT_BYTES, self._name)

    def table(self, member: str) -> pd.DataFrame:
        stored = pa.BufferReader(self._archive.read(member))
        file = pq.ParquetFile(stored)
        rows = sum(file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))
        limits.check_rows(rows, self._name)
        if any(pa.types.is_nested(column.type) for column in file.schema_arrow):
            raise ValueError
        self._count(max(sum(page_bytes(file)), rows * file.metadata.num_columns * _CELL_BYTES))
        if plain := [column.name for column in file.schema_arrow if _is_plain_text(column.type)]:
            columns = open_coded(stored).read(plain).columns
            self._count(sum(text_bytes(chunk) for column in columns for chunk in column.chunks))
        return file.read().to_pandas(split_blocks=True, self_destruct=True)


def _is_plain_text(kind: pa.DataType) -> bool:
    return not pa.types.is_dictionary(kind) and not pa.types.is_primitive(kind) and not pa.types.is_null(kind)


def _source(details: dict[str, Any], folder: str, members: _Archive) -> Source:
    values = {name: read(details[name]) for name, read in _DETAILS.items()}
    values["excluded_places"] = tuple(map(str, details.get("excluded_places", ())))
    source = Source(
        **values, **{name: members.table(f"{folder}/{name}.parquet") for name in details["tables"]}
    )
    times = [
        source.frame[name] for name in ("time", "local") if KINDS[source.kind].is_log and name in source.frame
    ]
    if (
        source.clock not in _CLOCKS
        or list(source.skipped) != ["file", "line", "reason"]
        or not source.skipped["file"].between(0, len(source.files) - 1).all()
        or any(time.min() < -_TIME_SPAN or time.max() > _TIME_SPAN for time in times)
    ):
        raise ValueError
    return source


def _project(archive: zipfile.ZipFile, name: str, progress: Progress) -> Project:
    members = _Archive(archive, name)
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] > VERSION:
        raise InputError(
            f"{name} was saved by a newer Socialink, in format {manifest['format']}. Update Socialink to "
            f"open it."
        )
    sources = []
    for number, details in enumerate(manifest["sources"], 1):
        progress.report("Opening the project", (number - 1) / len(manifest["sources"]))
        sources.append(_source(details, f"sources/{number}", members))
    return Project(
        tuple(sources),
        Settings({key: dict(values) for key, values in manifest["settings"].items()}),
        {
            str(key): archive.read(f"attachments/{number}")
            for number, key in enumerate(manifest["attachments"], 1)
        },
        simulated=bool(manifest["simulated"]),
        coded=bool(manifest["coded"]),
        secret=str(manifest["secret"]),
        timezone=str(manifest["timezone"]),
        excluded_days=tuple(map(date.fromisoformat, manifest["excluded_days"])),
        erased=Erased(str(manifest["erased"]["salt"]), dict(manifest["erased"]["marks"])),
    )


def open_project(path: str | Path, passphrase: str = "", progress: Progress = SILENT) -> Project:
    """Read a project file. Raises `WrongPassphrase` if it needs a passphrase and this is not it."""
    path = Path(path)
    with reading(path):
        limits.check_bytes(path.stat().st_size, limits.PROJECT_BYTES, path.name)
        stored = path.read_bytes()
    if is_encrypted(path):
        from socialink.data.project.encryption import decrypted

        if len(stored) > len(ENCRYPTED) and not stored.startswith(ENCRYPTED):
            raise InputError(f"{path.name} is damaged, or was encrypted by a newer Socialink.")
        if not passphrase:
            raise WrongPassphrase(f"{path.name} needs a passphrase.")
        progress.report("Unlocking the project")
        stored = decrypted(stored, passphrase, path.name)
    try:
        with zipfile.ZipFile(io.BytesIO(stored)) as archive:
            project = _project(archive, path.name, progress)
        project.assembly(progress)
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        pa.ArrowException,
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        OverflowError,
    ) as error:
        raise InputError(f"{path.name} is damaged, or is not a Socialink project.") from error
    return project
