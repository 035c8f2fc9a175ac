"""One entry point for every tie method that works on check-ins or contacts."""

from socialink.data.tables import CheckIns, Contacts, StudentList
from socialink.errors import MissingData
from socialink.progress import SILENT, Progress
from socialink.ties.habits import find_habits
from socialink.ties.parameters import TieParameters
from socialink.ties.result import Ties
from socialink.ties.rivals import rival_ties
from socialink.ties.seba import seba_ties
from socialink.ties.shortlist import Among
from socialink.ties.visits import find_visits

_DEFAULTS = TieParameters()


def find_ties(
    log: CheckIns | Contacts,
    parameters: TieParameters = _DEFAULTS,
    students: StudentList | None = None,
    progress: Progress = SILENT,
    among: Among = (),
) -> Ties:
    """Score how much time each pair of students spends together, by `parameters.method`.

    The result holds the strongest pairs (see `Ties`), and also every pair that met with both ids in `among`.
    `students` gives the classes, which the evidence method uses to allow for shared timetables.
    """
    if parameters.method == "masts":
        raise MissingData("MA-STS needs a Wi-Fi log; run it through Study.ties().")
    if parameters.method == "evidence":
        from socialink.ties.evidence.model import evidence_ties

        return evidence_ties(log, parameters, students, progress, among=among)
    if isinstance(log, Contacts):
        from socialink.ties.contacts import contact_ties

        return contact_ties(log, parameters, progress, among)
    visits = progress.reuse(find_visits, log, parameters.gamma)
    if parameters.method != "seba":
        return rival_ties(visits, parameters, progress, among)
    habits = progress.reuse(find_habits, log) if parameters.behaviour_weight else None
    return seba_ties(visits, parameters, habits, progress, among)
