"""Whose tag worked, going by the sightings."""

import numpy as np
import pandas as pd

from socialink.schoolyard.contacts import Touches
from socialink.schoolyard.parts import Part


def _seconds_heard(tag: np.ndarray, time: np.ndarray, end: float) -> tuple[pd.Series, float] | None:
    """Each tag's heard time, and the interval at which tags report. None if tags are noted only once."""
    heard = pd.DataFrame({"tag": tag, "time": time}).drop_duplicates().sort_values(["tag", "time"])
    gaps = -heard.groupby("tag")["time"].diff(-1)
    # A sighting vouches for its tag for as long as nine in ten of a usual tag's silences last.
    beat = (
        gaps.groupby(heard["tag"]).quantile(0.9, interpolation="lower").quantile(0.5, interpolation="lower")
    )
    if np.isnan(beat):
        return None
    return gaps.fillna(end + beat - heard["time"]).clip(upper=beat).groupby(heard["tag"]).sum(), beat


def heard_shares(part: Part, children: pd.Index) -> pd.DataFrame:
    """Child × break: the share of the break for which the tag was heard.

    Empty where there is no record of sightings, or no sign that the child was at that break.
    """
    shares = pd.DataFrame(np.nan, index=children, columns=range(len(part.breaks)))
    sightings = part.data.sightings
    if sightings is None:
        return shares
    for number, each in enumerate(part.breaks):
        rows = each.rows["sightings"]
        tags, time = sightings.codes("student")[rows], sightings.frame["time"].to_numpy()[rows]
        if len(rows) and (found := _seconds_heard(tags, time, time.max())):
            seconds, beat = found
            share = seconds.set_axis(sightings.names("student")[seconds.index]) / (np.ptp(time) + beat)
            shares[number] = share.reindex(each.children, fill_value=0.0).round(9)
    return shares


def from_working_tags(touches: Touches, part: Part, shares: pd.DataFrame) -> Touches:
    """Without each break's contacts of children whose tag was heard for at most half of it."""
    keep = np.ones(len(touches), bool)
    for each, poor in zip(part.breaks, (shares.reindex(touches.children) <= 0.5).to_numpy().T, strict=True):
        during = touches.rows_between(each.start, each.end)
        keep[during] &= ~poor[touches.first[during]] & ~poor[touches.second[during]]
    return touches.where(keep)
