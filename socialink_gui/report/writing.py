"""Writing one report, or one for every class."""

import re
from dataclasses import replace
from pathlib import Path

from socialink.data.export import made_folder, replacing
from socialink.data.scope import Scope
from socialink.errors import MissingData
from socialink.study import Study
from socialink_gui.i18n import tr
from socialink_gui.report.content import Report, build_report
from socialink_gui.report.parameters import ReportParameters
from socialink_gui.report.typeset import Drawer, prepare


def write_report(study: Study, path: str | Path, draw: Drawer | None = None) -> Report:
    """Write the report that the study's `ReportParameters` and `Scope` ask for. It needs no display.

    From a background job of the window, `draw` must hand the drawing of figures to the interface thread.
    """
    report = build_report(study)
    pdf = prepare(report, study.progress, draw).pdf()
    study.progress.check()
    with replacing(path) as partial:
        partial.write_bytes(pdf)
    return report


def class_file_names(classes: list[str]) -> list[str]:
    """Safe names that stay distinct where letter case does not count."""
    names: dict[str, str] = {}
    for name in classes:
        stem = "class-" + re.sub(r"\W+", "-", name).strip("-")[:60]
        candidates = (
            f"{stem}.pdf" if copy == 1 else f"{stem}-{copy}.pdf" for copy in range(1, len(classes) + 1)
        )
        free = next(each for each in candidates if each.casefold() not in names)
        names[free.casefold()] = free
    return list(names.values())


def write_class_reports(study: Study, folder: str | Path, draw: Drawer | None = None) -> list[Path]:
    listed = study.data.students
    if listed is None or "class" not in listed:
        raise MissingData(tr("A report for every class needs a student list with a class column."))
    classes = listed.names("class").tolist()
    paths = [made_folder(folder) / name for name in class_file_names(classes)]
    study = study.using(replace(study.get(ReportParameters), subject="class"))
    for name, path in zip(classes, paths, strict=True):
        write_report(study.using(replace(study.get(Scope), school_class=name)), path, draw)
    return paths
