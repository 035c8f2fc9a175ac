from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.other_campus import OtherCampus
from socialink.data.campus.simulator import simulate_campus
from socialink.data.dataset import Dataset
from socialink.data.reading.files import read
from socialink.data.tables import CheckIns, StudentList
from socialink.students.parameters import StatusParameters
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink.wifi.sample import sample_wifi
from tests.students.logs import contacts_log, couples, outings_log


def statuses(data, *settings):
    return Study(data).using(*settings).statuses().table.set_index("student")


@pytest.mark.parametrize("listed", [True, False])
def test_loners_are_listed_and_rare_users_are_not(listed):
    campus = simulate_campus(1000, 145, seed=22)
    data, truth = campus.dataset if listed else replace(campus.dataset, students=None), campus.truth
    status = statuses(data)["status"].reindex(truth.index)
    few = status == "few_ties_seen"
    assert few[truth["loner"]].mean() >= 0.9
    assert (truth["outings"][few] < 14.5).mean() >= 0.9
    assert (status[truth["rare_user"]] == "cannot_tell").all()
    assert not (status[truth["loner"]] == "connected").any()


@pytest.mark.parametrize("knobs", [{"invites": 0.15}, {"doors": 0.8}, {"resolution": 60}], ids=str)
def test_on_the_other_simulator_few_are_wrongly_listed_or_called_connected(knobs):
    data = OtherCampus(450, 145, seed=23, friends=2.0, **knobs).dataset()
    table = statuses(data)
    outings = data.students.lookup("outings", table.index)
    listed = outings[table["status"] == "few_ties_seen"]
    assert len(listed) >= 10 and (listed < 14.5).mean() >= 0.85
    assert (table["status"][outings == 0] == "connected").sum() <= 1


def test_one_class_on_its_own_can_show_its_loners():
    campus = simulate_campus(30, 145, seed=8, loners=0.1)
    few = statuses(campus.dataset)["status"] == "few_ties_seen"
    assert few[campus.truth["loner"]].mean() >= 0.5
    assert (campus.truth["outings"][few] < 14.5).all()


@pytest.mark.parametrize(
    ("make", "weakness"),
    [
        (lambda: OtherCampus(600, 30, seed=7, friends=2.4).dataset(), "short"),
        (sample_wifi, "short"),
        (lambda: simulate_campus(200, 100, friendships=False).dataset, "few_connected"),
        (lambda: outings_log(lambda day: couples(day, last=30)), "few_connected"),
        (lambda: contacts_log(days=1), "short"),
    ],
)
def test_a_log_that_could_miss_company_lists_nobody(make, weakness):
    found = Study(make()).statuses()
    assert found.weakness == weakness
    assert "few_ties_seen" not in set(found.table["status"])


@pytest.fixture(scope="module")
def known():
    """56 and 57 go out once a month, 58 never; 59 seldom swipes; 54 and 55 part halfway."""

    def outings(day):
        return couples(day, last=56 if day < 60 else 54) + [[56, 57]] * (day % 30 == 0)

    data = outings_log(outings, swipes=lambda student, day: student != 59 or day % 12 == 0)
    return replace(data, students=StudentList(pd.DataFrame({"student": ["s00", "new"], "class": "7B"})))


def test_each_reason(known):
    table = statuses(known)
    assert set(table["reason"]["s00":"s53"]) == {"company_seen"}
    assert table.loc[["s54", "s58", "s59", "new"], ["status", "reason"]].to_numpy().tolist() == [
        ["cannot_tell", "company_stopped"],
        ["few_ties_seen", "little_company"],
        ["cannot_tell", "few_records"],
        ["cannot_tell", "not_in_log"],
    ]
    assert table["status"]["s56"] != "connected"
    assert table["stopped_from"]["s54"].date() == known.span()[0] + pd.Timedelta(days=60)


def test_asking_for_more_company_lists_the_monthly_pair(known):
    assert statuses(known, StatusParameters(regular_days=4))["status"]["s56"] == "few_ties_seen"


@pytest.mark.parametrize("gamma", [0.2, 30])
def test_an_odd_meeting_window_lists_nobody_who_has_regular_company(campus, gamma):
    few = statuses(campus.dataset, TieParameters(gamma=gamma))["status"] == "few_ties_seen"
    assert (campus.truth["outings"][few] >= 14.5).sum() <= 2


def test_statuses_ignore_row_order_and_the_tie_method(known):
    shuffled = replace(known, checkins=CheckIns(known.checkins.frame.sample(frac=1, random_state=0)))
    pd.testing.assert_frame_equal(statuses(shuffled, TieParameters(method="count")), statuses(known))


def test_contacts():
    table = statuses(contacts_log())
    assert table["status"].value_counts()["connected"] == 20
    assert table["status"][["quiet", "absent"]].tolist() == ["few_ties_seen", "cannot_tell"]


def test_no_pupil_with_a_surveyed_friend_is_listed_at_a_real_school(shared_data):
    files = shared_data / "highschool2013"
    data = read(
        files / "HighSchool2013_proximity_net.csv.gz",
        students=files / "HighSchool2013_metadata.txt",
        survey=files / "HighSchool2013_friendship_network.csv.gz",
    )
    table = statuses(data)
    assert table["reason"][table["company_share"].idxmin()] in ("little_company", "little_but_tied")
    status = table["status"][data.survey.people()]
    assert "few_ties_seen" not in set(status) and (status == "connected").mean() > 0.8


def test_the_card_agrees_with_the_table_and_the_ties(study):
    ties = study.ties().table()
    for row in study.students().iloc[::15].itertuples():
        card = study.card(row.student)
        own = ties[(ties["student_a"] == row.student) | (ties["student_b"] == row.student)]
        assert {*card.ties["with"], row.student} == {*own["student_a"], *own["student_b"], row.student}
        assert len(card.ties) == row.clear_ties == len(card.weekly_ties)
        assert card.ties["strength"].sum() == pytest.approx(row.strength)
        assert card.weeks["records"].sum() == card.places["records"].sum() == card.hours.sum() == row.records
        assert row.status != "connected" or row.clear_ties


def test_the_card_says_where_and_when():
    data = outings_log(couples)
    lunches = data.checkins.frame["time"].min() // 86_400 * 86_400 + 86_400 * np.arange(0, 120, 7) + 43_300
    lunches += np.random.default_rng(0).integers(3400, size=len(lunches))
    extra = [(who, time, "3") for time in lunches for who in ("s58", "s59")]
    frame = pd.concat([data.checkins.frame, pd.DataFrame(extra, columns=["student", "time", "place"])])
    log = CheckIns(frame[["student", "time", "place"]].astype({"student": "str", "place": "str"}))
    card = Study(Dataset(checkins=log)).card("s58")
    assert card.ties[["with", "usual_place", "usual_hour"]].to_numpy().tolist() == [["s59", "3", 12]]
    assert card.hours[0, 12] >= 18 and (card.weeks.index.day_of_week == 0).all()
    assert card.weekly_ties[0] == pytest.approx(1, abs=0.6)
