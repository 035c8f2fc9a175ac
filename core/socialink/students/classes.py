"""How each class holds together: cohesion, mixing, and the students who bridge groups."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from socialink.data.tables import StudentList
from socialink.network.graph import Network
from socialink.network.groups import NO_GROUP
from socialink.progress import SILENT, Progress
from socialink.students.status import STATUSES

_MIXED_BY = ("gender", "dormitory")
# Mixing is left empty unless ties that ignored the attribute would cross it this many times.
_FEWEST_EXPECTED = 8
_BRIDGES_NAMED = 3


@dataclass(frozen=True, eq=False)
class Classes:
    """`table` has a row per class. `bridges` has a row per student with ties into other groups."""

    table: pd.DataFrame
    bridges: pd.DataFrame


def _pairs_among(count: np.ndarray) -> np.ndarray:
    return count * (count - 1) / 2


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def _mixing(inside: np.ndarray, of_class: np.ndarray, kind: np.ndarray, classes: int) -> np.ndarray:
    """Ties across kinds ÷ those expected if classmates paired at random. Codes of -1 are left out."""
    known = (of_class >= 0) & (kind >= 0)
    ties = inside[known[inside].all(axis=1)]
    crossing = np.bincount(of_class[ties[:, 0]], kind[ties[:, 0]] != kind[ties[:, 1]], classes)
    cells, sizes = np.unique(np.column_stack([of_class, kind])[known], axis=0, return_counts=True)
    alike = np.bincount(cells[:, 0], _pairs_among(sizes), classes)
    possible = _pairs_among(np.bincount(of_class[known], minlength=classes))
    expected = np.bincount(of_class[ties[:, 0]], minlength=classes) * _share(possible - alike, possible)
    return crossing / np.where(expected >= _FEWEST_EXPECTED, expected, np.nan)


def _bridges(network: Network, roster: pd.DataFrame, group: np.ndarray, names: pd.Series) -> pd.DataFrame:
    me, other = np.vstack([network.edges, network.edges[:, ::-1]]).T
    away = group[me] != group[other]
    reached = np.unique(np.column_stack([me, group[other]])[away], axis=0)[:, 0]
    bridges = roster[["student", "group", "betweenness"]].assign(
        other_groups=np.bincount(reached, minlength=len(roster)),
        ties_to_them=np.bincount(me[away], minlength=len(roster)),
    )
    bridges.insert(1, "class", names.array)
    bridges = bridges[(bridges["other_groups"] > 0) & bridges["class"].notna()]
    order = ["other_groups", "ties_to_them", "betweenness"]
    return bridges.sort_values(order, ascending=False, kind="stable", ignore_index=True)


def measure_classes(
    network: Network, roster: pd.DataFrame, listed: StudentList, progress: Progress = SILENT
) -> Classes:
    """Measure each class of `listed`. `roster` is `Study.students()`.

    `cohesion` is the share of pairs of classmates who have a tie, and `linked` the share of the class in its
    largest chain of ties. `inward` is the share of its students' ties that stay in the class. `mixing_*` is 1
    when ties cross gender or dormitory as often as random pairs of classmates do, and 0 when they never do.
    Students with no tie and too few records are left out of these, so that a card left
    unused does not count against a class.
    """
    progress.report("Measuring classes")
    roster = roster.set_index("student").loc[network.students].rename_axis("student").reset_index()
    names = listed.lookup("class", network.students)
    count, everyone = len(names.cat.categories), names.cat.codes.to_numpy().astype(np.int64)
    status, degrees = roster["status"].to_numpy(), network.degrees()
    of_class = np.where(
        (degrees > 0) | ~roster["reason"].isin(["few_records", "not_in_log"]).to_numpy(), everyone, -1
    )
    counted = of_class >= 0

    def total(values: np.ndarray) -> np.ndarray:
        return np.bincount(everyone + 1, values, count + 1)[1:].astype(np.int64)

    ends = of_class[network.edges]
    within = (ends[:, 0] == ends[:, 1]) & (ends[:, 0] >= 0)
    inside, sizes = network.edges[within], total(counted)
    ties_inside = np.bincount(ends[within, 0], minlength=count)
    ties_outside = total(degrees) - 2 * ties_inside
    classmates = Network(network.students, inside, network.weights[within])
    chain = connected_components(classmates.matrix, directed=False)[1]
    largest = np.zeros(count)
    np.maximum.at(largest, of_class[counted], np.bincount(chain)[chain[counted]])
    group = roster["group"].to_numpy(np.int64, na_value=NO_GROUP)
    cells = np.unique(np.column_stack([of_class, group])[counted & (group != NO_GROUP)], axis=0)
    measurable = (sizes > 1) & (total(degrees) > 0)
    bridges = _bridges(network, roster, group, names)
    named = bridges.groupby("class", observed=True).head(_BRIDGES_NAMED)
    table = pd.DataFrame(
        {
            "class": names.cat.categories,
            "students": total(np.ones(len(everyone))),
            **{name: total(status == name) for name in STATUSES},
            "groups": np.bincount(cells[:, 0], minlength=count),
            "ties_inside": ties_inside,
            "ties_outside": ties_outside,
            "cohesion": _share(ties_inside, _pairs_among(sizes) * measurable),
            "linked": _share(largest * (largest > 1), sizes * measurable),
            "inward": _share(2 * ties_inside, total(degrees)),
        }
    )
    for column in _MIXED_BY:
        if column in listed:
            kind = listed.lookup(column, network.students).cat.codes.to_numpy()
            table[f"mixing_{column}"] = _mixing(inside, of_class, kind, count)
    by_class = named["student"].groupby(named["class"].astype("str")).agg(", ".join)
    table["bridges"] = by_class.reindex(table["class"]).fillna("").array
    return Classes(table, bridges)
