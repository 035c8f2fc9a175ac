"""Every kind of file that can be read."""

import gzip
import io
import os
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd
from PySide6.QtGui import QImage, QImageReader

from socialink.data.export import write_table
from socialink.data.project.format import WrongPassphrase
from socialink.data.project.project import Project
from socialink.data.project.storage import open_project, save_project
from socialink.data.reading.files import read, read_plain_table
from socialink_gui.launch import application
from socialink_gui.self_check.checks import Check, CheckFailed, expect
from socialink_resources import resource

# The two workbooks among the resources hold the same rows.
_LOG = """student,time,place
A1,2025-03-03 12:00:00,Café
B2,2025-03-03 12:01:00,Café
A1,2025-03-04 09:30:00,Library
"""
_TRACK = (
    '<gpx version="1.1"><trk><trkseg><trkpt lat="52.1" lon="4.5"><time>2025-03-03T10:00:00Z</time></trkpt>'
    '<trkpt lat="52.2" lon="4.5"><time>2025-03-03T10:00:10Z</time></trkpt></trkseg></trk></gpx>'
)


def _table() -> pd.DataFrame:
    return pd.read_csv(io.StringIO(_LOG))


def _text(encoding: str, path: Path) -> None:
    path.write_bytes(_LOG.encode(encoding))


def _zoned(path: Path) -> None:
    times = pd.to_datetime(_table()["time"]).dt.tz_localize("Europe/Amsterdam")
    _table().assign(time=times).to_parquet(path)


def _copied(path: Path) -> None:
    shutil.copyfile(resource(f"self_check/{path.name}"), path)


_WRITERS: dict[str, Callable[[Path], object]] = {
    **{f"{encoding}.csv": partial(_text, encoding) for encoding in ("utf-8", "utf-16", "cp1252")},
    "log.csv.gz": lambda path: path.write_bytes(gzip.compress(_LOG.encode())),
    "log.xlsx": lambda path: write_table(_table(), path),
    "log.xls": _copied,
    "log.ods": _copied,
    "log.parquet": lambda path: _table().to_parquet(path),
    "zoned.parquet": _zoned,
}


def _log(name: str) -> None:
    _WRITERS[name](Path(name))
    log = read(name).checkins
    expect(log is not None and sorted(log.frame["place"]) == ["Café", "Café", "Library"], "The rows differ.")


def _chinese() -> None:
    Path("gbk.csv").write_bytes(_LOG.replace("Café", "第一食堂").replace("Library", "图书馆").encode("gbk"))
    expect("图书馆" in set(read_plain_table("gbk.csv")[0]["place"]), "The names differ.")


def _time_zones() -> None:
    Path("unix.csv").write_text("student,time,place\nA1,1741003200,Hall\nB2,1741003260,Hall\n")
    logs = [read("unix.csv", timezone=zone).checkins for zone in ("UTC", "Asia/Shanghai", "")]
    utc, china, _ = (log.frame["local"].iloc[0] for log in logs if log is not None)
    expect(china - utc == 8 * 3600, "The clocks differ by the wrong amount.")


def _track() -> None:
    Path("A1.gpx").write_text(_TRACK)
    expect(read_plain_table("A1.gpx")[0]["latitude"].tolist() == [52.1, 52.2], "The points differ.")


def _encrypted() -> None:
    _text("utf-8", Path("plain.csv"))
    passphrase, path = os.urandom(8).hex(), Path("encrypted.socialink")
    save_project(Project.of(read("plain.csv")), path, passphrase)
    expect(list(open_project(path, passphrase).dataset().people()) == ["A1", "B2"], "The students differ.")
    try:
        open_project(path, "wrong")
    except WrongPassphrase:
        return
    raise CheckFailed("A wrong passphrase opened the project.")


def _pictures() -> None:
    application(on_screen=False)
    plan = QImageReader(str(resource("floor-plan.svg"))).read()
    expect(not plan.isNull(), "SVG pictures cannot be read.")
    for name in ("plan.png", "plan.jpg"):
        expect(plan.save(name) and QImage(name).size() == plan.size(), f"{name} cannot be read.")


def checks() -> Iterator[Check]:
    for name in _WRITERS:
        yield f"read {name}", partial(_log, name)
    yield "read GBK text", _chinese
    yield "read GPX", _track
    yield "read times in another zone", _time_zones
    yield "read an encrypted project", _encrypted
    yield "read floor plans", _pictures
