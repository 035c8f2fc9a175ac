"""A report's first and last pages: the answer in plain words, and how it was reached."""

from datetime import date
from typing import Any

from socialink import __version__
from socialink.data.scope import Scope, is_dated
from socialink.study import Study
from socialink.ties.parameters import METHODS, TieParameters
from socialink_gui.blocks import Note
from socialink_gui.i18n import tr
from socialink_gui.report.content import Report
from socialink_gui.report.parameters import ReportParameters

_MOST_FINDINGS = 9
_READING = (
    "The records show who is in the same place at the same time. They do not show who likes whom, or how "
    "anyone feels.",
    "A clear tie is a pair who are together more often than crowds, habits and timetables explain.",
    '"Few ties seen" means that there was enough data for regular company to show, and it did not. '
    '"Cannot tell" means that the data do not show it either way. Neither is a diagnosis.',
    "Use this report to decide whom to look out for and talk with, never as the only ground for a decision.",
)
_SCHOOLYARD_READING = (
    _READING[0],
    "A child is hard to reach who had at most one contact, far less contact time than the usual child, or "
    "few chains of contacts leading to them.",
    "One recording is a snapshot, and a tag can fail. Look at several before drawing a conclusion.",
    _READING[-1],
)
_LIMITS = (
    "Time together that leaves no record is not seen, such as at home or online.",
    "A shared or lent card, device or tag counts as its owner.",
    "Some real friendships are missed, and a few ties can be chance or an unrecorded shared duty.",
    "Ids may be codes, but patterns of time and place can still identify a student. Keep this report as "
    "you would any pupil record, and delete it when it has served its purpose.",
)
_SCHOOLYARD_LIMITS = (
    "Sensors show who stood together, not who is happy or liked.",
    "A tag can miss contacts, and a GPS position can be wrong by several metres.",
    _LIMITS[-1],
)
_MEETINGS = "Two students meet when they are recorded at one place within the meeting window. "
_CONTACTS = "Two students meet when their sensors record them close together. "
_EVIDENCE = (
    "Each pair's meetings are compared with what chance would give, allowing for crowds, for how active "
    "each student is and for shared timetables. A tie is clear when its q-value is at most 0.05, so that "
    "about one clear tie in twenty, at most, is expected to be chance. "
)
_UNTESTED = "Pairs are scored by {method}, which does not test for chance. "
_GROUPS = "Groups are found from the ties by the Louvain method."
_PROXIMITY = (
    "Contacts form a network in time. Proximity from one child to another is the mean cost of the cheapest "
    "chain of contacts between them, in steps, seconds or metres; availability is the share of a child's "
    "contacts from which such a chain exists. Clusters join children whose proximities are alike."
)


def report_title(study: Study, subject: str) -> str:
    scope = study.get(Scope)
    return {
        "school": tr("School report"),
        "class": tr("Class {name}", name=scope.school_class),
        "student": tr("Student {name}", name=scope.student),
        "schoolyard": tr("Schoolyard study"),
    }[subject]


def _period(report: Report) -> str:
    if report.subject == "schoolyard":
        # Here, so that a class or student report does not load the Schoolyard page.
        from socialink_gui.pages.schoolyard.results import part_names, proximity_of

        if len(part_names(report.study)) > 1:
            return proximity_of(report.study).part.name
    span = report.study.period().span()
    if span is None or not is_dated(span):
        return ""
    return (
        tr("Records of {0}").format(span[0])
        if span[0] == span[1]
        else tr("Records from {0} to {1}").format(*span)
    )


def _notes(report: Report, look: str) -> list[str]:
    found = (
        [each for each in section.blocks if isinstance(each, Note) and each.look == look]
        for section in report.sections
    )
    return [notes[0].text for notes in found if notes]


def first_page(report: Report) -> dict[str, Any]:
    simulated = [tr("These are simulated data. No real student appears in this report.")]
    reading = _SCHOOLYARD_READING if report.subject == "schoolyard" else _READING
    return {
        "title": report_title(report.study, report.subject),
        "heading": report.study.get(ReportParameters).heading or tr("Who spends time with whom"),
        "period": _period(report),
        "cautions": (simulated if report.study.data.simulated else []) + _notes(report, "caution")[:2],
        "lists": [
            {"title": tr("In brief"), "items": _notes(report, "lead")[:_MOST_FINDINGS]},
            {"title": tr("How to read this report"), "items": [tr(text) for text in reading]},
        ],
        "contents": tr("Contents"),
        "footer": tr("Confidential: about individual students"),
    }


def _data_rows(report: Report) -> list[tuple[str, str]]:
    rows = []
    for table in report.study.period().tables().values():
        facts = [tr("{count:,} [row|rows]", count=len(table))]
        facts += (
            [tr("{count:,} [student|students]", count=len(people))] if len(people := table.people()) else []
        )
        facts += [tr("{count:,} [place|places]", count=len(table.names("place")))] if "place" in table else []
        if "timed" in table and (untimed := int((~table.frame["timed"]).sum())):
            facts.append(tr("{count:,} [row|rows] with no time of day, left out of meetings", count=untimed))
        rows.append((tr(table.title), ", ".join(facts)))
    return rows


def _parameter_rows(report: Report) -> list[tuple[str, str]]:
    rows = {}
    for section in report.sections:
        for group, names in section.tab.panel().items():
            values, declarations = report.study.get(group), group.declarations()
            for name in names:
                declared, value = declarations[name], getattr(values, name)
                # A value picked from the data may be a student outside the subject.
                free_text = isinstance(value, str | tuple) and not declared.choices
                private = free_text and report.study.get(Scope).mask_others
                matters = values.matters(name) and (report.study.data.has_places or not declared.needs_places)
                if matters and not declared.hidden and not private and declared.text(value):
                    rows[group, name] = tr(declared.label), declared.text(value)
    return list(rows.values())


def _method(report: Report) -> str:
    if report.subject == "schoolyard":
        return tr(_PROXIMITY)
    method = report.study.get(TieParameters).method
    scoring = tr(_EVIDENCE) if method == "evidence" else tr(_UNTESTED, method=tr(METHODS[method]))
    return tr(_MEETINGS if report.study.data.has_places else _CONTACTS) + scoring + tr(_GROUPS)


def last_page(report: Report) -> dict[str, Any]:
    limits = _SCHOOLYARD_LIMITS if report.subject == "schoolyard" else _LIMITS
    parts: list[dict[str, Any]] = [
        {"title": tr("Data"), "pairs": _data_rows(report)},
        {"title": tr("Method"), "text": _method(report)},
        {"title": tr("Parameters"), "pairs": _parameter_rows(report), "narrow": True},
        {"title": tr("Limits"), "items": [tr(text) for text in limits]},
        {"title": tr("Sections left out"), "pairs": list(report.left_out)},
    ]
    return {
        "title": tr("About this report"),
        "parts": [part for part in parts if part.get("text") or part.get("items") or part.get("pairs")],
        "made": tr("Made on {day} with Socialink {version}.", day=date.today(), version=__version__),
    }
