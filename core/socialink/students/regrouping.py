"""Groups that split or merged. Only ties whose change passed its test can cause either."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from socialink.network.graph import Network
from socialink.network.groups import NO_GROUP, find_groups
from socialink.progress import Progress
from socialink.students.company import Company


def _chains(edges: np.ndarray, count: int) -> np.ndarray:
    links = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def _broken(
    company: Company,
    whole: np.ndarray,
    weights: np.ndarray,
    remains: np.ndarray,
    changed: np.ndarray,
    progress: Progress,
) -> list[tuple[tuple[str, ...], ...]]:
    """The parts of each group of the ties `whole` that falls apart when only `remains` are left."""
    if not changed.any():
        return []
    group = find_groups(Network(company.students, company.pairs[whole], weights[whole]), 1.0, progress).at(1)
    one, other = company.pairs.T
    inside = (group[one] == group[other]) & (group[one] != NO_GROUP)
    part = _chains(company.pairs[inside & remains], len(group))
    cut = np.isin(group, group[one[inside & changed & (part[one] != part[other])]])
    members = pd.DataFrame({"group": group[cut], "part": part[cut], "student": company.students[cut]})
    found = []
    for _, rows in members.groupby("group"):
        parts = sorted((tuple(ids) for _, ids in rows.groupby("part")["student"]), key=len, reverse=True)
        # A pair that parts is a lost tie, not a group that splits.
        if len(rows) > 2:
            found.append(tuple(parts))
    return found


def regroupings(
    company: Company,
    together: np.ndarray,
    absent: np.ndarray,
    lost: np.ndarray,
    gained: np.ndarray,
    progress: Progress,
) -> pd.DataFrame:
    """A row per group that changed.

    `together` has each tie's meetings in each period, and `absent` flags where it is all but missing.
    """
    before, after = np.maximum(together, 1).astype(float).T
    earlier, later = ~absent.T
    rows = [("split", parts) for parts in _broken(company, earlier, before, later, lost, progress)]
    rows += [("merged", parts) for parts in _broken(company, later, after, earlier, gained, progress)]
    return pd.DataFrame(rows, columns=["change", "parts"])
