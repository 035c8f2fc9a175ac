"""The entropy of the busiest places through the day."""

import math

import numpy as np
import pandas as pd

from socialink.data.tables import CheckIns
from socialink.progress import SILENT, Progress
from socialink.ties.visits import find_cells, find_visits


def entropy_map(
    log: CheckIns, gamma: float, p: float, most: int, progress: Progress = SILENT
) -> pd.DataFrame:
    """Cell entropy for the `most` busiest places (rows) by each slot's first minute; empty if unvisited."""
    visits = progress.reuse(find_visits, log, gamma)
    cells = progress.reuse(find_cells, visits, p)
    use = pd.Series(cells.visits).groupby(cells.place).sum()
    busiest = use.sort_values(ascending=False, kind="stable").index[:most]
    row = busiest.get_indexer(cells.place)
    values = np.full((len(busiest), math.ceil(1440 / p)), np.nan)
    values[row[row >= 0], cells.slot[row >= 0]] = cells.entropy[row >= 0]
    return pd.DataFrame(values, visits.places[busiest], np.arange(values.shape[1]) * p)
