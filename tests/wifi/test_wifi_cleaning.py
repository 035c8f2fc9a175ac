from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from socialink.data.tables import CheckIns, Places, WifiLog
from socialink.errors import InputError
from socialink.wifi.cleaning import checkins_as_log, clean_stays, stays_as_checkins
from socialink.wifi.parameters import CleaningParameters, PeriodParameters
from socialink.wifi.usage import network_usage
from tests.wifi.logs import MONDAY, log_of, rows_of, stays_of

DAY = 1440
TABLE = Places(
    pd.DataFrame(
        {
            "place": ["L1", "L2", "H1"],
            "building": ["Library", "Library", "Hall"],
            "type": ["study", None, "home"],
        }
    )
)


def removed(stays):
    return {rule: (records, count) for rule, records, count, _ in stays.removed.values if records}


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([("X", 0, 10), ("X", 10, 20), ("X", 15, 18), ("X", 21, 30)], [("X", 0, 20), ("X", 21, 30)]),
        ([("X", 0, 100), ("Y", 20, 30)], [("X", 0, 20), ("Y", 20, 30)]),
        ([("X", 0, 100), ("Y", 20, 30), ("X", 50, 120)], [("X", 0, 20), ("Y", 20, 30), ("X", 50, 120)]),
        ([("X", 0, 100), ("Y", 50, 60), ("X", 50, 120)], [("X", 0, 120)]),
        ([("X", 0, None), ("X", 15, None), ("Y", 25, None)], [("X", 0, 25), ("Y", 25, 45)]),
        (
            [("X", 0, None), ("X", 90, None), ("Y", 200, None)],
            [("X", 0, 20), ("X", 90, 110), ("Y", 200, 220)],
        ),
        ([("X", 0, 8000 * 365 * DAY)], [("X", 0, 20)]),
    ],
)
def test_records_become_stays(records, expected):
    assert rows_of(stays_of([("A", *each) for each in records])) == [("A", *each) for each in expected]


RECORD = st.tuples(st.sampled_from("AB"), st.sampled_from("XYZ"), st.integers(0, 30), st.integers(1, 12))


@given(st.lists(RECORD, min_size=1, max_size=25), st.randoms())
def test_stays_match_a_minute_by_minute_reading_in_any_row_order(records, random):
    rows = [(student, place, start, start + length) for student, place, start, length in records]
    expected = []
    for student in "AB":
        for minute in range(31):
            starting = sorted(
                (-end, place) for who, place, start, end in rows if (who, start) == (student, minute)
            )
            if not starting:
                continue
            end, place = -starting[0][0], starting[0][1]
            running = expected and expected[-1][0] == student and expected[-1][3] >= minute
            if running and expected[-1][1] == place:
                expected[-1][3] = max(expected[-1][3], end)
                continue
            if running:
                expected[-1][3] = minute
            expected.append([student, place, minute, end])
    random.shuffle(rows)
    assert rows_of(stays_of(rows)) == [tuple(each) for each in expected]


def test_each_rule_counts_what_it_removes():
    stays = stays_of(
        [
            ("A", "L1", 0, 30, "phone"),
            ("A", "l2 ", 30, 60, "laptop"),
            ("A", "Hall", DAY - 10, DAY + 60, "phone"),
            ("A", "L1", DAY + 100, DAY + 200, "phone"),
            ("A", "Roof", 70, 80, "phone"),
            ("A", "L1", 95, 90, "phone"),
            ("B", "H1", 5, 3 * DAY, "phone"),
            (None, "L1", 0, 30, "guest"),
            (None, "H1", 40, 50, "guest"),
        ],
        TABLE,
        outages="2025-03-04",
    )
    assert rows_of(stays) == [("A", "Library", 0, 60), ("A", "Hall", DAY - 10, DAY)]
    assert stays.place_types.to_dict() == {"Hall": "home", "Library": "study"}
    assert removed(stays) == {
        "Devices with no student": (2, 1),
        "Devices that never move": (1, 1),
        "Access points not in the table": (1, 1),
        "Outage days": (1, 1),
        "Records that end before they start": (1, 1),
    }


