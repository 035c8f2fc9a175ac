import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from socialink.behaviour import routine
from socialink.behaviour.effort import find_effort_groups
from socialink.behaviour.indicators import Sources, find_indicators, latest_grade
from socialink.behaviour.parameters import EffortParameters, PlaceParameters
from socialink.behaviour.vocabulary import earlier_grades, kind_of
from socialink.data.campus.simulator import simulate_campus
from socialink.data.tables import CheckIns, Places, StudentList
from socialink.errors import InputError, MissingData
from socialink.ties.result import Ties
from socialink.wifi.cleaning import clean_stays, stays_as_checkins
from socialink.wifi.sample import simulate_wifi


def log(*rows):
    frame = pd.DataFrame(rows, columns=["student", "time", "place", "activity", "amount"])
    return CheckIns(frame.assign(time=pd.to_datetime("2025-03-" + frame["time"])))


@pytest.fixture(scope="module")
def campus():
    return simulate_campus(150, 42, seed=1)


@given(st.lists(st.integers(0, 3), max_size=45), st.integers(1, 9))
def test_entropy_rate_matches_searching_the_text(pattern, repeats):
    text = "".join(map(str, pattern * repeats))
    bits = lengths = 0
    for at in range(len(text)):
        past, length = text[max(0, at - routine.WINDOW) : at], 0
        while length < min(routine.LONGEST, len(text) - at) and text[at : at + length + 1] in past:
            length += 1
        bits, lengths = bits + np.log2(len(past) + 1), lengths + length + 1
    expected = bits / lengths if len(text) >= routine.FEWEST else np.nan
    rates = routine.entropy_rates(
        np.array([9, *pattern * repeats], np.uint8), np.array([0, 1, len(text) + 1])
    )
    assert rates[1] == pytest.approx(expected, nan_ok=True)


def test_a_week_worked_by_hand():
    checkins = log(
        ("ann", "03 07:00", "Canteen", "Meal", 2),
        ("ann", "03 07:02", "Canteen", "Meal", 1),
        ("ann", "04 07:10", "Canteen", "Meal", 3),
        ("ann", "05 07:20", "Canteen", "Meal", 3),
        ("ann", "06 07:30", "Canteen", "Meal", 3),
        ("ann", "06 12:00", "Canteen", "Top-up", 100),
        ("ann", "06 16:00", "Shop", None, 4),
        ("ann", "08 19:00", "Library", None, None),
        ("ann", "08 19:20", "Library", None, None),
        ("ann", "08 19:30", "Library", "Loan", None),
        ("ann", "09 01:00", "Library", None, None),
        ("bob", "07 12:00", "Canteen", "Meal", 5),
        ("bob", "09 12:00", "Physics Lab", None, None),
    )
    students = StudentList(pd.DataFrame({"student": ["ann", "cat"], "papers": [2, 0], "gender": ["F", "M"]}))
    indicators = find_indicators(Sources(checkins, students))
    expected = {
        "spending_per_week": 16,
        "purchases_per_week": 6,
        "canteen_share": 0.75,
        "spending_variation": np.std([3, 3, 3, 7]) / 4,
        "library_visits": 2,
        "library_days": 1,
        "library_hours": 6,
        "library_weekends": 1,
        "loans": 1,
        "meals": 4,
        "breakfasts": 4,
        "meal_irregularity": np.std([0, 10, 20, 30], ddof=1),
        "first_record": 7.25,
        "late_nights": 1,
        "active_days": 5,
        "laboratory_days": 0,
        "papers": 2,
    }
    assert indicators.table.loc["ann", list(expected)].to_dict() == pytest.approx(expected)
    assert indicators.table.loc["cat"].dropna().to_dict() == {"papers": 0}
    assert indicators.about["papers"].family == "research" and "gender" not in indicators.table
    assert indicators.summary()["explanation"].str.endswith(".").all()


def test_row_order_and_the_sign_of_payments_do_not_matter(campus):
    data = campus.dataset
    frame = data.checkins.frame.sample(frac=1, random_state=0)
    other = CheckIns(frame.assign(amount=-frame["amount"]))
    first, second = (
        find_indicators(Sources(each, places=data.places)).table for each in (data.checkins, other)
    )
    pd.testing.assert_frame_equal(first, second, check_exact=True)


