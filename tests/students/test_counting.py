"""The counts under the status test, against plain versions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from socialink.data.dataset import Dataset
from socialink.data.tables import CheckIns, Contacts
from socialink.students.company import totals
from socialink.students.shifts import Shift, find_shift
from socialink.students.trails import find_touches, find_trails
from socialink.study import Study
from socialink.ties.visits import find_visits
from tests.students.logs import MONDAY, couples, outings_log

swipes = st.lists(
    st.tuples(st.integers(0, 3), st.integers(1, 900), st.integers(0, 2)), min_size=1, max_size=50
)


@given(swipes, st.integers(0, 200))
def test_touches_match_brute_force(rows, window):
    visits = find_visits(CheckIns(pd.DataFrame(rows, columns=["student", "time", "place"])), 0.5)
    trails, count = find_trails(visits), len(visits.students)
    pairs = [(a, b) for a in range(count) for b in range(count) if a != b]
    wanted = []
    for row, (a, b) in enumerate(pairs):
        for mine in range(trails.start[a], trails.start[a + 1]):
            theirs = visits.time[(visits.student == b) & (visits.place == trails.place[mine])]
            lag = np.abs(theirs - trails.time[mine]).min(initial=window + 1)
            wanted += [(row, mine, lag)] if lag <= window else []
    found = find_touches(trails, [a for a, _ in pairs], [b for _, b in pairs], window)
    assert list(zip(*found, strict=True)) == wanted


@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.integers(3, 5), st.integers(0, 900), st.integers(1, 200)),
        min_size=1,
        max_size=25,
    )
)
def test_minutes_in_contact_count_each_second_once(rows):
    frame = pd.DataFrame(rows, columns=["student_a", "student_b", "time", "duration"])
    company = Study(Dataset(contacts=Contacts(frame.assign(time=frame["time"] + MONDAY)))).company()
    for student, present, talking in zip(
        company.students, totals(company.seen), totals(company.accompanied.value), strict=True
    ):
        seconds = {t for a, b, start, n in rows if int(student) in (a, b) for t in range(start, start + n)}
        assert talking * 60 == pytest.approx(len(seconds), abs=0.01)
        assert present * 60 == pytest.approx(max(seconds) + 1 - min(seconds), abs=0.01)


def test_visits_in_company_are_the_outings_and_a_party_counts_once():
    data = outings_log(lambda day: [*couples(day, 4), *([[0, 1, 2, 3]] if day % 3 == 0 else [])])
    accompanied = totals(Study(data).company().accompanied.value)
    # One pair of swipes in ten is too far apart to count as close.
    assert accompanied[:4] == pytest.approx(37, abs=5)
    assert accompanied[4:56] == pytest.approx(55, abs=8)
    assert not accompanied[56:].any()


def test_a_pair_is_credited_with_no_more_than_its_meetings_beyond_chance(study):
    ties = study.ties().table()
    beyond = np.maximum(ties["meetings"] - ties["expected"], 0)
    assert (totals(study.company().together.value) <= beyond + 0.01).all()


@given(st.lists(st.floats(1e-9, 1), min_size=1, max_size=30))
def test_q_values_are_benjamini_and_hochbergs(chances):
    shift = Shift(np.full(len(chances), 0.5), np.array(chances))
    assert shift.q_values() == pytest.approx(stats.false_discovery_control(chances))


@pytest.mark.parametrize("burst", [1, 4])
def test_steady_rates_seldom_pass_for_a_shift_even_in_bursts(burst):
    random = np.random.default_rng(0)
    exposure = random.uniform(0.3, 1, (4000, 12)) * np.repeat([1, 0.5], 6)
    value = burst * random.poisson(8 * exposure).astype(float)
    shift = find_shift(value, value, exposure, np.arange(12) >= 6)
    assert 0.002 < (shift.chance[shift.ratio < 1] < 0.01).sum() / 4000 < 0.015
