"""Whatever is done to a file, reading it gives a result or one clear line."""

import gzip
import io
import json
import zipfile
from functools import cache

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from socialink.data.project.format import MANIFEST
from socialink.data.project.project import Project
from socialink.data.project.storage import open_project, save_project
from socialink.data.reading.files import read_with_summary
from socialink.data.reading.summary import full_summary, skipped_rows
from socialink.errors import InputError
from tests.project.test_format import KEPT
from tests.reading.test_layouts import GPX, LAYOUTS
from tests.reading.test_limits import with_member
from tests.reading.test_saved_forms import CLEAN, HEADER, ROWS

LISTS = [
    "student,card,class,mark / a,100001,3B,5 / b,100002,3B,6",
    "student_a,student_b,friend / a,b,1",
    "place,building,x / p,b,1",
    "term,student,rank / 1,a,3 / 2,a,1",
    "student,mac / a,aa:bb:cc:00:00:01",
]
TEXTS = [
    text.replace(" / ", "\n")
    for text in [CLEAN, *LISTS, *(content for content, _, _ in LAYOUTS.values())]
    if isinstance(text, str)
]
SPLINTERS = [
    *(bytes([byte]) for byte in b'",;\t \n\r\0:-.0/\xff'),
    b"",
    b"9" * 25,
    b"e999",
    b"nan",
    "²٣".encode(),
    b"\n\n,",
]
DAMAGE = st.lists(
    st.tuples(st.integers(0, 999), st.integers(0, 12), st.sampled_from(SPLINTERS)), min_size=1, max_size=4
)


def damaged(content, damage):
    for where, length, splinter in damage:
        at = where * len(content) // 1000
        content = content[:at] + splinter + content[at + length :]
    return content


def result_or_message(work):
    try:
        return work()
    except InputError as error:
        return str(error)


@cache
def packed_files():
    frame, workbook = pd.DataFrame(ROWS, columns=HEADER), io.BytesIO()
    frame.to_excel(workbook, index=False)
    return [
        workbook.getvalue(),
        frame.to_parquet(),
        gzip.compress(CLEAN.encode()),
        GPX.encode(),
        CLEAN.encode("utf-16"),
    ]


@settings(max_examples=150)
@given(st.sampled_from(TEXTS), st.integers(1, 3), DAMAGE)
def test_damaged_tables(tmp_path_factory, text, copies, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(damaged((text + ("\n" + text.splitlines()[-1]) * copies).encode(), damage))
    assert result_or_message(lambda: full_summary(read_with_summary(path)))


@settings(max_examples=50)
@given(st.integers(0, 4), DAMAGE)
def test_damaged_workbooks_and_tracks(tmp_path_factory, which, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.bin"
    path.write_bytes(damaged(packed_files()[which], damage))
    assert result_or_message(lambda: full_summary(read_with_summary(path)))


@given(DAMAGE)
def test_a_damaged_project_is_refused_or_whole(tmp_path_factory, damage):
    folder = tmp_path_factory.getbasetemp()
    if not (whole := folder / "whole.socialink").exists():
        (folder / "whole.csv").write_text(CLEAN, "utf-8")
        save_project(Project(coded=False).adding(read_with_summary(folder / "whole.csv").sources), whole)
    (folder / "damaged.socialink").write_bytes(damaged(whole.read_bytes(), damage))
    found = result_or_message(lambda: open_project(folder / "damaged.socialink").dataset().checkins.frame)
    assert (
        "damaged" in found
        if isinstance(found, str)
        else found.equals(open_project(whole).dataset().checkins.frame)
    )


@settings(max_examples=60)
@given(DAMAGE)
def test_damaged_tracks(tmp_path_factory, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.gpx"
    path.write_bytes(damaged(GPX.encode(), damage))
    assert result_or_message(lambda: full_summary(read_with_summary(path)))


@settings(max_examples=60)
@given(st.data(), DAMAGE)
def test_workbooks_damaged_before_they_were_packed(tmp_path_factory, data, damage):
    name = data.draw(st.sampled_from(zipfile.ZipFile(io.BytesIO(packed_files()[0])).namelist()))
    path = tmp_path_factory.getbasetemp() / "damaged.xlsx"
    path.write_bytes(with_member(packed_files()[0], name, lambda content: damaged(content, damage)))
    assert result_or_message(lambda: full_summary(read_with_summary(path)))


def with_one_value_changed(value, data):
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 5)):
        key = data.draw(
            st.sampled_from(
                list(value) + ["sources"] * 9 * ("sources" in value)
                if isinstance(value, dict)
                else range(len(value))
            )
        )
        value[key] = with_one_value_changed(value[key], data)
        return value
    return data.draw(st.sampled_from([None, -1, 1e99, "", "wifi", "utc", [], ["frame"], [[]], {}, {"a": []}]))


@settings(max_examples=60)
@given(st.data(), DAMAGE)
def test_projects_damaged_before_they_were_packed(tmp_path_factory, data, damage):
    """The zip's checksums cannot show this damage."""
    whole, path = (KEPT / "format-1.socialink").read_bytes(), tmp_path_factory.getbasetemp() / "odd.socialink"
    archive = zipfile.ZipFile(io.BytesIO(whole))
    other = st.sampled_from(archive.namelist())
    name, change = data.draw(
        st.sampled_from(
            [
                (MANIFEST, lambda text: json.dumps(with_one_value_changed(json.loads(text), data))),
                (data.draw(other), lambda content: damaged(content, damage)),
                (data.draw(other), lambda _: archive.read(data.draw(other))),
            ]
        )
    )
    path.write_bytes(with_member(whole, name, change))

    def use():
        project = open_project(path)
        return full_summary(project.assembly()), skipped_rows(project.assembly()), project.place_names()

    assert result_or_message(use)
