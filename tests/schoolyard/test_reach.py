from itertools import combinations, cycle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import socialink
from socialink.errors import InputError
from socialink.schoolyard.analysis import find_proximity
from socialink.schoolyard.reach import NEVER_SEEN, STOPPED_EARLY
from tests.schoolyard.yards import playing, yard

FRIENDS = playing("ABCDEF")


def flagged(data):
    children = find_proximity(data).children.query("status != 'within_reach'")
    return {child: (row.status, row.reason) for child, row in children.iterrows()}


def heard(children, end=600):
    return [(child, time) for child in children for time in range(0, end, 5)]


@given(st.integers(0, 600), st.integers(1, 600))
def test_one_contact_is_hard_to_reach_whenever_it_was(time, duration):
    assert flagged(yard([*FRIENDS, ("X", "A", time, duration)])) == {
        "X": ("hard_to_reach", "one contact seen")
    }


def test_one_early_contact_in_a_real_break_looks_easiest_but_is_not(shared_data):
    rows = socialink.read(shared_data / "schoolyard" / "break").contacts.frame
    contacts = list(rows[["student_a", "student_b", "time", "duration"]].itertuples(index=False))
    children = find_proximity(yard([*contacts, ("X", "904", rows["time"].min(), 5)])).children
    assert children["temporal_in"].idxmin() == children["availability_in"].idxmin() == "X"
    assert children.at["X", "status"] == "hard_to_reach"


def test_a_child_with_no_contact_is_listed_as_hard_to_reach():
    assert flagged(yard(FRIENDS, listed={"A": "1", "X": "1"})) == {"X": ("hard_to_reach", NEVER_SEEN)}
    sighted = yard(FRIENDS, sightings=heard("ABCDEFX"))
    assert flagged(sighted) == {"X": ("hard_to_reach", "no contact seen")}
    assert find_proximity(sighted).children.at["X", "availability_in"] == 0


def test_little_contact_and_early_leaving_are_named():
    brief = [("X", "A", time, 2) for time in (100, 580)]
    assert flagged(yard([*FRIENDS, *brief, *playing("AY", end=200)])) == {
        "X": ("hard_to_reach", "little contact time"),
        "Y": ("hard_to_reach", STOPPED_EARLY),
    }


def test_a_sociable_child_who_misses_the_later_days_is_not_called_hard_to_reach():
    later = [row for day in (1, 2) for row in playing("ABCDEF", day * 86_400, day * 86_400 + 600)]
    assert flagged(yard(playing("ABCDEFX") + later)) == {"X": ("left_out", STOPPED_EARLY)}


def test_so_is_a_quieter_child_who_was_absent_from_the_last_day():
    later = [row for day in (1, 2) for row in playing("ABCDEF", day * 86_400, day * 86_400 + 600)]
    assert flagged(yard(FRIENDS + playing("AX", end=400) + later)) == {"X": ("left_out", STOPPED_EARLY)}


@pytest.mark.parametrize(
    ("partners", "seconds", "listed"), [("ABCD", 20, False), ("A", 20, True), ("ABCD", 10, True)]
)
def test_over_hours_a_child_who_mixes_is_listed_only_for_very_little_contact(partners, seconds, listed):
    times = range(0, 30_000, 300)
    usual = [(a, b, time, 100) for time in times for a, b in combinations("ABCDEF", 2)]
    own = [("X", partner, time, seconds) for time, partner in zip(times, cycle(partners))]
    assert ("X" in flagged(yard(usual + own))) == listed


def test_a_class_that_went_home_early_is_not_hard_to_reach():
    early, late = "abcdefghij", "ABCDEFGHIJKL"
    contacts = playing(early + late, end=200) + playing(late, 200)
    assert not flagged(yard(contacts, listed=dict.fromkeys(early, "1") | dict.fromkeys(late, "2")))


def test_a_pair_that_meets_nobody_else_is_hard_to_reach():
    assert flagged(yard(FRIENDS + playing("XY"))) == dict.fromkeys(
        "XY", ("hard_to_reach", "kept to a small circle")
    )


def test_a_small_playgroup_in_the_same_file_is_not():
    data = yard(FRIENDS + playing("GHIJKLMNOPQRSTUV"))
    assert not flagged(data)
    assert "2 large sets" in find_proximity(data).notes[0]


@pytest.mark.parametrize(("seconds", "left_out"), [(300, True), (305, False)])
def test_a_tag_heard_for_at_most_half_of_the_break_is_left_out(seconds, left_out):
    found = find_proximity(yard(FRIENDS, sightings=heard("BCDEF") + heard("A", seconds)))
    assert (found.children.at["A", "status"] == "left_out") == left_out
    assert ("A" not in found.matrices["geodesic"]) == left_out


def test_a_friends_flat_battery_does_not_make_a_child_look_alone():
    data = yard(FRIENDS + playing("XY"), sightings=heard("ABCDEFX") + heard("Y", 200))
    assert {status for status, _ in flagged(data).values()} == {"left_out"}


def test_a_failed_logger_is_not_a_lonely_child():
    fixes = [(child, time, 0, 0) for child in "ABC" for time in range(100)]
    fixes += [("alone", time, 50, 0) for time in range(100)] + [("failed", time, 0, 1) for time in range(10)]
    assert flagged(yard(positions=fixes)) == {
        "alone": ("hard_to_reach", "no contact seen"),
        "failed": ("left_out", "mostly not tracked"),
    }


def test_sightings_with_other_ids_are_refused():
    with pytest.raises(InputError, match="same ids"):
        find_proximity(yard(FRIENDS, sightings=heard("XYZ")))


def test_the_samples_planted_children_are_found(sample):
    statuses = {child: status for child, (status, _) in flagged(sample).items()}
    assert statuses == {"B08": "left_out", "B09": "hard_to_reach", "C09": "hard_to_reach"}
