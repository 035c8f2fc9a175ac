"""The sample schoolyard as the files that a study would have."""

from pathlib import Path

import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.export import replacing, write_table

_HEADERS = {
    "contacts": {"student_a": "tagX", "student_b": "tagY", "time": "StartTime", "duration": "Weight"},
    "positions": {"student": "Code", "time": "time", "x": "X", "y": "Y"},
    "sightings": {"student": "tag", "time": "time"},
}


def write_schoolyard(data: Dataset, folder: Path) -> None:
    """Write contacts.csv, positions.csv, sightings.csv, students.csv and the floor plan into a folder."""
    for kind, headers in _HEADERS.items():
        rows = getattr(data, kind).frame
        table = rows.assign(time=pd.to_datetime(rows["local"], unit="s"))[[*headers, "recording"]]
        write_table(table.rename(columns=headers), folder / f"{kind}.csv")
    assert data.students is not None
    write_table(data.students.frame, folder / "students.csv")
    for name, content in data.attachments.items():
        with replacing(folder / name) as partial:
            partial.write_bytes(content)
