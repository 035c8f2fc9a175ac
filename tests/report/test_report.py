import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtCore import Qt

from socialink import __version__
from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink.data.scope import Scope
from socialink.data.tables import CheckIns
from socialink.errors import InputError
from socialink.study import Study
from socialink_gui.pages.report import Preview
from socialink_gui.report.content import offered_sections
from socialink_gui.report.parameters import ReportParameters
from socialink_gui.report.writing import class_file_names, write_class_reports, write_report
from tests.driving import settle, show

ODD_NAMES = ["图书馆", "Łąka", '#read("x")', "<b>x</b>", "$a^2$ *b*"]


@pytest.fixture(scope="module")
def campus():
    data = simulate_campus(90, 40, seed=2).dataset
    frame = data.checkins.frame
    renamed = dict(zip(frame["place"].value_counts().index, ODD_NAMES, strict=False))
    return replace(data, checkins=CheckIns(frame.assign(place=frame["place"].cat.rename_categories(renamed))))


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def ids_in(path):
    return set(re.findall(r"S\d+", " ".join(pages_of(path))))


def with_every_section(study):
    return study.using(ReportParameters(add=[offer.key for offer in offered_sections(study)]))


def test_the_command_needs_no_display_or_fonts_and_names_stay_text(campus, tmp_path):
    write_campus(campus, tmp_path)
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment["FONTCONFIG_FILE"] = str(tmp_path / "fonts.conf")
    words = ["report", "checkins.csv", "--students", "students.csv", "--out", "r.pdf", "--title", "#Zoë"]
    subprocess.run([sys.executable, "-m", "socialink_gui", *words], cwd=tmp_path, env=environment, check=True)
    pages = pages_of(tmp_path / "r.pdf")
    assert all(name in pages[0] for name in [*ODD_NAMES, "#Zoë", "Busiest places"])
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    assert all(text in pages[-1] for text in ("Meeting window", "Limits", __version__))


def test_a_class_report_names_nobody_outside_the_class(qapp, campus, tmp_path):
    listed = campus.students.frame
    members = set(listed["student"][listed["class"] == "7A"])
    outsider = min(set(listed["student"]) - members)
    study = Study(campus).using(Scope(school_class="7A"))
    ties = study.ties().table()
    assert (ties["student_a"].isin(members) != ties["student_b"].isin(members)).any()
    study = with_every_section(study)
    study = study.using(replace(study.get(ReportParameters), subject="class"), Scope("", "", "7A", outsider))
    write_report(study, tmp_path / "r.pdf")
    assert ids_in(tmp_path / "r.pdf") == members


def test_a_student_report_names_only_that_student(qapp, campus, tmp_path):
    student = Study(campus).ties().pairs["student_a"][0]
    write_report(with_every_section(Study(campus).using(Scope(student=student))), tmp_path / "r.pdf")
    assert ids_in(tmp_path / "r.pdf") == {student}
    assert "simulated" in pages_of(tmp_path / "r.pdf")[0]


def test_every_class_gets_its_own_file(qapp, campus, tmp_path):
    study = Study(campus)
    keys = [offer.key for offer in offered_sections(study.using(ReportParameters(subject="class")))]
    brief = ReportParameters(leave_out=[key for key in keys if key != "ties-class-circle"])
    paths = write_class_reports(study.using(brief), tmp_path / "classes")
    classes = campus.students.frame.astype("str").groupby("class")["student"].agg(set)
    assert [ids_in(path) for path in paths] == classes.tolist()


def test_class_file_names_are_safe_and_distinct():
    names = class_file_names(["7b", "7B", "../7B", "PC*", "PC"])
    assert names == ["class-7b.pdf", "class-7B-2.pdf", "class-7B-3.pdf", "class-PC.pdf", "class-PC-2.pdf"]


@pytest.mark.parametrize(
    ("scope", "cause"), [(Scope(student="?"), "no student"), (Scope("", "", "?"), "no class")]
)
def test_an_unknown_subject_is_refused_and_nothing_is_written(campus, tmp_path, scope, cause):
    with pytest.raises(InputError, match=cause):
        write_report(Study(campus).using(scope), tmp_path / "r.pdf")
    assert not list(tmp_path.iterdir())


def test_the_preview_follows_the_ticked_sections(window, campus):
    show(window, campus)
    window.top_bar.classes.setCurrentIndex(1)
    show(window, page="report")
    preview = window.page_view.findChild(Preview)
    whole = preview.page_count
    for row in range(1, preview.sections.count()):
        preview.sections.item(row).setCheckState(Qt.CheckState.Unchecked)
    settle(window)
    assert 3 <= preview.page_count < whole
