"""A simulated Wi-Fi log as the files that a school would export."""

from pathlib import Path

import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.export import write_table


def wifi_tables(data: Dataset) -> dict[str, pd.DataFrame]:
    """The tables of a simulated log, by file name. The log names devices, and not their owners."""
    assert data.wifi is not None and data.students is not None
    assert data.survey is not None and data.places is not None
    rows = data.wifi.frame
    log = {
        "device": rows["device"],
        "access_point": rows["place"],
        "start": rows["local"].astype("datetime64[s]"),
        "end": (rows["local"] + rows["duration"].astype("int64")).astype("datetime64[s]"),
    }
    return {
        "wifi.csv": pd.DataFrame(log),
        "devices.csv": rows[["student", "device"]]
        .drop_duplicates()
        .dropna()
        .sort_values(["student", "device"]),
        "students.csv": data.students.frame,
        "survey.csv": data.survey.frame,
        "places.csv": data.places.frame.rename(columns={"place": "access_point"}),
    }


def write_wifi(data: Dataset, folder: Path) -> None:
    """Write the files of `wifi_tables` into an existing folder."""
    for name, table in wifi_tables(data).items():
        write_table(table, folder / name)
