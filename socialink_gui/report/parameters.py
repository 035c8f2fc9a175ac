"""What a report is about, and what it holds."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter

SUBJECTS = {
    "auto": "What is chosen at the top",
    "school": "The whole school",
    "class": "One class",
    "student": "One student",
    "schoolyard": "The schoolyard study",
}


@dataclass(frozen=True)
class ReportParameters(Parameters):
    key = "report"
    title = "Report"

    subject: str = parameter(
        "auto",
        "Report on",
        "A class or student report names nobody outside that class or student.",
        choices=SUBJECTS,
    )
    heading: str = parameter(
        "", "Title", "Such as the school's name. Leave empty for a plain title.", option="--title"
    )
    paper: str = parameter("a4", "Paper", "The page size.", choices={"a4": "A4", "us-letter": "US Letter"})
    add: tuple[str, ...] = parameter((), "Add", "Sections to add; --list-sections names them.", hidden=True)
    leave_out: tuple[str, ...] = parameter((), "Leave out", "Sections to leave out.", hidden=True)
