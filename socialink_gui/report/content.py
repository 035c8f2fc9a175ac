"""Choosing a report's sections and building their blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from socialink.data.dataset import Dataset
from socialink.data.scope import Scope
from socialink.errors import InputError
from socialink.study import Study
from socialink_gui.blocks import Block, Button, Custom, Note, flattened
from socialink_gui.i18n import tr
from socialink_gui.pages import PAGE_TITLES, Tab, load_page
from socialink_gui.report.parameters import ReportParameters

# The pages that each kind of report draws on, in order, with the tables of which each needs one.
_LOGS = ("checkins", "wifi", "contacts", "positions")
_NEEDS = {
    "wifi": ("wifi",),
    "schoolyard": ("contacts", "positions"),
    "behaviour": ("checkins", "wifi"),
    "patterns": ("checkins", "wifi"),
    "accuracy": ("survey",),
}
_PAGES = {
    "school": ("students", "groups", "ties", "overview", *_NEEDS),
    "class": ("students", "groups", "ties", "overview"),
    "student": ("students", "patterns"),
    "schoolyard": ("schoolyard",),
}


@dataclass(frozen=True)
class Offer:
    """A section that a report may hold."""

    key: str
    title: str
    tab: Tab
    chosen: bool


@dataclass(frozen=True)
class Section:
    title: str
    tab: Tab
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Report:
    subject: str
    study: Study
    sections: Sequence[Section]
    # Chosen sections that could not be made, with the reason.
    left_out: Sequence[tuple[str, str]]


def subject_of(study: Study) -> str:
    subject, scope = study.get(ReportParameters).subject, study.get(Scope)
    if subject != "auto":
        return subject
    if scope.student or scope.school_class:
        return "student" if scope.student else "class"
    return "schoolyard" if study.data.is_yard_study() else "school"


def _has(data: Dataset, page: str) -> bool:
    return not data.tables().keys().isdisjoint(_NEEDS.get(page, _LOGS))


def offered_sections(study: Study) -> list[Offer]:
    subject, parameters = subject_of(study), study.get(ReportParameters)
    offers = []
    for page in _PAGES[subject]:
        for tab in load_page(page).tabs if _has(study.data, page) else ():
            if subject in tab.reports and (study.data.has_places or not tab.needs_places):
                key = "-".join(re.findall(r"[a-z0-9]+", f"{page} {tab.title}".lower()))
                chosen = (
                    tab.reported_by_default or key in parameters.add
                ) and key not in parameters.leave_out
                title = tr(tab.title)
                if len(_PAGES[subject]) > 1 and tab.title != PAGE_TITLES[page]:
                    title = f"{tr(PAGE_TITLES[page])}: {title}"
                offers.append(Offer(key, title, tab, chosen))
    return offers


def _focused(study: Study, subject: str) -> Study:
    """The study as the report sees it: on its subject alone, with everyone else unnamed."""
    scope = study.get(Scope)
    if subject == "student":
        if not scope.student:
            raise InputError(tr("Choose a student first: at the top of the window, or with --student."))
        if scope.student not in study.data.people():
            raise InputError(tr("There is no student {id!r} in the data.", id=scope.student))
        return study.using(replace(scope, school_class="", mask_others=True))
    if subject == "class":
        if not scope.school_class:
            raise InputError(tr("Choose a class first: at the top of the window, or with --class."))
        study.shown(study.data.people())
        return study.using(replace(scope, student="", mask_others=True))
    return study.using(replace(scope, school_class="", student=""))


def build_report(study: Study) -> Report:
    subject = subject_of(study)
    offers = [offer for offer in offered_sections(study) if offer.chosen]
    study = _focused(study, subject)
    sections, left_out, said = [], [], set()
    for offer in offers:
        try:
            blocks = list(flattened(offer.tab.build(study), leave_out="screen"))
        except InputError as error:
            left_out.append((offer.title, str(error)))
            continue
        # Pages repeat a caution on every tab; a report says it once.
        fresh = [block for block in blocks if not (isinstance(block, Note) and block.text in said)]
        said |= {block.text for block in blocks if isinstance(block, Note) and block.look != "heading"}
        if printed := [block for block in fresh if not isinstance(block, Button | Custom)]:
            sections.append(Section(offer.title, offer.tab, printed))
    if not sections:
        raise InputError(
            left_out[0][1] if left_out else tr("This report would be empty: no section applies.")
        )
    return Report(subject, study, sections, left_out)
