import pandas as pd
import pytest

from socialink.data.reading import limits
from socialink.data.reading.files import read, read_with_summary
from socialink.data.reading.summary import daily_records, remarks
from socialink.errors import InputError
from tests.reading.looking import clocks, rows, skipped

NOON = "2025-03-03 12:00:00"
CISCO = (
    "Client Username,Client MAC Address,Association Time,AP Name,Session Duration / "
    "s1,aa:bb:cc:00:00:01,Mon Mar 03 12:00:00 UTC 2025,AP-1,1 hrs 2 min 3 sec"
)
GPX = """<?xml version="1.0"?><gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
<trkpt lat="52.16" lon="4.49"><time>2025-03-03T12:00:00Z</time></trkpt></trkseg></trk></gpx>"""
CHECK_IN = {"student": "s1", "place": "Hall"}
LAYOUTS = {
    "paper": (
        f"Student ID,Sign-in time,Sign-in location,Consumption amount,Activity type / s1,{NOON},Hall,*,Study",
        "checkins",
        {**CHECK_IN, "amount": None, "activity": "Study"},
    ),
    "Chinese cards": (
        f"Index,CardNo,PeoNo,Date,Money,FundMoney,Type,TermNo,Dept / 1,180001,2018,{NOON},4.5,0,消费,49,食堂",
        "checkins",
        {"student": "180001", "place": "食堂", "amount": 4.5, "activity": "消费"},
    ),
    "Dutch": ("Naam;Leerlingnummer;Datum;Tijd;Locatie / Jan;s1;2025-03-03;12:00;Hall", "checkins", CHECK_IN),
    "no header": (f"s1,{NOON},Hall", "checkins", CHECK_IN),
    "no header, Unix": ("s1,1741003200,Hall", "checkins", CHECK_IN),
    "study contacts": (
        ",tagX,tagY,StartTime,Weight / 0,904,901,1741003200,10",
        "contacts",
        {"student_a": "904", "student_b": "901", "duration": 10},
    ),
    "SocioPatterns": (
        "1741003200 454 640 MP MP",
        "contacts",
        {"student_a": "454", "student_b": "640", "duration": 20},
    ),
    "study positions": (
        "Code,time,X,Y / A,1741003200,3.0,1.5",
        "positions",
        {"student": "A", "x": 3, "y": 1.5},
    ),
    "decimal commas": (
        f"id;time;lat;lon / A;{NOON};52,1601;4,4970",
        "positions",
        {"student": "A", "latitude": 52.1601, "longitude": 4.497},
    ),
    "i-gotU": (
        b"Date, Time, Latitude, Longitude, Altitude, Speed\r2025/03/03, 12:00:00, 51.79, -1.17, 117.3, 0\r",
        "positions",
        {"student": "Kim", "latitude": 51.79, "longitude": -1.17},
    ),
    "GPX": (GPX, "positions", {"student": "Kim", "latitude": 52.16, "longitude": 4.49}),
    "sightings": ("tag,time / 904,1741003200", "sightings", {"student": "904"}),
    "Cisco": (CISCO, "wifi", {"student": "s1", "device": "device 1", "place": "AP-1", "duration": 3723}),
    "Aruba": (
        "Client sessions / Generated: today / Period: a day / Folder: Top, School /  / " + CISCO,
        "wifi",
        {"student": "s1", "device": "device 1", "place": "AP-1", "duration": 3723},
    ),
    "FreeRADIUS": (
        f"radacctid,username,acctstarttime,acctstoptime,acctsessiontime,calledstationid,callingstationid "
        f"/ 1,s1,{NOON},2025-03-03 12:10:00,600,AA-BB-CC-00-00-09:eduroam,AA-BB-CC-00-00-01",
        "wifi",
        {"student": "s1", "device": "device 1", "place": "aa:bb:cc:00:00:09", "duration": 600},
    ),
    "from and to": (
        f"student,from,to,room / s1,{NOON},2025-03-03 12:01,Hall",
        "wifi",
        {**CHECK_IN, "duration": 60},
    ),
    "an end and a length": (
        f"student;start;end;duration;place / s1;{NOON};2025-03-03 12:20;1,200;Hall",
        "wifi",
        {**CHECK_IN, "duration": 1200},
    ),
    "minutes": (
        f"student,start,place,Duration (min) / s1,{NOON},Hall,2",
        "wifi",
        {**CHECK_IN, "duration": 120},
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_known_layouts_need_no_mapping(load, name):
    content, kind, expected = LAYOUTS[name]
    ((found, table),) = load(content, "Kim.csv").data.tables().items()
    assert (found, clocks(table), set(table.frame)) == (kind, [NOON], {*expected, "time", "local"})
    assert rows(table, *expected) == [tuple(expected.values())]


def test_roles_by_position_name_file_and_constant(write):
    path = write(f"wer,wann / s1,{NOON}", "log_Kim.csv")
    assert rows(
        read(path, columns={"student": 1, "time": "Wann", "place": "=Gate"}).checkins, "student", "place"
    ) == [("s1", "Gate")]
    assert rows(read(path, columns={"student": "{file}", "place": "wer"}).checkins, "student", "place") == [
        ("Kim", "s1")
    ]
    with pytest.raises(InputError, match=r"no column 'wo'\. Its columns are wer, wann"):
        read(path, columns={"place": "wo"})


def test_scans_take_the_student_from_the_files_name(load):
    assembly = load(
        "time,location / 1741003200,in[kemeny], / 1741003260,near[a; b; ], / 1741003320,near[a; ],",
        "wifi_location_u07.csv",
    )
    assert rows(assembly.data.wifi, "student", "place") == [("u07", "kemeny")]
    assert skipped(assembly) == [(line, "Near a building, not in one") for line in (3, 4)]


def test_radius_logins_and_sessions(load):
    sessions = [
        ("s1", "12:10:00", 600, 1),
        ("S1@school.edu", "NULL", 0, 1),
        ("", "11:00:00", 0, 1),
        ("aa-bb-cc-00-00-02", "NULL", 60, 2),
    ]
    lines = [
        f"{user},{NOON},{stop if stop == 'NULL' else '2025-03-03 ' + stop},{length},AP,"
        f"AA-BB-CC-00-00-0{device}"
        for user, stop, length, device in sessions
    ]
    wifi = load(
        "username,acctstarttime,acctstoptime,acctsessiontime,calledstationid,callingstationid / "
        + " / ".join(lines)
    ).data.wifi
    assert rows(wifi, "student", "duration") == [("s1", 600), ("s1", None), ("s1", -3600), (None, 60)]


def test_devices_join_their_owners_in_any_spelling(write):
    log = write(f"mac,start,ap / AA-BB-CC-00-00-01,{NOON},AP-1 / AA-BB-CC-00-00-02,{NOON},ap-1")
    data = read(
        log,
        write("student,mac / s1,aabb.cc00.0001", "owners.csv"),
        write("access point,building,type / AP-1,Main,canteen", "aps.csv"),
    )
    assert rows(data.wifi, "student", "device", "place") == [
        ("s1", "device 1", "AP-1"),
        (None, "device 2", "AP-1"),
    ]
    assert rows(data.places) == [("AP-1", "Main", "canteen")]
    assert data.students is None


def test_ids_are_text(load):
    ids = ["007", "7", "12345678901234567", "12345678901234568", "NA", "null", "1E5"]
    assembly = load(
        "student,time,place / " + " / ".join(f"{name},{NOON},Hall" for name in [*ids, "", "#N/A"])
    )
    assert assembly.data.checkins.frame["student"].tolist() == ids
    assert [line for line, _ in skipped(assembly)] == [9, 10]


def test_places_have_one_spelling_and_can_be_merged(load):
    places = ["Canteen", "canteen ", "CANTEEN", "楼[进门]", "楼[出门]", "=1+1", "<b>x</b>"]
    content = "student,time,place / " + " / ".join(f"s{at},{NOON},{place}" for at, place in enumerate(places))
    checkins = load(content, rename={"楼[进门]": "楼", "楼[出门]": "楼"}).data.checkins
    assert checkins.frame["place"].tolist() == ["Canteen"] * 3 + ["楼"] * 2 + places[5:]


def test_a_row_filter_on_any_column(load):
    content = f"student,time,place,result / A,{NOON},Hall,Denied / B,{NOON},Hall,ok / C,{NOON},Hall,top-up"
    assert "with a row filter" in remarks(load(content))[0]
    for where in "result=OK", "4!=denied|top-up":
        assert load(content, where=where).data.checkins.frame["student"].tolist() == ["B"]


def test_no_row_counts_twice_but_two_purchases_in_a_minute_do(write):
    def export(name, *purchases):
        return write(
            "Index,student,time,place / "
            + " / ".join(f"{name}{at},{who},{NOON},Shop" for at, who in enumerate(purchases)),
            f"{name}.csv",
        )

    first, second = export("a", "A", "A", "B"), export("b", "B", "A", "A", "C")
    other_layout = write(f"card,when,door / C,{NOON},shop / D,{NOON},Shop", "c.csv")
    assembly = read_with_summary(first, write(first.read_bytes(), "copy.csv"), first, second, other_layout)
    assert sorted(assembly.data.checkins.frame["student"]) == ["A", "A", "B", "C", "D"]
    assert (assembly.sources[0].rows_merged, assembly.overlap) == (3, 1)


def test_false_gps_fixes_are_no_fix(load):
    fixes = [
        "52.9,4.49",
        "52.16,4.49",
        "0,0",
        ",",
        "52.1601,4.49",
        "52.2,4.6",
        "52.2,4.6",
        "52.1602,4.49",
        "52.1602,4.4901",
        "52.1603,4.49",
    ]
    assembly = load(
        "id,time,lat,lon / " + " / ".join(f"A,{second},{fix}" for second, fix in enumerate(fixes))
    )
    assert assembly.data.positions.frame["time"].tolist() == [1, 4, 7, 8, 9]
    assert all(reason.startswith("No fix") for _, reason in skipped(assembly))


def test_a_student_list_keeps_attributes_but_no_names(load):
    lines = [
        f"{at},s{at},Name {at},Born {at},2012-01-1{at},3{'Bb'[at > 3]},{'NS'[at % 2]},{at}.5"
        for at in range(6)
    ]
    students = load(
        "Index,student,Name,Remark,Enrolled,Class,House,Mark / " + " / ".join(lines)
    ).data.students
    assert list(students.frame) == ["student", "class", "House", "Mark"]
    assert rows(students)[5] == ("s5", "3B", "S", 5.5)


def test_a_list_by_term_becomes_a_column_for_each(load):
    students = load("学期,学号,排名 / 1,a,3 / 2,a,1 / 1,b,2").data.students
    assert (list(students.frame), rows(students)) == (
        ["student", "排名 1", "排名 2"],
        [("a", 3, 1), ("b", 2, None)],
    )


def test_rows_that_contradict_each_other_leave_the_cell_empty(load):
    assembly = load("student,class,gender / a,3B,F / a,4A,F")
    assert rows(assembly.data.students) == [("a", None, "F")]
    assert "disagree" in remarks(assembly)[0]


def test_each_log_joins_through_the_column_that_fits_it(write):
    listed = write("student,card,class / 1,2,3B / 2,30,3B / 3,40,4A", "list.csv")
    cards = write(f"card,time,place / 2,{NOON},Gate / 30,{NOON},Gate / 40,{NOON},Gate / 3,{NOON},Gate")
    shop = write(f"student,time,place / 2,{NOON},Shop / 3,{NOON},Shop", "shop.csv")
    found = read(cards, shop, students=listed).checkins.frame["student"].tolist()
    assert found == ["1", "2", "3", "3 (unlisted)", "2", "3"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a b / b c / c a", [("a", "b"), ("b", "c"), ("c", "a")]),
        ("student_a,student_b / 20.190.001,2019/CS/002", [("20190001", "2019/CS/002")]),
        ('student,friends / 101,"102,103" / 102,101', [("101", "102"), ("102", "101"), ("101", "103")]),
        ("student,friends / 1,2; 3 / 2,1 4", [("1", "2"), ("2", "1"), ("1", "3"), ("2", "4")]),
        ("student;friend / Li, Jo;Bo, Al / Bo, Al;Li, Jo", [("Li, Jo", "Bo, Al"), ("Bo, Al", "Li, Jo")]),
        (f"Timestamp,Your student number,Friend 1,Friend 2 / {NOON},1,2,3", [("1", "2"), ("1", "3")]),
        ("student,friend / 1,2", [("1", "2")]),
        ("student,friend 1,friend 2 / a,b,c / b,a,", [("a", "b"), ("b", "a"), ("a", "c")]),
        ("student_a,student_b,friend / a,b,yes / a,c,0", [("a", "b", True), ("a", "c", False)]),
        (
            "student_a,student_b,type / a,b,couple / a,c,none",
            [("a", "b", True, "couple"), ("a", "c", False, "none")],
        ),
    ],
)
def test_surveys(load, content, expected):
    assert rows(load(content).data.survey) == expected


@pytest.mark.parametrize(
    "names",
    [("{}_mirrored_edge_list.csv", "{}_all_gps_combined_normalised.csv"), ("{}/contacts.csv", "{}/gps.csv")],
)
def test_a_study_folder_keeps_its_breaks_apart(write, tmp_path, names):
    for second, name in enumerate(["PG1", "PG2"]):
        write(f"tagX,tagY,time / A,B,1 / B,C,{second + 2}", names[0].format(name))
        write(f"Code,time,X,Y / A,1,{second},0", names[1].format(name))
    write(",A,B,C / A,0,1,2 / B,1,0,2 / C,2,2,0", "geodesic.csv")
    write(b"a picture", "plan.png")
    data = read(tmp_path)
    assert data.contacts.frame["recording"].tolist() == ["PG1", "PG1", "PG2", "PG2"]
    assert data.positions.frame["recording"].tolist() == ["PG1", "PG2"]
    assert (set(data.tables()), data.attachments) == ({"contacts", "positions"}, {"plan.png": b"a picture"})


def test_a_day_with_few_records_is_flagged_but_not_a_quiet_weekend(load):
    counts = {day: 2 if day % 7 in (1, 2) or day == 12 else 40 for day in range(3, 24) if day != 20}
    lines = [f"s{at},2025-03-{day:02} 12:00,Hall" for day, count in counts.items() for at in range(count)]
    days = daily_records(load("student,time,place / " + " / ".join(lines)).data)
    assert [day.day for day in days["day"][days["low"]]] == [12, 20]


@pytest.mark.parametrize(
    "content",
    ["1 2 / 3 4 5 6 7 / 8 9 10 11 12", "student,group / 1,x / 2,x / 3,y / 4,y", "Ann,Bo / Cy,Di,Ed"],
)
def test_groups_a_row_each_or_a_student_a_row(write, content):
    students = read(groups=write(content)).students
    assert students.frame["class"].value_counts().min() == 2
    assert len(students.names("class")) == 2 + content.startswith("1")


def test_a_list_of_a_stated_kind_may_have_any_headers(write):
    data = read(students=write("Élève,Klas / a,3B"), survey=write("Wer,Wen / a,b", "pairs.csv"))
    assert (rows(data.students), rows(data.survey)) == ([("a", "3B")], [("a", "b")])


def test_a_dash_is_nobody_and_a_grouped_number_is_its_id(load):
    assembly = load(
        "student,time,place / " + " / ".join(f"{name},{NOON},Hall" for name in ["20.190.001", "1.500", "-"])
    )
    assert assembly.data.checkins.frame["student"].tolist() == ["20190001", "1.500"]
    assert skipped(assembly) == [(4, "No student")]


def test_a_number_is_preferred_to_a_name_that_two_students_share(load):
    checkins = load(f"Student,Card No,Time,Till / Jo Li,11,{NOON},Shop / Jo Li,12,{NOON},Shop").data.checkins
    assert checkins.frame["student"].tolist() == ["11", "12"]


def test_a_list_never_keeps_other_ids_as_attributes(load):
    lines = [
        f"s{at},3B,04A1B2C{at},{7001 + at},{54321 + at},{at + 1},{1200 + at},{('true', 'TRUE')[at > 7]}"
        for at in range(10)
    ]
    assembly = load("student,class,Mifare,Locker card,Library,Seat no,SAT,Boarder / " + " / ".join(lines))
    assert list(assembly.data.students.frame) == ["student", "class", "SAT", "Boarder"]
    assert set(assembly.data.students.frame["Boarder"]) == {"true"}
    assert set(assembly.sources[0].aliases["column"]) == {"Mifare", "Locker card", "Library"}


def test_a_sheet_for_each_class_gives_the_class(tmp_path):
    with pd.ExcelWriter(tmp_path / "lists.xlsx") as book:
        for name, student in ("3A", "a"), ("3B", "b"):
            pd.DataFrame({"Student number": [student], "Name": "Jo"}).to_excel(
                book, sheet_name=name, index=False
            )
    assert rows(read(tmp_path / "lists.xlsx").students) == [("a", "3A"), ("b", "3B")]


def test_a_list_with_no_header_may_lack_an_id(load):
    lines = [f"{1500 + at if at else ''},3B,{'MF'[at % 2]}" for at in range(10)]
    assert len(load(" / ".join(lines)).data.students) == 9


def test_a_list_that_fits_no_log_says_what_it_lacks(write):
    assembly = read_with_summary(
        write(f"card,time,place / 0071,{NOON},Hall"), write("student,class / 71,3B", "list.csv")
    )
    assert "leading zeros" in remarks(assembly)[0]


def test_wifi_does_not_hide_a_day_on_which_the_cards_were_down(write):
    def lines(count):
        return " / ".join(
            f"s{at},2025-03-{day:02} 12:00,Hall" for day in range(3, 12) for at in range(count(day))
        )

    cards = write("student,time,place / " + lines(lambda day: 1 if day == 10 else 30))
    days = daily_records(read(cards, write("username,start,ap / " + lines(lambda day: 200), "wifi.csv")))
    assert [(row.day.day, row.records, row.usual) for row in days[days["low"]].itertuples()] == [(10, 1, 30)]


def test_what_a_folder_leaves_out_is_listed(write, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PICTURE_BYTES", 5)
    write("Code,time,X,Y / A,1,2,0")
    write(",A,B,C / A,0,1,2 / B,1,0,2 / C,2,2,0", "geodesic.csv")
    write(b"a picture", "plan.png")
    assert [note.split()[2] for note in read_with_summary(tmp_path).notes] == ["plan.png", "geodesic.csv:"]


def test_a_row_number_headed_id_is_not_taken_for_the_student(load):
    with pytest.raises(InputError, match="no column for student"):
        load("ID,Holder,Time,Place / " + " / ".join(f"{at},55,{NOON},Hall" for at in range(20)))


def test_the_summary_says_how_a_file_with_no_header_was_read(load):
    assert "second student in column 3, duration 20 for every row." in remarks(load("31220 454 640 MP MP"))[0]


def test_no_word_for_strangers_makes_friends(load):
    survey = load(
        "student_a,student_b,relationship / A,B,stranger / A,C,Unrelated / B,C,roommate"
    ).data.survey
    assert survey.are_friends().tolist() == [False, False, True]
