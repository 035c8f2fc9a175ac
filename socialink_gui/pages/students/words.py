"""The words that the Students page uses for statuses, reasons and amounts."""

from collections.abc import Sequence

import pandas as pd

from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.actions import Action, Go, select_student
from socialink_gui.i18n import tr

_CARD_TAB = 2
_MOST_NAMED = 6


def status_words() -> dict[object, str]:
    return {
        "few_ties_seen": tr("Few ties seen"),
        "cannot_tell": tr("Cannot tell"),
        "connected": tr("Connected"),
    }


def reason_words() -> dict[object, str]:
    """In the order that students are listed."""
    return {
        "little_company": tr("Little or no company"),
        "company_stopped": tr("Company stopped lately"),
        "little_but_tied": tr("Little company, but a clear tie"),
        "some_company": tr("Some company, perhaps not regular"),
        "log_too_weak": tr("The log shows too little"),
        "few_records": tr("Too few records"),
        "not_in_log": tr("Not in the log"),
        "company_seen": tr("Regular company seen"),
    }


def records_word(study: Study) -> str:
    if study.company().unit == "visits":
        return tr("Visits")
    return tr("Minutes present") if study.company().heard else tr("Minutes, first to last contact")


def amount(study: Study, records: int) -> str:
    if study.company().unit == "visits":
        return tr("{count:,} [visit|visits]", count=records)
    if study.company().heard:
        return tr("{count:,} [minute|minutes] present", count=records)
    return tr("{count:,} [minute|minutes] between each day's first and last contact", count=records)


def share_word(study: Study) -> str:
    return (
        tr("Share of visits in company")
        if study.company().unit == "visits"
        else tr("Share of time in contact")
    )


def where(study: Study) -> str:
    name = study.get(Scope).school_class
    return tr("In class {name}", name=name) if name else tr("In the whole school")


def named(students: Sequence[str] | pd.Series) -> str:
    """The ids after a colon, if they are few enough for a sentence."""
    return ": " + ", ".join(students) if 0 < len(students) <= _MOST_NAMED else ""


def open_card(student: str) -> Action:
    return [select_student(student), Go("students", _CARD_TAB)]


def position_of_selected(study: Study, students: pd.Series) -> int | None:
    found = (students == study.get(Scope).student).to_numpy().nonzero()[0]
    return int(found[0]) if len(found) else None
