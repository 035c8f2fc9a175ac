"""The check-in methods read straight from their definitions, and random logs to try them on."""

import math
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import combinations, pairwise
from statistics import multimode

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from socialink.data.tables import CheckIns


def random_log(seed, students=7, places=3, rows=90, step=1, span=4000, days=3, zones=False, extras=False):
    random = np.random.default_rng(seed)
    time = random.integers(-1, days - 1, rows) * 86_400 + random.integers(0, span, rows) // step * step
    frame = pd.DataFrame(
        {
            "student": [f"s{each}" for each in random.integers(6, 6 + students, rows)],
            "place": [f"p{each}" for each in random.integers(8, 8 + places, rows)],
            "time": time,
            "local": time + (np.where(time > 1000, -17_100, 28_800) if zones else 0),
        }
    )
    if extras:
        frame["timed"] = random.random(rows) < 0.9
        frame["activity"] = random.choice(["meal", "shop", "door", None], rows)
        frame["amount"] = random.choice([1.5, 2, 7.25, -3, np.nan], rows)
        frame.loc[frame["activity"] == "door", "amount"] = np.nan
    return CheckIns(frame)


logs = st.builds(
    random_log,
    seed=st.integers(0, 10_000),
    students=st.sampled_from([7, 2, 12]),
    places=st.sampled_from([3, 1, 6]),
    step=st.sampled_from([1, 60, 300]),
    span=st.sampled_from([4000, 600, 86_400]),
    zones=st.booleans(),
    extras=st.booleans(),
)


def timed_rows(log):
    return [row for row in log.frame.itertuples() if getattr(row, "timed", True)]


def visits_of(log, gamma):
    visits, last = [], {}
    for row in sorted(timed_rows(log), key=lambda row: row.time):
        if row.time - last.get((row.student, row.place), -math.inf) > round(gamma * 60, 6):
            visits.append(row)
        last[row.student, row.place] = row.time
    return visits


def meetings_by_pair(visits, seconds):
    """For each pair, (time, Δt, place, local time) of its meetings, in order."""
    meetings = defaultdict(list)
    for one, other in combinations(visits, 2):
        if one.student != other.student and one.place == other.place and other.time - one.time <= seconds:
            pair = tuple(sorted((one.student, other.student)))
            meetings[pair].append((other.time, other.time - one.time, other.place, other.local))
    return {pair: sorted(each) for pair, each in meetings.items()}


def entropies(visits, p):
    cells = defaultdict(Counter)
    for visit in visits:
        cells[visit.place, visit.local % 86_400 // (p * 60)][visit.student] += 1
    return {
        cell: -sum(n / seen.total() * math.log(n / seen.total()) for n in seen.values())
        for cell, seen in cells.items()
    }


def likeness(log):
    values = defaultdict(list)
    for row in timed_rows(log):
        activity = getattr(row, "activity", "all")
        if isinstance(activity, str):
            values[activity, "time", row.student].append(row.local % 86_400)
            if not math.isnan(getattr(row, "amount", math.nan)):
                values[activity, "amount", row.student].append(row.amount)
    raw = {}
    for key, each in values.items():
        mode = min(multimode([value // 60 * 60 for value in each] if key[1] == "time" else each))
        raw[key] = np.array([np.mean(each), np.ptp(each), mode, *np.percentile(each, [0, 25, 50, 75, 100])])
    scaled = defaultdict(lambda: np.zeros(8))
    for key, summary in raw.items():
        peers = np.array([other for name, other in raw.items() if name[:2] == key[:2]])
        scaled[key] = (summary - peers.min(0)) / np.where(np.ptp(peers, 0) > 1e-9, np.ptp(peers, 0), np.inf)
    activities = list(log.names("activity")) if "activity" in log else ["all"]

    def between(a, b):
        return {
            name: math.exp(
                -sum(
                    ((scaled[name, kind, a] - scaled[name, kind, b]) ** 2).sum()
                    for kind in ("time", "amount")
                )
            )
            * ((name, "time", a) in raw and (name, "time", b) in raw)
            for name in activities
        }

    return between


def scores(log, parameters):
    """Every pair's columns. Decimals keep weights that a float would round to zero."""
    method, q = parameters.method, Decimal(parameters.q)
    visits = visits_of(log, parameters.gamma)
    meetings = meetings_by_pair(visits, round(parameters.gamma * 60, 6))
    p = parameters.p if method == "seba" else 1440
    entropy = entropies(visits, p)
    gaps = {pair: [None] + [b[0] - a[0] for a, b in pairwise(each)] for pair, each in meetings.items()}
    if parameters.full_gap == "longest":
        full_gap = max([1] + [gap for each in gaps.values() for gap in each[1:]])
    else:
        full_gap = parameters.full_gap * 3600
    at_place = Counter((visit.student, visit.place) for visit in visits)
    in_all = Counter(visit.student for visit in visits)
    rows = {}
    for pair, each in meetings.items():
        cells, personal, temporal = defaultdict(Decimal), 0, 0
        for (_, apart, place, local), gap in zip(each, gaps[pair], strict=True):
            cell = place, local % 86_400 // (p * 60)
            fresh = 1 if gap is None else min(1, gap / full_gap)
            cells[cell] += (
                1 if method == "ebm" else Decimal(-apart / 60 / parameters.tau).exp() * Decimal(fresh)
            )
            personal = max(personal, -math.log(math.prod(at_place[s, place] / in_all[s] for s in pair)))
            temporal += math.exp(-entropy[cell]) * (1 if gap is None else 1 - math.exp(-0.2 * gap / 86_400))
        rows[pair] = {
            "meetings": len(each),
            "diversity": sum((c / len(each)) ** q for c in cells.values() if c > 0) ** (1 / (1 - q)),
            "hotspot": sum(float(c) * math.exp(-entropy[cell]) for cell, c in cells.items()),
            "strength": {"lte": float(sum(cells.values())), "pgt": personal * temporal}.get(
                method, len(each)
            ),
        }
    if method in ("seba", "ebm") and rows:
        alpha, beta = (parameters.alpha, parameters.beta) if method == "seba" else (0.483, 0.52)
        top_d, top_f = (max(row[name] for row in rows.values()) or 1 for name in ("diversity", "hotspot"))
        alike = likeness(log)
        for pair, row in rows.items():
            row["strength"] = alpha * float(row["diversity"] / top_d) + beta * row["hotspot"] / top_f
            if method == "seba" and parameters.behaviour_weight:
                row["strength"] += parameters.behaviour_weight * np.mean(list(alike(*pair).values()))
    return rows
