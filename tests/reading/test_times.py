from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from socialink.data.reading.files import read
from socialink.data.reading.options import NeedsChoice
from socialink.data.reading.summary import remarks
from socialink_gui.cli import main
from tests.reading.looking import clocks, skipped


def log(*times):
    return "student,time,place / " + " / ".join(f's{at},"{time}",Hall' for at, time in enumerate(times))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("2019-3-12 11:12:32", "2019-03-12 11:12:32"),
        ("2019/4/1 0:02", "2019-04-01 00:02:00"),
        ("3/13/2025 1:05 PM", "2025-03-13 13:05:00"),
        ("3/13/25 12:05:09 am", "2025-03-13 00:05:09"),
        ("13.03.2025 12.30", "2025-03-13 12:30:00"),
        ("13 mrt 2025 8:15", "2025-03-13 08:15:00"),
        ("13-Oct-25 08:15", "2025-10-13 08:15:00"),
        ("Thursday, March 13, 2025 8:15 PM", "2025-03-13 20:15:00"),
        ("08:15 13/03/2025", "2025-03-13 08:15:00"),
        ("Mon Mar 03 12:00:00 UTC 2025", "2025-03-03 12:00:00"),
        ("Mon Mar 03 12:00:00 CET 2025", "2025-03-03 12:00:00"),
        ("2025年3月3日 下午1:05", "2025-03-03 13:05:00"),
        ("2025年3月3日 13时05分", "2025-03-03 13:05:00"),
        ("2025-03-03T12:00:00.750Z", "2025-03-03 12:00:00"),
        ("20250303T120001", "2025-03-03 12:00:01"),
        ("20250303120001", "2025-03-03 12:00:01"),
        ("45719.5", "2025-03-03 12:00:00"),
        ("45719,3333333333", "2025-03-03 08:00:00"),
        ("1741003200", "2025-03-03 12:00:00"),
        ("1,741,003,200", "2025-03-03 12:00:00"),
        ("1741003200500", "2025-03-03 12:00:00"),
        ("90", "1970-01-01 00:01:30"),
    ],
)
def test_times_are_read(load, written, meant):
    assert clocks(load(log(written)).data.checkins) == [meant]


@given(
    st.lists(st.datetimes(datetime(2001, 1, 1), datetime(2040, 1, 1)), max_size=8),
    st.sampled_from(
        ["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%a %b %d %H:%M:%S UTC %Y"]
    ),
)
def test_any_moment_survives_any_format(tmp_path_factory, moments, layout):
    moments = [moment.replace(microsecond=0) for moment in [datetime(2025, 3, 13, 9), *moments]]
    path = tmp_path_factory.mktemp("times") / "log.csv"
    path.write_text(log(*(moment.strftime(layout) for moment in moments)).replace(" / ", "\n"))
    assert clocks(read(path, timezone="UTC").checkins) == list(map(str, moments))


def test_one_order_holds_for_a_column_and_across_files(load, write):
    expected = ["2025-04-03 12:00:00", "2025-04-13 12:00:00"]
    assert clocks(load(log("03/04/2025 12:00", "13/04/2025 12:00")).data.checkins) == expected
    files = write(log("03/04/2025 12:00"), "a.csv"), write(log("13/04/2025 12:00"), "b.csv")
    assert clocks(read(*files).checkins) == expected


@pytest.mark.parametrize(
    "dates", [["03/04/2025"], ["13/04/2025", "04/14/2025", "03/04/2025"], ["25/04/13", "25/04/14"]]
)
def test_ambiguous_dates_are_asked_about(load, dates):
    with pytest.raises(NeedsChoice, match=r"ambiguous.*--date-order"):
        load(log(*(f"{date} 12:00" for date in dates)))


