"""Who is hard to reach, and for whom we cannot tell."""

import numpy as np
import pandas as pd

from socialink.arrays import linked_sets
from socialink.schoolyard.contacts import Touches
from socialink.schoolyard.parts import Part
from socialink.schoolyard.tracks import Tracks

STATUSES = {"hard_to_reach": "Hard to reach", "left_out": "Cannot tell", "within_reach": "Within reach"}
# Shares of the usual child's contact time and availability, below which a child is hard to reach.
LITTLE_CONTACT = 0.25
LITTLE_AVAILABILITY = 0.5
# Over hours, time in contact varies so widely that a quarter of the usual can be plenty. A child who had
# this many seconds, and met half the usual number of children, is listed only below the smaller share.
_AMPLE_SECONDS = 900
_VERY_LITTLE_CONTACT = 0.125
# A class of this size that went home early lowers the availability that is expected of its children.
_SMALLEST_CLASS = 10
# This many children who meet only each other are a playgroup of their own, not children who are cut off.
_SMALLEST_PLAYGROUP = 6
NEVER_SEEN = "no record; maybe absent or no tag"
STOPPED_EARLY = "no late contact; maybe left"


def _circles(touches: Touches) -> tuple[np.ndarray, np.ndarray]:
    """Each child's set of children linked by contacts, and its size."""
    sets = linked_sets(touches.first, touches.second, len(touches.children))
    return sets, np.bincount(sets)[sets]


def large_sets(touches: Touches) -> np.ndarray:
    """Each child's circle, except that a small one counts with the largest."""
    sets, sizes = _circles(touches)
    return np.where(sizes >= _SMALLEST_PLAYGROUP, sets, sets[sizes.argmax()]) if len(sets) else sets


def _tracked_shares(part: Part, tracks: Tracks) -> pd.Series:
    """For each child with positions, the share of their breaks that the positions cover."""
    lengths = sum((each.end - each.start) * tracks.children.isin(each.children) for each in part.breaks)
    return tracks.tracked_seconds() / lengths


def _stopped_early(touches: Touches) -> pd.Series:
    """Whether a third of all contacts came after the child's last."""
    order = pd.Series(np.tile(np.arange(len(touches)), 2))
    last = order.groupby(touches.children[np.concatenate([touches.first, touches.second])]).max()
    return last < len(touches) * 2 / 3


def _usual(part: Part, episodes: Touches, shares: pd.DataFrame, available: pd.Series) -> pd.DataFrame:
    """What the median child had in the breaks that each child attended with a working tag."""
    seconds, availability = np.full((2, *shares.shape), np.nan)
    for number, each in enumerate(part.breaks):
        during = episodes.rows_between(each.start, each.end)
        company = pd.Series(episodes.where(during).seconds_in_company(), index=episodes.children)
        present = shares.index.isin(each.children) & ~(shares[number] <= 0.5)
        if present.any():
            seconds[present, number] = np.median(company.reindex(shares.index[present], fill_value=0))
            availability[present, number] = np.median(available[present])
    usual = {
        "seconds": pd.DataFrame(seconds).sum(axis=1),
        "availability": pd.DataFrame(availability).mean(axis=1),
    }
    return pd.DataFrame(usual).set_axis(shares.index)


def _little_contact(table: pd.DataFrame, usual_seconds: pd.Series) -> pd.Series:
    seconds, partners = table["contact_seconds"], table["partners"]
    mixes = (seconds >= _AMPLE_SECONDS) & (partners >= partners[partners > 0].median() / 2)
    return seconds < np.where(mixes, _VERY_LITTLE_CONTACT, LITTLE_CONTACT) * usual_seconds


def _class_availability(part: Part, available: pd.Series) -> pd.Series:
    """The median in each child's class, among those with a contact. Empty for a small class, or none."""
    listed = part.data.students
    if listed is None or "class" not in listed:
        return available * np.nan
    classes = listed.lookup("class", available.index).astype("str").to_numpy()
    by_class = available.where(available > 0).groupby(classes)
    return by_class.transform("median").where(by_class.transform("count") >= _SMALLEST_CLASS)


def judge_reach(
    part: Part, touches: Touches, shares: pd.DataFrame, available: pd.Series, tracks: Tracks | None
) -> pd.DataFrame:
    """Each child's `status` and its `reason`, with the counts behind them.

    `available` is V in for the children in the temporal graph. Contacts with a child who is left out
    still count for the partner, who would otherwise look alone because of a friend's flat battery.
    `tracks` is given if the contacts were worked out from them: they then show whose logger worked.
    """
    children = shares.index
    episodes = touches.episodes()
    counts = {
        "contacts": episodes.per_child(),
        "partners": episodes.partners(),
        "contact_seconds": episodes.seconds_in_company(),
    }
    table = pd.DataFrame(counts, index=touches.children).reindex(children, fill_value=0)
    in_graph = children.isin(available.index)
    sets = pd.Series(large_sets(touches), touches.children)
    available = (available / sets.map(sets.value_counts())).reindex(children).fillna(0.0)
    usual = _usual(part, episodes, shares, available)
    listening = shares.notna().any(axis=None)
    heard = shares.mean(axis=1).fillna(0.0 if shares.notna().any().all() else np.nan)
    table["tag_heard"] = heard
    silent = (heard <= 0.5) & ~(shares > 0.5).any(axis=1) & ~in_graph
    recorded = children.isin(np.concatenate([each.children for each in part.breaks]))
    expected = usual["availability"].clip(upper=_class_availability(part, available))
    cut_off = available < LITTLE_AVAILABILITY * expected
    missed_last = ~children.isin(part.breaks[-1].children)
    gone = cut_off & ~listening & _stopped_early(touches).reindex(children, fill_value=False)
    circle = pd.Series(_circles(touches)[1], touches.children).reindex(children)
    signs = [
        (NEVER_SEEN, ~recorded & ~listening),
        ("no contact seen", table["contacts"] == 0),
        ("one contact seen", table["contacts"] == 1),
        ("little contact time", _little_contact(table, usual["seconds"])),
    ]
    untracked = np.zeros(len(children), bool)
    if tracks is not None:
        brief = _tracked_shares(part, tracks).reindex(children, fill_value=0.0) <= 0.5
        untracked = brief & np.any([cut_off, *(holds for _, holds in signs)], axis=0)
    reasons = [
        ("left_out", "tag never heard", silent & (heard == 0)),
        ("left_out", "tag mostly not heard", silent),
        ("left_out", "mostly not tracked", untracked),
        *(("hard_to_reach", *sign) for sign in signs),
        ("left_out", "partners' tags not heard", ~in_graph),
        ("hard_to_reach", "kept to a small circle", cut_off & (circle < _SMALLEST_PLAYGROUP)),
        ("left_out", STOPPED_EARLY, gone & (missed_last | (table["contact_seconds"] >= usual["seconds"]))),
        ("hard_to_reach", STOPPED_EARLY, gone),
        ("hard_to_reach", "few paths lead to this child", cut_off),
    ]
    statuses, texts, conditions = zip(*reasons, strict=True)
    table.insert(0, "status", np.select(conditions, statuses, "within_reach"))
    table.insert(1, "reason", np.select(conditions, texts, ""))
    return table
