"""Who seems alone, and what changed

**Accuracy here is simulated**, except at the real school, and on a seed that played no part in setting the
test's constants. Other seeds of "First" (the app's own simulator) and "Second" (`benchmarks/other_campus.py`)
did. "Third" (`benchmarks/third_campus.py`) informed only the cap on how much of a school can be listed. In
the last two, a twentieth of the students are made to use their card on one visit in twelve. A listing is
right if the student went out with a friend less than once in ten days. The plain rule lists every student
with no clear tie. Where nobody is listed, the app says that the log cannot show who is alone.

A falling-out is planted halfway through 145 days: the student no longer joins their friends. It can show only
if they had company before, so results are split by how often they went out before it.

Times are at 9,353 students and 145 days, from tables in memory. No outside tool does this test, so the
reference is the time to find the ties that it rests on.
"""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks.harness import SHARED_DATA
from benchmarks.other_campus import OtherCampus
from benchmarks.third_campus import ThirdCampus
from socialink.data.campus.simulator import simulate_campus
from socialink.data.reading.files import read
from socialink.study import Study
from socialink.wifi.sample import simulate_wifi

SEED = 404


def first(students=1200, days=145, seed=0, **knobs):
    campus = simulate_campus(students, days, SEED + seed, **knobs)
    return campus.dataset, campus.truth.assign(regular=campus.truth["outings"] >= days / 10)


def _with_friend(data):
    survey = data.survey.frame
    survey = survey[survey["friend"]] if "friend" in survey else survey
    return data.people().isin([*survey["student_a"], *survey["student_b"]])


def _swiping(data, use):
    """The log if each student swiped on only their share `use` of visits."""
    log = data.checkins
    share = use.reindex(log.names("student")).to_numpy()[log.codes("student")]
    return replace(data, checkins=log.where(np.random.default_rng([SEED, 1]).random(len(log)) < share))


def second(students=1200, days=145, **knobs):
    return _with_rare_users(OtherCampus(students, days, SEED, **({"friends": 2.4} | knobs)).dataset(), days)


def third(students=1200, days=145, **knobs):
    return _with_rare_users(ThirdCampus(students, days, SEED, **knobs).dataset(), days)


def _with_rare_users(data, days):
    people, loner = data.people(), ~_with_friend(data)
    rare = (np.random.default_rng([SEED, 2]).random(len(people)) < 0.05) & ~loner
    regular = data.students.lookup("outings", people) >= days / 10
    truth = pd.DataFrame({"loner": loner, "rare_user": rare, "regular": regular}, people)
    return _swiping(data, pd.Series(np.where(rare, 1 / 12, 1), people)), truth


def wifi(days):
    data = simulate_wifi(400, days, SEED)
    sociable = _with_friend(data)
    return data, pd.DataFrame({"loner": ~sociable, "rare_user": False, "regular": sociable}, data.people())


def unlisted(data, truth):
    return replace(data, students=None), truth


def uneven(data, truth):
    """A quarter of the students swipe on only 10% to 70% of their visits."""
    random = np.random.default_rng([SEED, 3])
    use = np.where(random.random(len(truth)) < 0.25, random.uniform(0.1, 0.7, len(truth)), 1)
    return _swiping(data, pd.Series(use, truth.index)), truth


CAMPUSES = {
    "First, no class list": lambda: unlisted(*first()),
    "First, friends seldom together": lambda: first(together=0.07, loners=0.03),
    "First, friends 70 s apart": lambda: first(friend_lag=70, roommates=0.4),
    "First, times to the minute": lambda: first(resolution=60, outside_class=0.1),
    "First, uneven card use": lambda: uneven(*first()),
    "First, most lessons swiped": lambda: first(600, lesson_swipes=0.8, timetable=0.9, timetable_spread=90),
    "First, 90 days": lambda: first(days=90),
    "First, 14 days": lambda: first(days=14),
    "First, times to 15 minutes": lambda: first(600, resolution=900),
    "Second, 3,000 students": lambda: second(3000),
    "Second, no class list": lambda: unlisted(*second()),
    "Second, friends seldom together": lambda: second(invites=0.025),
    "Second, friends often together": lambda: second(invites=0.15),
    "Second, friends 100 s apart": lambda: second(lag=100),
    "Second, uneven card use": lambda: uneven(*second()),
    "Second, door swipes and roommates": lambda: second(600, doors=0.4, electives=2, roommates=True),
    "Second, 30 days": lambda: second(days=30),
    "Third, 3,000 students": lambda: third(3000),
    "Third, friends 120 s apart": lambda: third(lag=120),
    "Third, lunches only": lambda: third(lunch_only=True),
    "Wi-Fi, 100 days": lambda: wifi(100),
    "Wi-Fi, 21 days": lambda: wifi(21),
}


