"""Starting, crashing, and About."""

import sys
import threading

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from socialink_gui import launch
from socialink_gui.about import show_about
from socialink_gui.cli import main
from socialink_gui.crash import CrashDialog, CrashReporter, write_log
from socialink_gui.notices import dependencies, is_gpl, library_notice
from tests.driving import settle


@pytest.fixture
def reporter(window, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    return CrashReporter(window)


def look_up_a_student(_=None):
    student = "S4711"
    try:
        return {}[student]
    except KeyError as error:
        raise OSError(2, "Missing", f"class-7B/{student}.csv") from error


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("where", ["job", "thread"])
def test_a_crash_is_shown_and_logged_without_student_data(window, reporter, user_folder, where):
    if where == "job":
        window.jobs.start("failing", look_up_a_student, print)
    else:
        (thread := threading.Thread(target=look_up_a_student)).start()
        thread.join()
    settle(window)
    (dialog,) = window.findChildren(CrashDialog)
    log = (user_folder / "crash.log").read_text("utf-8")
    assert dialog.isVisible()
    assert dialog.details.toPlainText() in log
    assert all(
        part in log for part in ("FileNotFoundError", "Caused by builtins.KeyError", "look_up_a_student")
    )
    assert not any(part in log for part in ("S4711", "class-7B", "/", "\\"))


@pytest.mark.qt_no_exception_capture
def test_a_repeating_error_gives_one_dialog_and_one_report(window, reporter, user_folder):
    for _ in range(5):
        sys.excepthook(MemoryError, MemoryError(), None)
    settle(window)
    assert len(window.findChildren(CrashDialog)) == 1
    assert (user_folder / "crash.log").read_text("utf-8").count("MemoryError") == 1


def test_the_log_keeps_the_latest_reports_and_survives_a_full_disk(user_folder):
    for number in range(30):
        log = write_log(f"report {number}")
    assert [report.split()[-1] for report in log.read_text().split("\n\n")] == list(map(str, range(10, 30)))
    log.unlink()
    log.mkdir()
    assert write_log("report") is None


def test_about_gives_the_licences(window):
    dialog = show_about(window)
    settle(window)
    text = dialog.findChild(QPlainTextEdit).toPlainText()
    assert all(name in text for name in ("PySide6", "LGPL-3.0", "llvmlite", "WenQuanYi", "Redistribution"))


@pytest.mark.parametrize(
    ("licence", "gpl"),
    [
        ("GPL-3.0-only", True),
        ("AGPL-3.0 OR GPL-2.0", True),
        ("(MIT OR Apache-2.0) AND GPL-2.0", True),
        ("GNU General Public License v2 (GPLv2)", True),
        ("LGPL-3.0-only OR GPL-3.0-only", False),
        ("MIT AND (BSD-3-Clause OR GPL-2.0)", False),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", False),
    ],
)
def test_gpl_is_recognised(licence, gpl):
    assert is_gpl(licence) == gpl


def test_no_dependency_is_gpl():
    notices = [library_notice(library) for library in dependencies("socialink")]
    assert len(notices) > 20
    assert not [notice.name for notice in notices if is_gpl(notice.licence) or not notice.licence]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems need no libraries")
def test_missing_system_libraries_are_named(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.setattr(launch, "_loads", lambda name: name not in ("libEGL.so.1", "libxcb-cursor.so.0"))
    assert main([]) == 2
    assert capsys.readouterr().err.endswith("sudo apt install libegl1 libxcb-cursor0\n")
    monkeypatch.setattr(launch, "_loads", lambda _: True)
    assert main([]) == 2
    assert "no display" in capsys.readouterr().err
