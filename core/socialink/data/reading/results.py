"""Telling Socialink's own results from data, for they are often saved beside it.

A table of ties would otherwise pass for a survey, and agree with itself perfectly.
"""

from collections.abc import Iterable

# A header that has all the names of one entry is a result.
_SIGNATURES = [
    set(names.split())
    for names in (
        "student_a student_b strength meetings",
        "student_a student_b friend classmates evidence",
        "student_a student_b change q_value",
        "student_a student_b estimated_type",
        "student status company_share",
        "student status contact_seconds",
        "student group betweenness",
        "student change q_value",
        "student actual predicted model",
        "student bicluster",
        "student item share_of_all",
        "student active_days routine_entropy",
        "student place type start end minutes",
        "group size members",
        "Student With Strength Meetings",
        "Student Status Why",
        "Student Status Betweenness",
        "Group Students Members",
        "place meetings expected",
    )
]


def is_result(header: Iterable[str]) -> bool:
    return any(map(set(header).issuperset, _SIGNATURES))
