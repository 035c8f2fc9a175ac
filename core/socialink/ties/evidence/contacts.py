"""The evidence for each pair in a log of face-to-face contacts."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import betainc

from socialink.arrays import ranks_within, run_starts
from socialink.data.tables import DAY, StudentList
from socialink.progress import SILENT, Progress
from socialink.stats import false_discovery_rates
from socialink.ties.contacts import Spells
from socialink.ties.evidence.classes import Classes
from socialink.ties.evidence.encounters import INNER, REGULARS
from socialink.ties.evidence.profiles import row_products, unit_rows
from socialink.ties.evidence.verdicts import CLEAR
from socialink.ties.pairs import Pairs

# Spells less than this many seconds apart are one occasion.
OCCASION = 120
# A contact of this many seconds counts half: a brief one is mostly two people passing.
_PASSING = 60
# Chance itself differs from pair to pair, as a gamma distribution of this shape.
_EVENNESS = 4.0
_MOMENT = 300
# Every total is padded by this share of the usual one, or a few minutes could be all that a pupil has.
_UNSEEN = 0.25


def _strength(
    a: np.ndarray, b: np.ndarray, time: np.ndarray, occasions: np.ndarray, students: int
) -> np.ndarray:
    """The pair's share of both students' time: higher if their other companions are alike, lower if it
    came in many small pieces."""
    total = np.bincount(np.r_[a, b], np.r_[time, time], students)
    padded = total + _UNSEEN * float(np.median(total[total > 0]))
    share = time / np.sqrt(padded[a] * padded[b])
    companions = csr_array((np.r_[share, share] ** 2, (np.r_[a, b], np.r_[b, a])), (students, students))
    alike = row_products(unit_rows(companions), a, b)
    return np.sqrt(share * ((alike + 0.03) / 1.03 * 3 / (occasions + 2)) ** 0.4)


def _mingling(spells: Spells, classes: Classes) -> np.ndarray:
    """For each spell, the share of contact just then that is not between classmates: high in breaks, when
    pupils choose their company, and low in lessons. It is 1 without a class list."""
    moment = np.unique(spells.start // _MOMENT, return_inverse=True)[1]
    in_class = np.bincount(moment, spells.seconds * classes.shared(spells.a, spells.b))
    return 1 - (in_class / (np.bincount(moment, spells.seconds) + _PASSING))[moment]


def by_chance(a: np.ndarray, b: np.ndarray, count: np.ndarray, classes: Classes) -> np.ndarray:
    """Each pair's expected `count`, from how active both are and whom else they mix with.

    It is the higher of two levels: that between the two students' classes, and that of their regulars
    beyond the closest few, which finds classes and sets that no list gives.
    """
    students = len(classes.code)
    owner, counts = np.r_[a, b], np.r_[count, count]
    total = np.bincount(owner, counts, students)
    group = classes.code + 1
    groups = group.max(initial=0) + 1
    of_group = np.bincount(group, total, groups)
    _, block = np.unique(
        np.minimum(group[a], group[b]) * groups + np.maximum(group[a], group[b]), return_inverse=True
    )
    could = of_group[group[a]] * of_group[group[b]]
    could = np.where(group[a] == group[b], (could - np.bincount(group, total**2)[group[a]]) / 2, could)
    by_class = np.bincount(block, count)[block] * total[a] * total[b] / could

    rank = ranks_within(owner, counts)
    level = np.bincount(owner, counts * ((rank >= INNER // 2) & (rank < REGULARS - INNER)), students)
    return np.maximum(by_class, np.sqrt(level[a] * level[b]) / (REGULARS - INNER - INNER // 2))


def weigh_contacts(spells: Spells, students: StudentList | None, progress: Progress = SILENT) -> Pairs:
    """Every pair that was in contact, sorted by `a`, then `b`, with the columns of the evidence method."""
    progress.report("Weighing contacts")
    classes, everyone = Classes.of(spells.students, students), len(spells.students)
    new_pair = run_starts(spells.a, spells.b)
    pair, a, b = new_pair.cumsum() - 1, spells.a[new_pair], spells.b[new_pair]
    meetings = np.bincount(pair)
    pause = spells.start - np.roll(spells.start + spells.seconds, 1)
    new_occasion = new_pair | (pause >= OCCASION)
    of_occasion, length = pair[new_occasion], np.bincount(new_occasion.cumsum() - 1, spells.seconds)
    # A day counts by the root of its time together, so that one long sitting is less than a daily habit.
    new_day = (new_pair | (pause >= DAY / 3))[new_occasion]
    by_day = np.bincount(new_day.cumsum() - 1, length**2 / (length + _PASSING))
    time = np.bincount(of_occasion[new_day], np.sqrt(by_day))

    # An occasion counts once, and once more each time that its length doubles.
    count = np.bincount(of_occasion, 1 + np.log2(np.maximum(length / OCCASION, 1)))
    usual = by_chance(a, b, count, classes)
    p_value = betainc(count, _EVENNESS, usual / (usual + _EVENNESS))
    shared, q_value = classes.shared(a, b), np.ones(len(a))
    for family, tests in zip(
        (~shared, shared), classes.possible_pairs(np.ones(everyone, bool)).sum(axis=0), strict=True
    ):
        q_value[family] = false_discovery_rates(p_value[family], tests)
    chosen = np.bincount(pair, spells.seconds * _mingling(spells, classes)) / np.bincount(
        pair, spells.seconds
    )
    strength = _strength(a, b, time, np.bincount(of_occasion), everyone) * chosen**0.07
    return {
        "a": a,
        "b": b,
        "strength": strength / strength.max(),
        "meetings": meetings,
        "expected": by_chance(a, b, meetings.astype(float), classes),
        "q_value": q_value,
        "clear": q_value <= CLEAR,
    }
