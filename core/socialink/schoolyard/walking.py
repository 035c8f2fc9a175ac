"""Children who stay side by side."""

import numpy as np
import pandas as pd

from socialink.arrays import linked_sets, numbered_by_size
from socialink.progress import SILENT, Progress
from socialink.schoolyard.areas import tracks_of
from socialink.schoolyard.proximity import Proximity


def walking_groups(proximity: Proximity, together: float = 0.5, progress: Progress = SILENT) -> pd.Series:
    """Each member's walking group, numbered from 1, largest first. Children in no group are not listed.

    Two children are linked if they were in contact for at least the share `together` of the longer of their
    two tracks; a group is a chain of links. A higher share gives fewer, tighter groups.
    """
    tracks, episodes = tracks_of(proximity), proximity.touches.episodes()
    children = episodes.children
    tracked = tracks.tracked_seconds().reindex(children).to_numpy()
    shares = episodes.duration / np.maximum(tracked[episodes.first], tracked[episodes.second])
    by_pair = pd.Series(shares).groupby(episodes.first * len(children) + episodes.second).sum()
    links = by_pair.index[by_pair >= together - 1e-9].to_numpy()
    first, second = np.divmod(links, max(len(children), 1))
    number = numbered_by_size(linked_sets(first, second, len(children)))
    return pd.Series(number, children, np.int64, "walking_group")[number > 0]
