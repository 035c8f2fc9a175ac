"""From a log to everyone's company, and the table of all students."""

import pandas as pd

from socialink.data.tables import CheckIns, Contacts, Positions, Sightings, StudentList
from socialink.progress import SILENT, Progress
from socialink.students.company import Company
from socialink.students.contact_company import contact_company
from socialink.students.visit_company import visit_company
from socialink.ties.methods import find_ties
from socialink.ties.parameters import TieParameters


def find_company(
    log: CheckIns | Contacts,
    gamma: float = TieParameters().gamma,
    students: StudentList | None = None,
    heard: Sightings | Positions | None = None,
    progress: Progress = SILENT,
) -> Company:
    """Each student's company, day by day. It always rests on the evidence method, which tests for chance.

    `gamma` is the meeting window in minutes. For contacts, `heard` says when each tag was present.
    """
    ties = progress.reuse(find_ties, log, TieParameters(method="evidence", gamma=gamma), students)
    if isinstance(log, Contacts):
        return contact_company(log, ties, heard, progress)
    return visit_company(log, gamma, students, ties, progress)


def with_network(statuses: pd.DataFrame, members: pd.DataFrame) -> pd.DataFrame:
    """`Statuses.table` with each student's `betweenness` and `group` from `Study.members()`."""
    table = statuses.merge(members[["student", "betweenness", "group"]], "left", "student")
    return table.fillna({"betweenness": 0.0})
