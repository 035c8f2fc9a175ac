"""Simulated input files, written once and kept in `benchmarks/.data`."""

from dataclasses import dataclass, replace
from pathlib import Path

import duckdb
import numpy as np

from benchmarks.harness import cached_file
from socialink.data.campus.files import campus_tables
from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset
from socialink.data.tables import CheckIns, Places


@dataclass(frozen=True)
class CampusFiles:
    checkins: Path
    students: Path
    survey: Path
    places: Path


def _with_places(campus: Dataset, count: int) -> Dataset:
    """The same log at one place, or with each place split so that there are `count` in all.

    Everyone at a place in the same ten minutes gets the same part of it, so friends still meet.
    """
    rows, places = campus.checkins.frame, campus.places.frame
    if count == 1:
        kept = places[places["type"] == "canteen"][:1]
        rows = rows.assign(place=kept["place"].iloc[0])
    else:
        parts = -(-count // len(places))
        part = np.random.default_rng(0).integers(parts, size=1 << 20)[rows["time"] // 600 % (1 << 20)]
        rows = rows.assign(place=rows["place"].astype(str) + " " + part.astype(str))
        kept = places.loc[places.index.repeat(parts)].reset_index(drop=True)
        kept["place"] = kept["place"].astype(str) + " " + (kept.index % parts).astype(str)
    return replace(campus, checkins=CheckIns(rows), places=Places(kept))


def campus_files(
    students: int = 9353, days: int = 145, sites: int = 1, seed: int = 0, resolution: int = 1, places: int = 0
) -> CampusFiles:
    """The CSV files of a simulated campus: by default 4 million rows, the size of the S-EBA paper's.

    `students` is for each site, and `resolution` is the clock's step in seconds.
    """

    def write(folder: Path) -> None:
        folder.mkdir()
        campus = simulate_campus(students, days, seed, sites=sites, resolution=resolution).dataset
        for name, table in campus_tables(_with_places(campus, places) if places else campus).items():
            duckdb.from_df(table).write_csv(str(folder / name))

    shape = f"-{resolution}s" * (resolution > 1) + f"-{places}places" * (places > 0)
    folder = cached_file(f"campus-{students}x{days}x{sites}-{seed}{shape}", write)
    return CampusFiles(*(folder / f"{name}.csv" for name in ("checkins", "students", "survey", "places")))
