"""Sets of children who were recorded apart, or never met."""

import numpy as np
import pandas as pd

from socialink.arrays import linked_sets
from socialink.data.tables import Contacts, pair_positions

_MOST_IN_A_NAME = 3


def find_playgroups(contacts: Contacts) -> tuple[dict[str, str], pd.Series]:
    """The playgroup of each named recording and of each child. Recordings that share a child are one."""
    if "recording" not in contacts or contacts.frame["recording"].isna().any():
        return {}, pd.Series(dtype="str")
    children, labels = contacts.people(), contacts.names("recording")
    recording = np.tile(contacts.codes("recording"), 2)
    ends = pair_positions(contacts.frame, children)
    sets = linked_sets(recording, len(labels) + np.concatenate(ends), len(labels) + len(children))
    names = {
        number: " + ".join(members[:_MOST_IN_A_NAME]) + " + …" * (len(members) > _MOST_IN_A_NAME)
        for number, members in labels.groupby(sets[: len(labels)]).items()
    }
    of_label, of_child = np.split(pd.Series(sets).map(names).to_numpy(), [len(labels)])
    return dict(zip(labels, of_label, strict=True)), pd.Series(of_child, children, dtype="str")
