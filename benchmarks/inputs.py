"""Simulated input files, written once and kept in `benchmarks/.data`."""

from dataclasses import dataclass
from pathlib import Path

import duckdb

from benchmarks.harness import cached_file
from socialink.data.campus.files import campus_tables
from socialink.data.campus.simulator import simulate_campus

PAPER_SCALE = {"students": 9353, "days": 145, "places": 49}


@dataclass(frozen=True)
class CampusFiles:
    checkins: Path
    students: Path
    survey: Path
    places: Path


def campus_files(students: int = 9353, days: int = 145, sites: int = 1, seed: int = 0) -> CampusFiles:
    """The CSV files of a simulated campus: by default 4 million rows, the size of the S-EBA paper's."""

    def write(folder: Path) -> None:
        folder.mkdir()
        campus = simulate_campus(students, days, seed, sites=sites).dataset
        for name, table in campus_tables(campus).items():
            duckdb.from_df(table).write_csv(str(folder / name))

    folder = cached_file(f"campus-{students}x{days}x{sites}-{seed}", write)
    return CampusFiles(*(folder / f"{name}.csv" for name in ("checkins", "students", "survey", "places")))