def test_a_stated_order_or_format_decides(load):
    assert clocks(load(log("03/04/2025 12:00"), date_order="mdy").data.checkins) == ["2025-03-04 12:00:00"]
    assert clocks(load(log("2025-093 1200"), time_format="%Y-%j %H%M").data.checkins) == [
        "2025-04-03 12:00:00"
    ]


def test_offsets_give_the_written_slot_and_the_true_instant(load):
    checkins = load(log("2025-03-28T10:00+01:00", "2025-03-31T10:00+02:00")).data.checkins
    assert clocks(checkins) == ["2025-03-28 10:00:00", "2025-03-31 10:00:00"]
    assert clocks(checkins, "time") == ["2025-03-28 09:00:00", "2025-03-31 08:00:00"]


@pytest.mark.parametrize("times", [("2025-03-30T00:30Z", "2025-03-30T01:30Z"), ("1743294600", "1743298200")])
def test_true_instants_get_the_zone_and_the_summary_names_it(load, times):
    assembly = load(log(*times), timezone="Europe/Amsterdam")
    assert clocks(assembly.data.checkins) == ["2025-03-30 01:30:00", "2025-03-30 03:30:00"]
    assert "Times are in the time zone Europe/Amsterdam." in remarks(assembly)


def test_the_zone_is_the_computers_unless_set(write, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Asia/Shanghai")
    assert clocks(read(write(log("2025-03-03T04:00Z"))).checkins) == ["2025-03-03 12:00:00"]


def test_skipped_and_repeated_wall_times_are_taken_as_written(load):
    times = ["2025-03-30 02:30:00", "2025-10-26 02:30:00"]
    checkins = load(log(*times), timezone="Europe/Amsterdam").data.checkins
    assert clocks(checkins) == clocks(checkins, "time") == times


def test_wall_times_line_up_with_another_sources_instants(write):
    gate = write("card,when,door / B,2025-03-03T11:00Z,Hall", "gate.csv")
    checkins = read(write(log("2025-03-03 12:00")), gate, timezone="Europe/Amsterdam").checkins
    assert checkins.frame["time"].nunique() == checkins.frame["local"].nunique() == 1


@pytest.mark.parametrize(
    "dates", [("2025-03-03", "2025-03-04"), ("45719", "45720"), ("2025-03-03 00:00", "2025-03-04 0:00")]
)
def test_dates_alone_make_no_meetings(load, dates):
    checkins = load(log(*dates)).data.checkins
    assert clocks(checkins) == ["2025-03-03 00:00:00", "2025-03-04 00:00:00"]
    assert not checkins.frame["timed"].any()


def test_a_pile_at_midnight_is_lost_times_but_a_busy_night_is_not(load):
    day = [f"2019/4/1 {hour}:{minute:02}" for hour in (0, 12, 23) for minute in range(1, 60, 2)]
    assembly = load(log(*day, *["2019/4/1 0:00"] * 10))
    assert assembly.data.checkins.frame["timed"].tolist() == [True] * 90 + [False] * 10
    assert "10 of 100 check-ins" in remarks(assembly)[0]
    assert "timed" not in load(log(*day, *["2019/4/1 0:00"] * 10), keep_midnight=True).data.checkins
    assert "timed" not in load(log(*day * 6, *["2019/4/1 0:00"] * 7)).data.checkins


@pytest.mark.parametrize(
    "clock", ["07:30", "073000", "730", "0.3125", "7.30", "7:30 AM", "1899-12-30 07:30:00"]
)
def test_a_date_and_a_time_in_two_columns(load, clock):
    assert clocks(load(f"student,date,time,place / A,2025-03-03,{clock},Hall").data.checkins) == [
        "2025-03-03 07:30:00"
    ]


@pytest.mark.parametrize(("years", "last"), [("2013", "2014"), ("1=2013,2=2014,3=2020", "2020")])
def test_terms_give_years_to_dates_without(load, years, last):
    content = "学期\t学号\t地点\t日期\t时间 / " + " / ".join(
        f"{term}\t1\t食堂\t{day}\t073012"
        for term, day in [(1, "0903"), (1, "0115"), (2, "0301"), (3, "0920")]
    )
    with pytest.raises(NeedsChoice, match=r"no year.*--years"):
        load(content)
    days = ["2013-09-03", "2014-01-15", "2014-03-01", f"{last}-09-20"]
    assert clocks(load(content, years=years).data.checkins) == [f"{day} 07:30:12" for day in days]


def test_impossible_times_are_skipped(load):
    bad = ["2025-02-30 12:00", "2025-03-03 25:00", "1970-01-01 00:00", "12"]
    assembly = load(log(*bad, *(f"2025-03-03 12:0{minute}" for minute in range(5))))
    assert [line for line, _ in skipped(assembly)] == [2, 3, 4, 5]


@pytest.mark.parametrize(
    "odd", ["2025-03-04", "2025-03-04T12+01", "2025-03-04 24:00", "2025-03-04 12:00Z", "1999-01-01 00:01", ""]
)
def test_the_short_cut_for_iso_times_agrees_with_the_long_way(load, odd):
    times = ["2025-03-03 12:00", "2025-03-05T23:59:59", "2024-02-29 00:00:01", odd]
    short, long = load(log(*times)), load(log(*(f" {time}" for time in times)))
    assert short.data.checkins.frame.equals(long.data.checkins.frame)
    assert skipped(short) == skipped(long)


def test_a_stated_order_that_the_dates_disprove_is_refused(load):
    with pytest.raises(NeedsChoice, match=r"04/13/2025 are not in the order day.*--date-order mdy"):
        load(log(*(f"04/{day:02}/2025 12:00" for day in range(1, 15))), date_order="dmy")


def test_days_and_months_that_a_spreadsheet_swapped_are_swapped_back(tmp_path, load):
    times = [datetime(2025, 3, 4, 12), datetime(2025, 12, 4, 12), "13/04/2025 12:00", "20/04/2025 12:00"]
    pd.DataFrame({"student": "A", "time": times, "place": "Hall"}).to_excel(
        tmp_path / "log.xlsx", index=False
    )
    assembly = load((tmp_path / "log.xlsx").read_bytes())
    assert clocks(assembly.data.checkins) == [f"2025-04-{day:02} 12:00:00" for day in (3, 12, 13, 20)]
    assert "swapped back" in remarks(assembly)[0]
    mixed = load(log("2025-04-03 12:00", "2025-04-12 12:00", "13/04/2025 12:00"))
    assert clocks(mixed.data.checkins) == [f"2025-04-{day:02} 12:00:00" for day in (3, 12, 13)]


@pytest.mark.parametrize("method", ["evidence", "count"])
def test_ties_refuse_dates_alone_and_name_the_cause(write, tmp_path, capsys, method):
    path = write(log("2025-03-03", "2025-03-03"))
    assert main(["ties", str(path), "--method", method, "--out", str(tmp_path / "ties.csv")]) == 2
    assert "no times of day" in capsys.readouterr().err.splitlines()[-1]


@pytest.mark.parametrize(
    ("zone", "hours"), [("Europe/Amsterdam", (10, 11)), ("America/St_Johns", (6, 6)), ("UTC", (18, 18))]
)
def test_parquet_times_keep_their_zone(tmp_path, zone, hours):
    times = pd.to_datetime(["2025-03-28 09:00", "2025-03-31 09:00", None], utc=True).tz_convert(zone)
    pd.DataFrame({"student": "A", "time": times, "place": "Hall"}).to_parquet(tmp_path / "log.parquet")
    checkins = read(tmp_path / "log.parquet", timezone="Asia/Tokyo").checkins
    assert clocks(checkins, "time") == ["2025-03-28 09:00:00", "2025-03-31 09:00:00"]
    assert tuple(int(clock[11:13]) for clock in clocks(checkins)) == hours
