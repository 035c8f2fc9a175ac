"""The evidence method's entry point."""

import numpy as np

from socialink.data.tables import CheckIns, Contacts, StudentList
from socialink.progress import SILENT, Progress
from socialink.ties.contacts import find_spells
from socialink.ties.evidence.checkins import weigh_pairs
from socialink.ties.pairs import Pairs, as_ties
from socialink.ties.parameters import TieParameters
from socialink.ties.result import Ties
from socialink.ties.shortlist import Among, Shortlist
from socialink.ties.visits import find_visits

_COLUMNS = {
    "a": np.int32,
    "b": np.int32,
    "strength": np.float64,
    "meetings": np.int32,
    "expected": np.float64,
    "q_value": np.float64,
    "clear": np.bool_,
}


def _columns(pairs: Pairs) -> Pairs:
    return {name: pairs[name].astype(kind, copy=False) for name, kind in _COLUMNS.items()}


def evidence_ties(
    log: CheckIns | Contacts,
    parameters: TieParameters,
    students: StudentList | None = None,
    progress: Progress = SILENT,
    among: Among = (),
) -> Ties:
    """Score each pair by how far its time together is above chance, with no labels.

    Chance allows for crowds, each student's activity and habits, and shared timetables, whether or not
    `students` gives the classes. `strength` runs from 0 to 1, `expected` is the meetings that chance accounts
    for, and `q_value` is the share of false ties among those at least as sure. A `clear` tie has q ≤ 0.05.
    Only the meeting window γ and `all_pairs` are taken from `parameters`. See docs/evidence.md.
    """
    ids = log.people()
    shortlist = Shortlist(ids, "strength", everything=parameters.all_pairs, always="clear", among=among)
    shortlist.offer({name: np.empty(0, kind) for name, kind in _COLUMNS.items()})
    if isinstance(log, Contacts):
        from socialink.ties.evidence.contacts import weigh_contacts

        if len((spells := progress.reuse(find_spells, log)).a):
            shortlist.offer(_columns(progress.reuse(weigh_contacts, spells, students)))
    elif len(visits := progress.reuse(find_visits, log, parameters.gamma)):
        evidence = progress.reuse(weigh_pairs, visits, students)

        def offer(pairs: Pairs) -> None:
            shortlist.offer(_columns(pairs | {"expected": evidence.expected(pairs)}))

        offer(evidence.pairs)
        if parameters.all_pairs or among:
            wanted = (ids.isin(among) | parameters.all_pairs) & (evidence.scene.sizes > 0)
            parts = evidence.scene.split(np.flatnonzero(wanted), parts=8)
            progress.map("Weighing the other pairs", lambda some: offer(evidence.others(some, wanted)), parts)
    return as_ties("evidence", ids, shortlist.pairs(), "expected", "q_value", "clear")