@pytest.mark.parametrize(("days", "kept"), [((0, 1, 2), False), ((0, 0, 9), True), ((0, 5, 9), False)])
def test_a_fixed_device_must_be_seen_on_three_days(days, kept):
    rows = [("A", "X", day * DAY + turn * 60, day * DAY + turn * 60 + 30) for turn, day in enumerate(days)]
    rows.append(("B", "Y", 0, 10))
    assert ("A" in stays_of(rows).students) == kept
    assert "A" in stays_of(rows, fixed_days=0).students


def test_nobody_is_fixed_where_there_is_only_one_access_point():
    assert len(stays_of([("A", "X", day * DAY, day * DAY + 30) for day in range(5)])) == 5


def test_cleaning_that_leaves_nothing_names_the_rule_and_the_remedy():
    rows = [("A", "Roof", 0, 10)]
    with pytest.raises(InputError, match=r"not in the table.*--keep-unlisted"):
        stays_of(rows, TABLE)
    assert rows_of(stays_of(rows, TABLE, keep_unlisted=True)) == rows
    with pytest.raises(InputError, match="each device's student"):
        clean_stays(WifiLog(pd.DataFrame({"device": ["d"], "time": [0], "place": ["X"]})))


def test_outages_follow_the_wall_clock():
    frame = pd.DataFrame({"student": "A", "place": ["X", "Y"], "time": [MONDAY - 7200, MONDAY - 1800]})
    log = WifiLog(frame.assign(local=frame["time"] + 3600))
    stays = clean_stays(log, None, CleaningParameters(outages="2025-03-03"))
    assert stays.timeline()["start"].tolist() == [pd.Timestamp("2025-03-02 23:00")]


def test_outage_days_toggle_within_ranges():
    marked = CleaningParameters(outages="2025-03-05 .. 2025-03-01; 2025-03-09")
    assert marked.toggled(date(2025, 3, 2)) == "2025-03-01, 2025-03-03..2025-03-05, 2025-03-09"
    assert marked.toggled(date(2025, 3, 7)) == "2025-03-01..2025-03-05, 2025-03-07, 2025-03-09"


@pytest.mark.parametrize("text", ["March", "..", "..2025-03-01", "2025-03-01..", "2025-13-01"])
def test_bad_outage_days_are_refused(text):
    with pytest.raises(InputError, match="not a date"):
        CleaningParameters(outages=text)


@pytest.mark.parametrize("text", ["", "18-7", "7-25", "morning"])
def test_bad_hours_are_refused(text):
    with pytest.raises(InputError, match="Weekend must be hours"):
        PeriodParameters(weekend_hours=text)


def test_stays_and_checkins_stand_in_for_each_other():
    checkins = stays_as_checkins(
        stays_of([("A", "L1", 0, 30), ("A", "L2", 20, 60), ("A", "H1", 70, 80)], TABLE)
    )
    assert checkins.frame[["place", "activity"]].values.tolist() == [["Library", "study"], ["Hall", "home"]]
    assert rows_of(clean_stays(checkins_as_log(checkins))) == [("A", "Library", 0, 20), ("A", "Hall", 70, 90)]
    with pytest.raises(InputError, match="no time of day"):
        checkins_as_log(CheckIns(checkins.frame.assign(timed=False)))


def test_usage_counts_devices_and_flags_a_missing_day():
    rows = [
        (student, point, day * DAY, day * DAY + 5, "phone")
        for day in range(21)
        if day != 9
        for student, point in [("A", "L1"), ("A", "L2"), ("B", "L1"), ("B", "H1")]
    ]
    usage = network_usage(log_of(rows), TABLE)
    assert usage.by_day["devices"].tolist() == [2] * 9 + [0] + [2] * 11
    assert usage.by_day.index[usage.by_day["quiet"]].tolist() == [9]
    assert usage.by_building.values.tolist() == [["Library", "study", 2, 60], ["Hall", "home", 1, 20]]


def test_the_sample_gives_three_rules_something_to_remove(sample_stays):
    assert [count for _, count in removed(sample_stays).values()] == [60, 12, 2]
