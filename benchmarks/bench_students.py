"""Who seems alone, and what changed

**All accuracy here is simulated**, on seeds and settings that played no part in setting the test's constants.
"Second" is the simulator in `benchmarks/other_campus.py`, which the test was never tuned on; a twentieth of
its students are made to use their card on one visit in twelve. A listing is right if the student went out
with a friend less than once in ten days. The plain rule lists every student with no clear tie.

A falling-out is planted halfway through 145 days: the student no longer joins their friends. It can show only
if they had company before, so results are split by how often they went out in the first half.

Times are at 9,353 students and 145 days, from tables in memory. No outside tool does this test, so the
reference is the time to find the ties that it rests on.
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.other_campus import OtherCampus
from socialink.data.campus.simulator import simulate_campus
from socialink.study import Study
from socialink.wifi.sample import simulate_wifi

SEED = 101


def first(students=1200, days=145, **knobs):
    campus = simulate_campus(students, days, SEED, **knobs)
    return campus.dataset, campus.truth.assign(regular=campus.truth["outings"] >= days / 10)


def _with_friend(data):
    survey = data.survey.frame
    survey = survey[survey["friend"]] if "friend" in survey else survey
    return data.people().isin([*survey["student_a"], *survey["student_b"]])


def second(students=1200, days=145, **knobs):
    data = OtherCampus(students, days, SEED, **({"friends": 2.4} | knobs)).dataset()
    random, people = np.random.default_rng(SEED), data.people()
    loner = ~_with_friend(data)
    rare = (random.random(len(people)) < 0.05) & ~loner
    log = data.checkins
    kept = ~log.names("student").isin(people[rare])[log.codes("student")] | (random.random(len(log)) < 1 / 12)
    truth = {
        "loner": loner,
        "rare_user": rare,
        "regular": data.students.lookup("outings", people) >= days / 10,
    }
    return replace(data, checkins=log.where(kept)), pd.DataFrame(truth, people)


def wifi(days):
    data = simulate_wifi(400, days, SEED)
    sociable = _with_friend(data)
    return data, pd.DataFrame({"loner": ~sociable, "rare_user": False, "regular": sociable}, data.people())


def unlisted(data, truth):
    return replace(data, students=None), truth


CAMPUSES = {
    "First, 9,353 students": lambda: first(9353),
    "First": first,
    "First, no class list": lambda: unlisted(*first()),
    "First, friends seldom together": lambda: first(together=0.07, loners=0.03),
    "First, friends 70 s apart": lambda: first(friend_lag=70, roommates=0.4),
    "First, times to the minute": lambda: first(resolution=60, outside_class=0.1),
    "First, 70 days": lambda: first(days=70),
    "First, 14 days": lambda: first(days=14),
    "First, times to 15 minutes": lambda: first(600, resolution=900),
    "Second": second,
    "Second, no class list": lambda: unlisted(*second()),
    "Second, friends seldom together": lambda: second(invites=0.025),
    "Second, friends 100 s apart": lambda: second(lag=100),
    "Second, door swipes and roommates": lambda: second(600, doors=0.4, electives=2, roommates=True),
    "Second, 30 days": lambda: second(days=30),
    "Wi-Fi, 100 days": lambda: wifi(100),
    "Wi-Fi, 21 days": lambda: wifi(21),
}


def status_row(name):
    data, truth = CAMPUSES[name]()
    table = Study(data).statuses().table.set_index("student").reindex(truth.index)
    status, few = table["status"], table["status"] == "few_ties_seen"
    return {
        "Campus (145 days unless said)": name,
        "Loners": int(truth["loner"].sum()),
        "Listed": int(few.sum()),
        "Loners listed, %": 100 * few[truth["loner"]].mean(),
        "Listings right, %": 100 * (~truth["regular"][few]).mean(),
        "Plain rule right, %": 100 * (~truth["regular"][table["clear_ties"] == 0]).mean(),
        "Loners called connected": int((status[truth["loner"]] == "connected").sum()),
        "Rare users cannot tell, %": 100 * (status[truth["rare_user"]] == "cannot_tell").mean(),
    }


def change_rows():
    found, others = [], []
    for name, (data, truth) in {
        "First, 60 fall out": first(2000, falling_out_day=72, falling_out_students=60),
        "First, unchanged": first(2000),
        "Second, unchanged": second(2000),
    }.items():
        study = Study(data)
        change = study.change()
        kind = change.students.set_index("student")["change"].reindex(truth.index, fill_value="none")
        planted = truth.get("fell_out", pd.Series(False, truth.index))
        ends = change.ties[["student_a", "student_b"]].isin(set(truth.index[planted]))
        stopped = study.statuses().table.set_index("student")["reason"] == "company_stopped"
        others.append(
            [
                name,
                len(truth),
                (kind[~planted] != "none").sum(),
                (~ends.any(axis=1)).sum(),
                stopped[~planted].sum(),
            ]
        )
        if planted.any():
            bands = pd.cut(
                truth["outings"][planted], [-1, 14, 28, np.inf], labels=["Under 15", "15 to 28", "Over 28"]
            )
            for band, kinds in kind[planted].groupby(bands, observed=True):
                found.append([band, len(kinds), (kinds == "fell").sum(), (kinds == "may_have_fallen").sum()])
    return (
        pd.DataFrame(found, columns=["Outings before", "Fell out", "Shown as fell", "As may have fallen"]),
        pd.DataFrame(
            others, columns=["Campus", "Students", "Students listed", "Ties listed", "Company stopped"]
        ),
    )


def speed_table():
    study = Study(simulate_campus(9353, 145, SEED).dataset)
    steps = {
        "Ties": study.ties,
        "Everyone's status": study.statuses,
        "Groups, betweenness and classes": study.classes,
        "Two periods compared": study.change,
        "One card": lambda: study.card("S0001"),
    }
    seconds = []
    for step in steps.values():
        start = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - start)
    return pd.DataFrame(
        {"Step": list(steps), "Seconds": seconds, "Share of ties": np.divide(seconds, seconds[0])}
    )


def run():
    statuses = pd.DataFrame(map(status_row, CAMPUSES))
    found, others = change_rows()
    return {
        "Few ties seen": statuses,
        "A planted falling-out": found,
        "Changes listed that were not planted": others,
        "Speed": speed_table(),
    }
