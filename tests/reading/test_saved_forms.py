"""One table, saved in the ways that people and programs save it."""

import gzip
from datetime import datetime

import pandas as pd
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st

from socialink.data.reading import delimited
from socialink.data.reading.files import read, read_plain_table
from socialink.errors import Cancelled, InputError
from socialink.progress import Progress
from tests.reading.looking import rows, skipped

HEADER = ["student", "time", "place", "amount"]
ROWS = [
    ["007", datetime(2025, 3, 13, 12, 0, 5), "Café", 4.5],
    ["7", datetime(2025, 3, 13, 12, 1), "Library", 1200.25],
    ["NA", datetime(2025, 3, 14, 8, 30), "Café", 0.0],
]
LINES = [",".join(map(str, row)) for row in [HEADER, *ROWS]]
CLEAN = "\n".join(LINES) + "\n"
EXPECTED = [
    (student, pd.Timestamp(time).value // 10**9, place, amount) for student, time, place, amount in ROWS
]

FORMS = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "titles": "Card report\nPrinted 2025-03-15, by the office\n\n" + CLEAN,
    "padded titles": "Card report,,,\nPeriod,March,,\n,,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "separator at each end": CLEAN.replace("\n", ",\n"),
    "separator at data's ends": LINES[0] + "\n" + ",\n".join(LINES[1:]) + ",\n",
    "empty first column": "".join(f",{line}\n" for line in LINES),
    "spaces": CLEAN.replace(",", " , "),
    "quoted, with spaces": "".join('"' + line.replace(",", '", "') + '"\n' for line in LINES),
    "thousands and currency": CLEAN.replace("1200.25", '"€ 1,200.25"'),
    "zero padding": CLEAN.replace("Library", "Library\0\0\0"),
    "wide digits": CLEAN.replace("007", "００７").replace("4.5", "４.５"),
    "ids kept as text": CLEAN.replace("007", '="007"'),
    "pasted twice": CLEAN + CLEAN,
    "stray quote": CLEAN.replace("Library", '"Library'),
}


@pytest.mark.parametrize("form", FORMS)
def test_text_forms_equal_the_clean_file(load, form):
    content = FORMS[form] if isinstance(FORMS[form], bytes) else FORMS[form].encode()
    assert rows(load(content).data.checkins, *HEADER) == EXPECTED


@pytest.mark.parametrize("ending", ["xlsx", "ods", "xls", "parquet"])
def test_workbooks_and_parquet_equal_the_clean_file(tmp_path, ending):
    path, frame = tmp_path / f"log.{ending}", pd.DataFrame(ROWS, columns=HEADER)
    if ending == "xls":
        book, style = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm:ss")
        sheet = book.add_sheet("log")
        for row, cells in enumerate([HEADER, *ROWS]):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell, *[style] * isinstance(cell, datetime))
        book.save(path)
    elif ending == "parquet":
        frame.to_parquet(path)
    else:
        frame.to_excel(path, index=False, startrow=2, startcol=1)
    assert rows(read(path).checkins, *HEADER) == EXPECTED


def test_each_sheet_of_a_workbook_is_read(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Exported by the office": []}).to_excel(book, sheet_name="About", index=False)
        pd.DataFrame(ROWS[:2], columns=HEADER).to_excel(book, sheet_name="Thursday", index=False)
        pd.DataFrame(ROWS[2:], columns=HEADER).to_excel(book, sheet_name="Friday", index=False)
        pd.DataFrame({"student": [7], "class": ["3B"]}).to_excel(book, sheet_name="List", index=False)
    data = read(tmp_path / "book.xlsx")
    assert rows(data.checkins, *HEADER) == EXPECTED
    assert rows(data.students) == [("7", "3B")]
    assert len(read(tmp_path / "book.xlsx", sheet="Friday").checkins) == 1


@pytest.mark.parametrize(("place", "encoding"), [("图书馆", "gbk"), ("Gård", "cp1252"), ("Łąka", "utf-8")])
def test_the_encoding_is_found_however_late_it_shows(load, monkeypatch, place, encoding):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 1000)
    plain = "".join(f"{number},2025-03-13 12:00,Hall\n" for number in range(300))
    assembly = load(f"student,time,place\n{plain}A,2025-03-13 12:00,{place}\n".encode(encoding))
    assert set(assembly.data.checkins.names("place")) == {"Hall", place}


def test_another_encoding_can_be_named(load):
    assert (
        load(CLEAN.replace("Café", "Łąka").encode("cp1250"), encoding="cp1250").data.checkins.frame["place"][
            0
        ]
        == "Łąka"
    )