def _judged(study, truth):
    return truth.join(study.statuses().table.set_index("student")[["status", "clear_ties"]])


def _status_row(name, table):
    few, loner, right = table["status"] == "few_ties_seen", table["loner"], ~table["regular"]
    return {
        "Campus (145 days unless said)": name,
        "Loners": int(loner.sum()),
        "Listed": int(few.sum()),
        "Loners listed, %": 100 * few[loner].mean(),
        "Listings right, %": 100 * right[few].mean(),
        "Plain rule right, %": 100 * right[table["clear_ties"] == 0].mean(),
        "Loners called connected": int((table["status"][loner] == "connected").sum()),
        "Rare users cannot tell, %": 100 * (table["status"][table["rare_user"]] == "cannot_tell").mean(),
    }


def status_rows():
    classes = (first(30, seed=seed, loners=0.1) for seed in range(20))
    judged = pd.concat([_judged(Study(data), truth) for data, truth in classes], ignore_index=True)
    yield _status_row("First, 20 lone classes of 30", judged)
    for name, make in CAMPUSES.items():
        data, truth = make()
        yield _status_row(name, _judged(Study(data), truth))


def change_tables(unchanged):
    data, truth = first(2000, falling_out_day=72, falling_out_students=60)
    parted, fell_out = Study(data), truth.index[truth["fell_out"]]
    kind = parted.change().students.set_index("student")["change"][fell_out]
    bands = pd.cut(
        truth["outings"][fell_out], [-1, 14, 28, np.inf], labels=["Under 15", "15 to 28", "Over 28"]
    )
    shown = {"Fell out": 1, "Shown as fell": kind == "fell", "As may have fallen": kind == "may_have_fallen"}
    found = pd.DataFrame(shown).groupby(bands.rename("Outings before"), observed=True).sum().reset_index()

    others = []
    for name, study, planted in [
        ("First, 60 fall out", parted, set(fell_out)),
        ("First, unchanged", unchanged, set()),
        ("Second, unchanged", Study(second(2000)[0]), set()),
    ]:
        change, table = study.change(), study.statuses().table
        kinds = change.students["change"][~change.students["student"].isin(planted)]
        others.append(
            {
                "Campus": name,
                "Students": len(table),
                "Fell or rose": kinds.isin(["fell", "rose"]).sum(),
                "May have fallen": (kinds == "may_have_fallen").sum(),
                "Ties": (~change.ties[["student_a", "student_b"]].isin(planted).any(axis=1)).sum(),
                "Company stopped": (
                    table["reason"][~table["student"].isin(planted)] == "company_stopped"
                ).sum(),
            }
        )
    return found, pd.DataFrame(others)


def school_table():
    """Statuses from five days of contacts, against the friends that the surveyed pupils have."""
    files = SHARED_DATA / "highschool2013"
    data = read(
        files / "HighSchool2013_proximity_net.csv.gz",
        students=files / "HighSchool2013_metadata.txt",
        survey=files / "HighSchool2013_friendship_network.csv.gz",
    )
    pairs = pd.DataFrame(
        np.sort(data.survey.frame[["student_a", "student_b"]].astype("str"))
    ).drop_duplicates()
    table = Study(data).statuses().table
    friends = table["student"].map(pairs.stack().value_counts()).groupby(table["status"].rename("Status"))
    return friends.agg(**{"Pupils": "size", "Surveyed": "count", "Mean friends": "mean"}).reset_index()


def speed_table(study):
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
    rows = list(status_rows())
    data, truth = first(9353)
    large = Study(data)
    speed = speed_table(large)
    found, others = change_tables(large)
    tables = {
        "Few ties seen": pd.DataFrame([_status_row("First, 9,353 students", _judged(large, truth)), *rows]),
        "A planted falling-out": found,
        "Changes listed that were not planted": others,
        "Speed": speed,
    }
    return tables | ({"A real school (highschool2013)": school_table()} if SHARED_DATA.is_dir() else {})
