import os
import sys

import pytest

from socialink_gui.cli import COMMANDS, main
from socialink_gui.cli.self_check import PARTS
from socialink_gui.self_check import commands, formats, window
from socialink_gui.self_check.checks import run_checks


@pytest.mark.parametrize("part", PARTS)
def test_it_passes_and_leaves_the_user_alone(qapp, part, user_folder, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # Each page has its own tests, and a build visits them all.
    monkeypatch.setattr(window, "PAGE_TITLES", {"overview": "Overview", "wifi": "Wi-Fi"})
    variables = dict(os.environ)
    assert main(["self-check", "--only", part]) == 0, capsys.readouterr().out
    assert not [*user_folder.iterdir(), *tmp_path.iterdir()]
    assert all(os.environ.get(name) == variables.get(name) for name in os.environ if "SOCIALINK" in name)


def test_it_runs_every_command():
    assert {line.split()[0] for line in commands.LINES} == set(COMMANDS) - {"self-check"}


def test_a_missing_library_fails_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gpxpy", None)
    monkeypatch.setattr(formats, "checks", lambda: [("read GPX", formats._track)])
    assert main(["self-check", "--only", "formats"]) == 1
    printed = capsys.readouterr().out
    assert "gpxpy" in printed
    assert printed.endswith("1 of 1 checks failed.\n")


def test_an_error_inside_the_window_fails_its_check_alone(capsys):
    def swallowed():
        sys.excepthook(ValueError, ValueError("in a slot"), None)

    assert not run_checks([("first", swallowed), ("second", list)])
    assert capsys.readouterr().out.endswith("1 of 2 checks failed.\n")