def test_bad_rows_are_listed_with_their_lines(load):
    assembly = load(
        f'Title / {LINES[0]} / {LINES[1]} /  / A,soon,Hall,1 / B,2025-03-13 12:00,"Two\nlines",1 / '
        f",2025-03-13 12:00,Hall,1 / "
        f"C,2025-03-13 12:00,Hall,1,5 / {LINES[2]} / {LINES[3]} / Total,,,1204.75"
    )
    assert len(assembly.data.checkins) == 4
    assert skipped(assembly) == [
        (5, "The time cannot be read"),
        (8, "No student"),
        (9, "More cells than the header"),
        (12, "A total or a footer"),
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from(["a", "b,c", 'd"e', "f\ng", "é", "Total gym"]), st.booleans()),
        min_size=1,
        max_size=30,
    ),
    st.integers(40, 200),
    st.sampled_from(["\n", "\r\n"]),
)
def test_chunks_agree_with_pandas_wherever_they_are_cut(tmp_path_factory, places, size, line_end):
    frame = pd.DataFrame(
        {
            "place": [place for place, _ in places],
            "student": [f"s{at}" for at in range(len(places))],
            "time": "2025-03-13 12:00",
        }
    )
    path = tmp_path_factory.mktemp("cut") / "log.csv"
    frame.to_csv(path, index=False, lineterminator=line_end)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "CHUNK_BYTES", size)
        found = rows(read(path).checkins, "place", "student")
    assert found == [(place.replace("\n", " "), student) for place, student, _ in pd.read_csv(path).values]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)) * 4, "not a table"),
        (b"%PDF-1.7 ...", "a document"),
        (b"PK\x03\x04 and then nothing", "damaged"),
        (gzip.compress(CLEAN.encode() * 50)[:-30], "cut short"),
        (LINES[0], "no rows"),
        ("student,place / A,Hall / A,Gym", "no column for time"),
        ("time,place / 2025-03-13 12:00,Hall", "no column for student"),
        ("student,time / A,2025-03-13 12:00", "no column for place"),
        (
            "student,time,place / A,x,Hall / B,y,Hall / C,2025-03-13 12:00,Hall",
            "Line 2: the time cannot be read",
        ),
        ("student,time,place / 2.01901E+11,2025-03-13 12:00,Hall", "rounded the id"),
        ("student,time,place / A,12:00,Hall", "no date"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)


def test_reading_can_be_cancelled(write):
    progress = Progress(lambda doing, _: doing == "Reading" and progress.cancel())
    with pytest.raises(Cancelled):
        read(write(CLEAN), progress=progress)


def test_a_plain_table_gets_numbers_and_text(write):
    table, left_out = read_plain_table(
        write('Marks / id;mark;sex;n / 007;"5,5";F;1 / 7;n/a;M;2 / Total;5,5;;3'), ["id"]
    )
    assert table.to_dict("list") | {"mark": table["mark"].fillna(-1).tolist()} == {
        "id": ["007", "7"],
        "mark": [5.5, -1],
        "sex": ["F", "M"],
        "n": [1, 2],
    }
    assert left_out["line"].tolist() == [5]
    assert read_plain_table(write("5.1,3.5,setosa / 4.9,3.0,setosa"))[0].to_dict("list") == {
        "1": [5.1, 4.9],
        "2": [3.5, 3.0],
        "3": ["setosa"] * 2,
    }


def test_a_comma_that_could_be_either_mark_is_asked_about(load):
    content = "student;time;place;amount / A;2025-03-13 12:00;Hall;1,234"
    with pytest.raises(InputError, match="--decimal"):
        load(content)
    assert [load(content, decimal=mark).data.checkins.frame["amount"][0] for mark in ",."] == [1.234, 1234]


def test_a_merged_cell_holds_for_all_its_rows(tmp_path):
    frame = pd.DataFrame({"class": ["3B", "3B", "4A"], "student": ["a", "b", "c"], "mark": [1, 2, 3]})
    frame.set_index(["class", "student"]).to_excel(tmp_path / "list.xlsx", startrow=2, startcol=1)
    assert rows(read(tmp_path / "list.xlsx").students, "student", "class") == [
        ("a", "3B"),
        ("b", "3B"),
        ("c", "4A"),
    ]


@pytest.mark.parametrize(("separator", "long", "mark"), [(",", '"1,222"', "."), (";", "1.222", ",")])
def test_a_mark_that_may_separate_thousands_in_a_duration_is_asked_about(load, separator, long, mark):
    content = "tagX|tagY|time|duration / A|B|1|20 / A|B|30|".replace("|", separator) + long
    with pytest.raises(InputError, match="--decimal"):
        load(content)
    assert load(content, decimal=mark).data.contacts.frame["duration"].tolist() == [20, 1222]


@pytest.mark.parametrize(
    ("content", "y"),
    [
        ("id;time;x;y / A;1;2,5;3,206", 3.206),
        ("id;time;x;y / A;1;2,5;3.206", 3206),
        ("id;time;x;y / A;1;2.5;3.206", 3.206),
        ('id,time,x,y / A,1,"2,5",3.206', 3.206),
    ],
)
def test_other_columns_settle_the_decimal_mark(load, content, y):
    assert rows(load(content).data.positions, "x", "y") == [(2.5, y)]
