"""Turning rows into the tables whose rows have a time."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from socialink.data.reading.fixes import jumps
from socialink.data.reading.non_visits import PLACEHOLDER, SHARED_CARD
from socialink.data.reading.options import FILE_NAME
from socialink.data.reading.repeats import repeated_rows
from socialink.data.reading.rows import Rows
from socialink.data.reading.source import Source
from socialink.data.reading.times import Times, lost_times, parse_times
from socialink.data.reading.values import (
    WIFI_SCAN,
    clean_device,
    clean_id,
    clean_place,
    from_names,
    is_address,
    parse_durations,
    relabelled,
    same_spellings,
)
from socialink.data.tables import labels
from socialink.errors import InputError
from socialink.progress import Progress

Columns = dict[str, Any]
_NOBODY = re.compile(r"(?i)(anonymous(@.*)?|unknown|n/a|null|\\N|-+|host/.*)")
# The schoolyard study names each break's files alike.
_STUDY_FILE = re.compile(
    r"(?i)(.+)_mirrored_edge_list|interactions_(.+)|(.+)_all_gps_combined(?:_normali[sz]ed)?"
)


def _place(rows: Rows) -> pd.Categorical:
    place = rows.labels("place", clean_place)
    rows.skip(place.codes < 0, "No place")
    return place


def _without_shared_cards(rows: Rows, ids: pd.Categorical) -> pd.Categorical:
    if not (shared := set(filter(PLACEHOLDER.fullmatch, ids.categories.tolist()))):
        return ids
    rows.skip(ids.isin(shared), SHARED_CARD, fault=False)
    return ids.remove_categories(sorted(shared))


def _checkins(rows: Rows, start: Times) -> Columns:
    columns: Columns = {"student": _without_shared_cards(rows, rows.ids("student")), "place": _place(rows)}
    if "activity" in rows:
        columns["activity"] = rows.labels("activity")
    if "amount" in rows:
        columns["amount"] = rows.numbers("amount")
    timed = start.timed
    if start.clock != "relative" and not rows.options.keep_midnight:
        kept = rows.kept() & timed
        if (lost := lost_times(start.written if kept.all() else start.written[kept])).any():
            timed = timed.copy()
            timed[kept] = ~lost
    return columns if (timed | ~rows.kept()).all() else {**columns, "timed": timed}


def _is_nobody(login: str) -> bool:
    # Some networks log a device in under its own address.
    return bool(
        _NOBODY.fullmatch(login) or PLACEHOLDER.fullmatch(login.partition("@")[0]) or is_address(login)
    )


def _logins(rows: Rows, device: pd.Categorical | None) -> pd.Categorical:
    """One spelling for each login, whatever its case or realm. A device's only login fills its gaps."""
    ids = rows.ids("student", required=False)
    student = pd.Series(_without_shared_cards(rows, ids) if device is None else ids)
    if re.search("(?i)user|login", rows.name(rows.origin("student"))):
        names = {name.casefold() for name in student.cat.categories.tolist()}

        def bare(name: str) -> str:
            plain = name.partition("@")[0].rpartition("\\")[2]
            return plain if plain.casefold() in names else name

        student = pd.Series(relabelled(student, bare))
        spelling = same_spellings([student])
        student = pd.Series(relabelled(student, lambda name: spelling.get(name, name)))
    logins = relabelled(student, lambda name: "" if _is_nobody(name) else name)
    if device is None or not (unnamed := logins.codes < 0).any():
        return logins
    seen = (
        pd.Series(logins.codes[~unnamed])
        .groupby(device.codes[~unnamed])
        .agg(["min", "max"])
        .drop(-1, errors="ignore")
    )
    owners = np.full(len(device.categories) + 1, -1, logins.codes.dtype)
    owners[seen.index] = seen["min"].where(seen["min"] == seen["max"], -1)
    return pd.Categorical.from_codes(
        np.where(unnamed, owners[device.codes], logins.codes), dtype=logins.dtype
    )


def _wifi(rows: Rows, start: Times) -> Columns:
    place = _place(rows)
    rows.skip_names(place, lambda name: name.startswith("near["), "Near a building, not in one", fault=False)
    columns: Columns = {
        "place": relabelled(
            pd.Series(place), lambda name: (WIFI_SCAN.fullmatch(name) or [name] * 3)[2].strip()
        )
    }
    rows.skip(columns["place"].codes < 0, "No place")
    if "device" in rows:
        columns["device"] = rows.labels("device", clean_device)
    if "student" in rows:
        columns["student"] = _logins(rows, columns.get("device"))
    nobody = np.logical_and.reduce(
        [columns[role].codes < 0 for role in ("student", "device") if role in rows]
    )
    rows.skip(nobody, "No student and no device")
    return columns


def pair(rows: Rows, first: pd.Categorical, second: pd.Categorical) -> Columns:
    same = np.append(first.categories.get_indexer(second.categories), -1)[second.codes] == first.codes
    rows.skip(same, "The same student twice", fault=False)
    return {"student_a": first, "student_b": second}


def _contacts(rows: Rows, start: Times) -> Columns:
    return pair(rows, rows.ids("student_a"), rows.ids("student_b"))


