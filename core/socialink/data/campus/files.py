"""A simulated campus as the files that a school would export."""

from pathlib import Path

import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.export import write_table
from socialink.data.tables import CheckIns


def card_log(checkins: CheckIns) -> pd.DataFrame:
    """Check-ins in a card system's layout, where `*` stands for no amount."""
    rows = checkins.frame
    amount = rows["amount"].astype("category").cat.rename_categories("{:.1f}".format)
    return pd.DataFrame(
        {
            "Student ID": rows["student"],
            "Sign-in time": rows["local"].to_numpy().astype("datetime64[s]"),
            "Sign-in location": rows["place"],
            "Consumption amount": amount.cat.add_categories("*").fillna("*"),
            "Activity type": rows["activity"],
        }
    )


def campus_tables(campus: Dataset) -> dict[str, pd.DataFrame]:
    """The tables of a simulated campus, by file name."""
    assert campus.checkins is not None and campus.students is not None
    assert campus.survey is not None and campus.places is not None
    return {
        "checkins.csv": card_log(campus.checkins),
        "students.csv": campus.students.frame,
        "survey.csv": campus.survey.frame,
        "places.csv": campus.places.frame,
    }


def write_campus(campus: Dataset, folder: Path) -> None:
    """Write the files of `campus_tables` into an existing folder."""
    for name, table in campus_tables(campus).items():
        write_table(table, folder / name)
