"""Small files that would unpack past a limit are refused, within a cap on memory and processor time."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from socialink.data.project.project import Project
from socialink.data.project.storage import save_project
from socialink.data.reading import limits
from socialink.data.reading.files import read, read_with_summary
from socialink.errors import InputError

HEADER = b"student,time,place\n"
ROW = b"A,2025-03-03 12:00,Hall\n"
CAPPED = """
import json, resource, sys
from socialink.data.project.storage import open_project
from socialink.data.reading.files import read
from socialink.errors import InputError
resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
messages = []
for path in sys.argv[1:]:
    try:
        (open_project if path.endswith(".socialink") else read)(path)
        messages.append("accepted")
    except InputError as error:
        messages.append(str(error))
print(json.dumps(messages))
"""


def repeated(first, piece, times):
    return gzip.compress(first) + gzip.compress(piece) * times


def with_member(archive, name, change):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as old, zipfile.ZipFile(result, "w") as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return result.getvalue()


def workbook(last_cell, text="x"):
    stored = io.BytesIO()
    with xlsxwriter.Workbook(stored, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["student", "class"])
        sheet.write_row("A2", ["a", "3B"])
        sheet.write(last_cell, text, book.add_format({"bold": True}))
    return stored.getvalue()


def repeating_sheet(rows, columns):
    stored = io.BytesIO()
    with zipfile.ZipFile(stored, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content><table:table table:name="s"><table:table-row '
            f'table:number-rows-repeated="{rows}"><table:table-cell office:value-type="float" '
            f'office:value="1" table:number-columns-repeated="{columns}"/></table:table-row></table:table>'
            "</office:document-content>",
        )
    return stored.getvalue()


def parquet(column, groups=1):
    table, stored = pa.table({"student": column}), io.BytesIO()
    with pq.ParquetWriter(
        stored, table.schema, compression="zstd", store_schema=False, write_statistics=False
    ) as writer:
        for _ in range(groups):
            writer.write_table(table)
    return stored.getvalue()


def oversized_files(project):
    long_text = parquet(pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 2_000_000]))
    many_rows = parquet(pa.nulls(1_000_000, pa.int8()), 61)
    far = workbook("XFD1048576")
    unstated = with_member(
        far, "xl/worksheets/sheet1.xml", lambda text: text.replace(b"A1:XFD1048576", b"A1")
    )
    serials = "".join(f"{number},5,Hall\n" for number in range(limits.STUDENTS + 1))
    return {
        "rows.csv.gz": (repeated(HEADER, ROW * 100_000, 2000), "60,000,000 rows"),
        "blank.csv.gz": (repeated(HEADER + ROW, b"\n" * 1_000_000, 5000), "60,000,000 rows"),
        "overlong.csv.gz": (
            repeated(HEADER + ROW * 300, (ROW[:-1] + b",and more cells than fit\n") * 10_000, 4000),
            "most rows cannot",
        ),
        "line.csv.gz": (repeated(b"", b"a" * 1_000_000, 5000), "longer than 1 MB"),
        "columns.csv": (b"a," * 6000 + b"\n" + b"1," * 6000, "5,000 columns"),
        "students.csv": (HEADER + serials.encode(), "1,000,000 students"),
        "far.xlsx": (far, "30,000,000 cells"),
        "unstated.xlsx": (unstated, "30,000,000 cells"),
        "repeats.ods": (repeating_sheet(1_000_000, 90), "30,000,000 cells"),
        "rows.parquet": (many_rows, "60,000,000 rows"),
        "text.parquet": (long_text, "unpacks to more"),
        "rows.socialink": (
            with_member(project, "sources/1/frame.parquet", lambda _: many_rows),
            "60,000,000 rows",
        ),
        "text.socialink": (with_member(project, "sources/1/frame.parquet", lambda _: long_text), "6,144 MB"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_oversized_files_are_refused_under_a_cap(write, tmp_path):
    save_project(Project().adding(read_with_summary(write(HEADER + ROW)).sources), tmp_path / "whole")
    files = oversized_files((tmp_path / "whole").read_bytes())
    paths = [write(content, name) for name, (content, _) in files.items()]
    messages = json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, *paths]))
    assert [
        message for message, (_, cause) in zip(messages, files.values(), strict=True) if cause not in message
    ] == []


def test_limits_hold_for_all_files_together(write, monkeypatch):
    files = (
        write(HEADER + ROW + ROW.replace(b"A", b"B")),
        write(b"card,when,door\n" + ROW.replace(b"A", b"C"), "gate.csv"),
    )
    for limit in "STUDENTS", "ROWS":
        monkeypatch.setattr(limits, limit, 2)
        with pytest.raises(InputError, match=f"together: more than the limit of 2 {limit.lower()}"):
            read(*files)


def test_a_project_too_large_to_open_is_not_saved(write, tmp_path, monkeypatch):
    project = Project().adding(read_with_summary(write(HEADER + ROW)).sources)
    monkeypatch.setattr(limits, "PROJECT_BYTES", 10)
    with pytest.raises(InputError, match="unpacks to more"):
        save_project(project, tmp_path / "p.socialink")


def test_a_far_cell_that_is_only_formatted_is_no_obstacle(write):
    assert len(read(write(workbook("XFD1048576", ""))).students) == 1