def _positions(rows: Rows, start: Times) -> Columns:
    student = rows.ids("student")
    axes = ("x", "y") if "x" in rows and "y" in rows else ("latitude", "longitude")
    if not all(axis in rows for axis in axes):
        raise InputError(
            f"{rows.sheets[0].name}: positions need both x and y, or both latitude and longitude."
        )
    first, second = (rows.numbers(axis, "The position cannot be read") for axis in axes)
    rows.skip(np.isnan(first) | np.isnan(second), "No fix", fault=False)
    if axes[0] == "latitude":
        rows.skip((first == 0) & (second == 0), "No fix", fault=False)
        rows.skip((np.abs(first) > 90) | (np.abs(second) > 180), "Not a latitude and longitude")
        false = rows.kept()
        false[rows.kept()] = jumps(
            *(column[false] for column in (student.codes, start.written, first, second))
        )
        rows.skip(false, "No fix: an impossible jump", fault=False)
    return {"student": student, axes[0]: first, axes[1]: second}


def _sightings(rows: Rows, start: Times) -> Columns:
    return {"student": rows.ids("student")}


_BUILDERS: dict[str, Callable[[Rows, Times], Columns]] = {
    "checkins": _checkins,
    "wifi": _wifi,
    "contacts": _contacts,
    "positions": _positions,
    "sightings": _sightings,
}


def _duration(rows: Rows, start: Times, end: Times | None) -> np.ndarray:
    seconds = np.full(len(start.written), np.nan)
    if end:
        seconds = end.instants() - start.instants()
        # Wi-Fi cleaning removes and counts the records that end before they start.
        seconds[~end.timed | ((seconds < 0) & (rows.layout.kind != "wifi"))] = np.nan
    if "duration" in rows:
        text = rows.text(rows.origin("duration"))
        header = rows.name(rows.origin("duration"))
        # A length beside an end time is not used, so nothing needs to be asked about it.
        needed = np.zeros(len(text.values), bool)
        needed[text.codes[np.isnan(seconds)]] = True
        values = pc.if_else(needed, text.values, "")
        stated = parse_durations(values, header, rows.parse_numbers(header, values))
        # A session that is still open has no end, and a length of 0.
        stated[(stated == 0) & (end is not None)] = np.nan
        seconds = np.where(np.isnan(seconds), stated[text.codes], seconds)
    return seconds


def _recording(rows: Rows, recordings: list[str], relative: bool) -> pd.Categorical:
    """Each row's break: from a column, the study's file names, its folder, or a file with its own clock."""
    if "recording" in rows:
        return rows.labels("recording")
    names = []
    for sheet, folder in zip(rows.sheets, recordings, strict=True):
        study = _STUDY_FILE.fullmatch(sheet.stem)
        own_clock = relative and rows.layout.kind == "contacts"
        named = (
            study[study.lastindex or 0]
            if study
            else sheet.tab or sheet.stem
            if own_clock and len(rows.sheets) > len(set(recordings))
            else ""
        )
        names.append(" ".join(filter(None, [folder, named])))
    if rows.layout.roles.get("student") == [FILE_NAME] and len(set(names)) == len(names):
        # A folder for each child names the child, not a break.
        names = [""] * len(names)
    return from_names(rows.scan.file, names)


def _only(frame: pd.DataFrame, keep: np.ndarray, progress: Progress) -> pd.DataFrame:
    """These rows, without the places that only other rows had. Each core takes a column.

    Ids stay known, so that they are still hidden where other text holds them.
    """

    def kept(name: str) -> pd.Series:
        column = pd.Series(frame[name].array[keep], copy=False)
        return labels(column) if name in ("place", "activity") else column

    if keep.all():
        return frame
    columns = progress.map("Leaving out rows", kept, frame.columns)
    return pd.DataFrame(dict(zip(frame.columns, columns, strict=True)), copy=False)


def read_log(rows: Rows, folders: list[str]) -> Source:
    """`folders` has, for each sheet, the sub-folder that sets it apart from the other files."""
    kind = rows.layout.kind
    sensor = kind in ("contacts", "positions", "sightings")
    terms = rows.labels("term", clean_id) if "term" in rows else None
    options = replace(rows.options, time_format=rows.options.time_format or rows.layout.time_format)
    start, end = parse_times(rows, options, sensor, terms)
    rows.skip(np.isnan(start.written), "The time cannot be read")
    if kind != "checkins":
        rows.skip(~start.timed, "A date with no time of day")
    columns = {**_BUILDERS[kind](rows, start), "time": start.instants()}
    if start.clock == "offset":
        columns["local"] = start.written
    if terms is not None:
        columns["term"] = terms
    if end or "duration" in rows:
        columns["duration"] = _duration(rows, start, end)
    if sensor and len((recording := _recording(rows, folders, start.clock == "relative")).categories):
        columns["recording"] = recording
    skipped, clock = rows.skipped(), start.clock
    del start, end
    kept = rows.kept()
    for name in () if sensor else {"time", "local"} & set(columns):
        # A skipped row may have no time.
        with np.errstate(invalid="ignore"):
            columns[name] = columns[name].astype(np.int64)
    frame = pd.DataFrame(columns, copy=False)
    del columns
    rows.progress.report("Looking for repeated rows")
    repeated = repeated_rows(frame, rows.scan.file, rows.others, kept)
    return Source(
        kind,
        _only(frame, kept & ~repeated, rows.progress),
        clock=clock,
        rows_merged=int(np.count_nonzero(repeated)),
        skipped=skipped,
    )
