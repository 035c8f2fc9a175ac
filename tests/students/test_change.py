from datetime import date

import pandas as pd
import pytest

from socialink.data.campus.simulator import simulate_campus
from socialink.errors import InputError
from socialink.students.parameters import ChangeParameters
from socialink.study import Study
from tests.students.logs import couples, outings_log


def changed(change):
    return change.students[change.students["change"] != "none"].set_index("student")["change"].to_dict()


def test_a_planted_falling_out_shows(campus, study):
    truth, change = campus.truth, study.change()
    fell = {student for student, kind in changed(change).items() if kind == "fell"}
    planted = set(truth.index[truth["fell_out"]])
    assert set(truth.index[truth["fell_out"] & (truth["outings"] > 28)]) <= fell
    assert len(fell & planted) >= 3 and len(fell - planted) <= 1
    assert (change.ties[["student_a", "student_b"]].isin(planted).any(axis=1)).mean() > 0.85


def test_an_unchanged_campus_shows_almost_nothing():
    change = Study(simulate_campus(600, 145, seed=24).dataset).change()
    assert len(changed(change)) <= 2 and len(change.ties) <= 2


def test_groups_split_and_merge_and_ties_come_and_go():
    def outings(day):
        parties = [[0, 1, 2, 3], [4, 5], [6, 7]] if day < 60 else [[0, 1], [2, 3], [4, 5, 6, 7]]
        return couples(day, 8) + parties * (day % 2)

    change = Study(outings_log(outings)).change()
    assert change.tables()["groups"].to_numpy().tolist() == [
        ["split", "s00, s01 | s02, s03"],
        ["merged", "s04, s05 | s06, s07"],
    ]
    assert change.ties["change"].value_counts().to_dict() == {"lost": 4, "gained": 4}
    assert not changed(change)
    own = change.about(pd.Index(["s03"]))
    assert own.ties["student_a"].tolist() == ["s03", "s03"] and len(own.groups) == 1


def test_using_the_card_less_is_not_a_loss_of_company():
    data = outings_log(couples, swipes=lambda student, day: student != 0 or day < 60 or day % 9 == 0)
    study = Study(data)
    assert changed(study.change()) == {"s01": "companions_away"} and study.change().ties.empty
    assert "company_stopped" not in set(study.statuses().table["reason"])


def test_a_quiet_term_for_the_whole_school_lists_nobody():
    change = Study(outings_log(lambda day: couples(day) if day < 60 or day % 8 < 2 else [])).change()
    assert not changed(change) and change.ties.empty


def test_periods_can_be_chosen_with_a_gap(study):
    change = study.using(ChangeParameters(later_from="2025-06-01", earlier_to="2025-03-31")).change()
    assert (change.earlier, change.later[0]) == ((date(2025, 2, 17), date(2025, 3, 31)), date(2025, 6, 1))


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"later_from": "2030-01-01"}, "at least 2 days"),
        ({"earlier_to": "9999-12-31"}, "at least 2 days"),
        ({"later_from": "2025-04-01", "earlier_to": "2025-04-01"}, "must end"),
        ({"later_from": "autumn"}, "not a date"),
    ],
)
def test_impossible_periods_are_refused(study, choice, message):
    with pytest.raises(InputError, match=message):
        study.using(ChangeParameters(**choice)).change()