def test_dates_without_times_give_no_times_of_day(campus):
    frame = campus.dataset.checkins.frame
    table = find_indicators(
        Sources(CheckIns(frame.assign(local=frame["local"] // 86400 * 86400, timed=False)))
    ).table
    assert "library_days" in table and not {"late_nights", "first_record", "routine_entropy"} & set(table)


def test_places_are_known_by_type_then_name_unless_chosen():
    assert [kind_of(name) for name in ("第二食堂", "Library Café", "Syllabus Hall", "Schoolkantine")] == [
        "canteen",
        "canteen",
        "",
        "canteen",
    ]
    checkins = log(("a", "03 08:00", "B7", None, None), ("b", "03 08:00", "Library Shop", None, None))
    places = Places(pd.DataFrame({"place": ["b7", "Library Shop"], "type": ["Library", "shop"]}))

    def readers(places=None, **chosen):
        table = find_indicators(Sources(checkins, places=places), PlaceParameters(**chosen)).table
        return list(table.index[table["library_days"] > 0])

    assert (readers(), readers(places), readers(libraries=("B7",))) == (["b"], ["a"], ["a"])
    with pytest.raises(InputError, match="no place 'C9'"):
        readers(libraries=("C9",))


def test_wifi_gives_hours_online():
    data = simulate_wifi(30, 7, 0)
    stays = clean_stays(data.wifi, data.places)
    hours = find_indicators(Sources(stays_as_checkins(stays), stays=stays)).table["online_hours"]
    days = (stays.frame["local"] // 86400).nunique()
    assert hours.sum() * days * 3600 == pytest.approx((stays.frame["end"] - stays.frame["start"]).sum())


def test_ties_lend_only_their_earlier_grade():
    ids = pd.Index(list("abcd"))
    ends = {
        name: pd.Categorical(list(text), ids) for name, text in (("student_a", "aab"), ("student_b", "bcd"))
    }
    ties = Ties("evidence", ids, pd.DataFrame({**ends, "clear": [True, True, False]}))
    listed = pd.DataFrame({"student": ids, "grade_1": [1.0, 2, 4, 8], "grade_2": [50.0, 60, 70, 80]})
    sources = Sources(students=StudentList(listed), ties=ties)
    table = find_indicators(sources).table
    assert list(table["clear_ties"]) == [2, 1, 1, 0]
    assert list(table["ties_earlier_grade"].fillna(-1)) == [3, 1, 1, -1]
    assert "ties_earlier_grade" not in find_indicators(sources, grade="grade_1").table


@pytest.mark.parametrize(
    ("columns", "latest", "earlier"),
    [
        (["G3", "G1", "G2"], "G3", ["G1", "G2"]),
        (["latest_grade", "previousGPA"], "latest_grade", ["previousGPA"]),
        (["score 1 2025", "score 2 2024"], "score 1 2025", ["score 2 2024"]),
        (["排名 9", "排名 10"], "排名 10", ["排名 9"]),
        (["gpa all", "gpa 13s", "cs 65"], "gpa 13s", []),
    ],
)
def test_names_put_grades_in_order(columns, latest, earlier):
    assert latest_grade(pd.DataFrame(dict.fromkeys(columns, range(20)))) == latest
    assert earlier_grades(latest, columns) == earlier


def test_effort_groups_follow_planted_diligence_and_say_how(campus):
    data = campus.dataset
    newcomer = StudentList(pd.concat([data.students.frame, pd.DataFrame({"student": ["new"]})]))
    groups = find_effort_groups(find_indicators(Sources(data.checkins, newcomer, data.places)))
    summary = groups.summary()
    assert list(summary["group"]) == list(range(1, 9))
    assert summary["share"].sum() == pytest.approx((groups.group > 0).mean())
    assert "often in the library" in groups.descriptions[1].lower()
    assert "seldom in the library" in groups.descriptions[8].lower()
    diligence = (
        pd.Series(campus.truth["diligence"].to_numpy(), data.students.people()).groupby(groups.group).mean()
    )
    assert diligence[1] > diligence[8] + 1
    rare = campus.truth["rare_user"].to_numpy()
    ungrouped = (groups.group[data.students.people()] == 0).to_numpy()
    assert ungrouped[rare].mean() > 0.6 and ungrouped[~rare].mean() < 0.03
    assert groups.members().loc["new", "effort_description"] == "Too little data"


def test_small_and_empty_schools_get_fewer_groups_or_a_message():
    def groups(count, **columns):
        listed = pd.DataFrame({"student": [f"s{n}" for n in range(count)], **columns})
        return find_effort_groups(find_indicators(Sources(students=StudentList(listed))), EffortParameters())

    assert len(groups(20, attendance=np.linspace(0.5, 1, 20)).descriptions) == 4
    assert len(groups(40, attendance=[0.5, 1] * 20).descriptions) == 2
    with pytest.raises(InputError, match="at least 10 students"):
        groups(6, attendance=np.linspace(0.5, 1, 6))
    with pytest.raises(InputError, match="records of study"):
        groups(20)
    with pytest.raises(MissingData):
        find_indicators(Sources())
    empty = log(("a", "03 08:00", "Canteen", None, 1.0)).where(np.array([False]))
    assert find_indicators(Sources(empty)).table.empty
