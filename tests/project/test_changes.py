"""Leaving places out, telling what an import did, and finding who is who."""

import pytest

from socialink.data.project.identifying import Roster
from socialink.data.project.outcome import outcome_of
from socialink.data.project.project import Project, WasErased
from socialink.data.project.storage import open_project
from socialink.data.reading.files import read_with_summary
from socialink.errors import InputError
from socialink_gui.cli import main
from tests.project.test_format import SECRET
from tests.project.test_project import everything_in, imported


def log(path, *rows):
    lines = (f"{card},2025-03-05 12:{minute:02},{place}\n" for card, minute, place in rows)
    path.write_text("card,time,place\n" + "".join(lines))
    return path


def test_a_place_stays_out_until_it_is_included(school, tmp_path, capsys):
    def places_after(*arguments):
        assert not main([*map(str, arguments)])
        return list(open_project(path).dataset().checkins.names("place"))

    path, later = tmp_path / "p.socialink", log(tmp_path / "later.csv", (77770002, 0, "CANTEEN"))
    places_after("import", school, "--out", path)
    places_after("project", path, "--rename", "Gate [in]=Gate", "--rename", "Gate [out]=Gate")
    assert places_after("project", path, "--exclude-place", "canteen") == ["Gate"]
    assert places_after("import", later, "--out", path) == ["Gate"]
    assert "No rows added, 1 left out for an excluded day or place." in capsys.readouterr().out
    assert places_after("project", path, "--include-place", "Canteen", "--exclude-place", "Gate") == [
        "Canteen"
    ]
    with pytest.raises(InputError, match="no place 'Moon'"):
        open_project(path).excluding_places(["Moon"])


def test_the_command_keeps_top_ups_if_asked(tmp_path):
    cards, path = (
        log(tmp_path / "a.csv", ("A", 0, "Hall"), ("A", 1, "Online top-up")),
        tmp_path / "p.socialink",
    )
    for options, rows in ([], 1), (["--keep-top-ups"], 2):
        assert not main(["import", str(cards), "--out", str(path), *options])
        assert len(open_project(path).dataset().checkins) == rows


def test_an_excluded_place_does_not_keep_an_erased_code(tmp_path):
    project = imported(log(tmp_path / "a.csv", (77770001, 0, "Hall"), (77770002, 0, "Locker 77770001")))
    code = project.look_up("77770001")
    project = project.excluding_places([f"Locker {code}"]).erasing(code)
    assert code.lower() not in everything_in(project, tmp_path)
    assert project.dataset().checkins is None


def test_every_row_of_an_import_is_accounted_for(tmp_path):
    before = imported(log(tmp_path / "a.csv", ("A", 0, "Hall"), ("B", 0, "Hall"))).erasing("B")
    rows = ("A", 0, "Hall"), ("A", 1, "Hall"), ("A", 1, "Hall"), ("B", 2, "Hall"), ("Guest", 3, "Hall")
    sources = read_with_summary(log(tmp_path / "b.csv", *rows)).sources
    assert (
        str(outcome_of(before, sources, before.adding(sources)))
        == "1 row added, 2 already there and counted once, 1 left out for an erased student, 1 skipped."
    )
    assert str(outcome_of(Project(), sources, Project().adding(sources))).startswith(
        "3 rows added, 1 already"
    )


def test_a_code_is_found_although_misread(school, user_folder):
    (user_folder / "secret.key").write_text(SECRET)
    project = imported(school)
    for typed in "S36NVUK07L", "s36nvuko71", "536NVUKO7I":
        assert project.look_up(typed) == "S36NVUKO7L"
    assert list(Roster(project, [school / "list.csv"]).find("s36nvuk0")) == ["S36NVUKO7L"]
    with pytest.raises(WasErased):
        project.erasing("20190001").look_up("S36NVUKO7L")


def test_the_roster_finds_names_in_any_order_and_omits_the_erased(tmp_path):
    (tmp_path / "a.csv").write_text(
        "student,First name,Surname,Parent name\n1,Zoë,Marsh,Kim\n2,Bo,Marsh,Kim\n", "utf-8"
    )
    (tmp_path / "b.csv").write_text("学号,姓名\n3,王小明\n", "utf-8")
    project = imported(log(tmp_path / "log.csv", *((card, 0, "Hall") for card in "1234"))).erasing("2")
    roster = Roster(project, [tmp_path / "a.csv", tmp_path / "b.csv"])
    found = {typed: sorted(map(roster.name, roster.find(typed))) for typed in ("", "marsh zoe", "小明", "Bo")}
    assert found == {
        "": ["", "Zoë Marsh", "王小明"],
        "marsh zoe": ["Zoë Marsh"],
        "小明": ["王小明"],
        "Bo": [],
    }
