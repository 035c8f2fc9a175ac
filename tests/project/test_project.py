import errno
import io
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from socialink.data.project import encryption
from socialink.data.project.format import MANIFEST, WrongPassphrase
from socialink.data.project.identifying import identify
from socialink.data.project.project import Project
from socialink.data.project.storage import open_project, save_project
from socialink.data.reading import limits
from socialink.data.reading.files import read, read_with_summary
from socialink.errors import InputError
from socialink.parameters import Settings
from socialink.samples import load_sample
from socialink_gui.cli import main


def imported(*paths, into=None):
    return (into or Project()).adding(read_with_summary(*paths).sources, "UTC")


def everything_in(project, tmp_path):
    """All text in a project's file, with its tables unpacked."""
    save_project(project, tmp_path / "p.socialink")
    with zipfile.ZipFile(tmp_path / "p.socialink") as archive:
        texts = [archive.read(MANIFEST).decode()]
        for name in archive.namelist()[1:]:
            frame = pd.read_parquet(io.BytesIO(archive.read(name)))
            texts += [
                frame.to_csv(),
                *(str(list(frame[column].cat.categories)) for column in frame.select_dtypes("category")),
            ]
    return " ".join(texts).lower()


def same_data(one, other):
    return one.tables().keys() == other.tables().keys() and all(
        table.frame.equals(other.tables()[kind].frame) for kind, table in one.tables().items()
    )


def test_no_id_name_address_or_unused_column_is_stored(school, tmp_path, user_folder):
    project = imported(school)
    stored = everything_in(project, tmp_path)
    assert "canteen" in stored
    assert [
        text for text in ("2019000", "7777000", "quill", "till-secret", "aa:bb", "aa-bb") if text in stored
    ] == []
    assert [path.name for path in user_folder.iterdir()] == ["secret.key"]
    if os.name == "posix":
        assert {
            path.stat().st_mode & 0o777 for path in (user_folder / "secret.key", tmp_path / "p.socialink")
        } == {0o600}


def test_kept_ids_still_store_no_address(school, tmp_path):
    stored = everything_in(imported(school, into=Project(coded=False)), tmp_path)
    assert "20190001" in stored
    assert "aa:bb" not in stored


def test_codes_are_stable_and_join_in_any_order(school):
    at_once, one_by_one = imported(school), Project()
    for path in sorted(school.iterdir(), reverse=True):
        one_by_one = imported(path, into=one_by_one)
    assert same_data(at_once.dataset(), one_by_one.dataset())
    code = at_once.look_up("20190001")
    assert code == at_once.look_up(" 77770001") == at_once.look_up(code.lower())
    assert all(code in table.people() for table in at_once.dataset().tables().values())
    with pytest.raises(InputError, match="no student"):
        at_once.look_up("123")


def test_another_secret_is_refused_and_never_replaced(school, user_folder):
    project = imported(school)
    (user_folder / "secret.key").unlink()
    with pytest.raises(InputError, match="Cannot use the secret"):
        project.look_up("20190001")
    assert imported(school).look_up("20190001") not in project.dataset().people()
    with pytest.raises(InputError, match="another secret"):
        imported(school / "survey.csv", into=project)


@pytest.mark.parametrize("coded", [True, False])
def test_an_erased_student_leaves_no_trace_and_stays_erased(school, tmp_path, coded):
    project = imported(school, into=Project(coded=coded))
    student, friend = project.look_up("20190001"), project.look_up("20190002")
    views = {"scope": {"student": student}, "wifi": {"pair": [student, friend]}, "ties": {"gamma": 3}}
    project = replace(project, settings=Settings(views)).erasing("77770001")
    assert project.settings.values == {"wifi": {"pair": (friend,)}, "ties": {"gamma": 3}}
    assert student.lower() not in everything_in(project, tmp_path)
    sizes = {"checkins": 2, "wifi": 1, "contacts": 1, "students": 2, "survey": 1}
    project = open_project(tmp_path / "p.socialink")
    for again in [], [school / "cards_20190001.csv", school / "wifi.csv"], [school]:
        project = imported(*again, into=project) if again else project
        assert {kind: len(table) for kind, table in project.dataset().tables().items()} == sizes
        assert student.lower() not in everything_in(project, tmp_path)
    with pytest.raises(InputError, match="erased"):
        project.look_up("20190001")


def test_erasing_by_card_reaches_the_list_that_comes_later(school):
    project = imported(school, into=imported(school / "cards_20190001.csv").erasing("77770001"))
    assert len(project.dataset().people()) == 2


def test_erasing_spares_a_student_whose_number_equals_the_erased_card(tmp_path):
    (tmp_path / "list.csv").write_text("student,card\n1,2\n2,30\n3,1\n")
    (tmp_path / "shop.csv").write_text("student,time,place\n1,5,Shop\n2,6,Shop\n3,7,Shop\n")
    (tmp_path / "gate.csv").write_text("card,time,place\n2,5,Gate\n30,6,Gate\n1,7,Gate\n")
    project = imported(tmp_path, into=Project(coded=False)).erasing("1")
    for each in project, imported(tmp_path, into=project):
        assert each.dataset().checkins.frame[["student", "time"]].values.tolist() == [["2", 6], ["3", 7]] * 2


def test_adding_a_month_and_removing_a_source(school, tmp_path):
    project = imported(school / "cards_20190001.csv").renaming({"gate [in]": "Gate", "Gate [out]": "Gate"})
    (tmp_path / "april.csv").write_text(
        "card,time,place\n77770001,2025-03-04 12:02,Gate [out]\n77770001,2025-04-01 12:00,Gate [in]\n"
    )
    project = imported(tmp_path / "april.csv", into=project)
    assert project.dataset().checkins.frame["place"].tolist() == ["Canteen"] * 2 + ["Gate"] * 3
    assert project.without_source(0).dataset().checkins.frame["place"].tolist() == ["Gate"] * 2
    assert len(replace(project, excluded_days=(date(2025, 3, 4),)).dataset().checkins) == 3


@pytest.mark.parametrize("sample", ["wifi", "schoolyard"])
def test_a_data_set_comes_back_as_it_was_saved(tmp_path, sample):
    data, settings = load_sample(sample), Settings({"ties": {"gamma": 2.0}})
    save_project(Project.of(data, settings), tmp_path / "p.socialink")
    project = open_project(tmp_path / "p.socialink")
    opened = project.dataset()
    assert (opened.simulated, opened.attachments, project.settings) == (True, data.attachments, settings)
    for kind, table in data.tables().items():
        columns = [name for name in table.frame if name != "device"]
        pd.testing.assert_frame_equal(
            *(
                each.frame[columns].sort_values(columns, ignore_index=True)
                for each in (table, opened.tables()[kind])
            ),
            check_dtype=False,
            check_categorical=False,
        )


def test_a_passphrase(school, tmp_path, quick_keys, monkeypatch):
    monkeypatch.setattr(encryption, "_PIECE", 1000)
    project, path = imported(school), tmp_path / "p.socialink"
    save_project(project, path, "crème brûlée")
    stored = path.read_bytes()
    assert MANIFEST.encode() not in stored
    assert same_data(open_project(path, "cre\u0300me brûlée").dataset(), project.dataset())
    assert same_data(read(path, passphrase="crème brûlée"), project.dataset())
    for wrong in "", "creme brulee":
        with pytest.raises(WrongPassphrase):
            open_project(path, wrong)
    for damaged in (
        stored[:-1],
        stored[: 22 + 32 + 1016],
        stored[:99] + bytes([stored[99] ^ 1]) + stored[100:],
    ):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            open_project(path, "crème brûlée")


def test_a_newer_format_and_an_oversized_project_are_refused(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "new.socialink", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps({"format": 2, "padding": " " * 100_000}))
    with pytest.raises(InputError, match="newer Socialink"):
        open_project(tmp_path / "new.socialink")
    monkeypatch.setattr(limits, "PROJECT_BYTES", 50_000)
    with pytest.raises(InputError, match="unpacks to more"):
        open_project(tmp_path / "new.socialink")


def test_a_full_disk_leaves_the_old_project(school, tmp_path, monkeypatch):
    path = tmp_path / "p.socialink"
    path.write_bytes(b"old")
    project = imported(school)

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_project(project, path)
    assert (path.read_bytes(), sorted(each.name for each in tmp_path.iterdir())) == (
        b"old",
        ["p.socialink", "school"],
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork and a limit on file size")
def test_a_save_killed_at_any_byte_leaves_the_old_project(tmp_path):
    path = tmp_path / "p.socialink"
    path.write_bytes(b"old")
    # Past the limit on file size, the system kills the process in mid-write.
    script = """
import os, resource, signal, sys
from socialink.data.project.project import Project
from socialink.data.project.storage import save_project
project = Project(attachments={"plan": bytes(9000)})
for size in 0, 1, 500, 9000:
    if (child := os.fork()) == 0:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        save_project(project, sys.argv[1])
        os._exit(0)
    print(os.waitpid(child, 0)[1] != 0)
"""
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True).split() == ["True"] * 4
    assert path.read_bytes() == b"old"
    save_project(Project(), path)
    assert list(tmp_path.iterdir()) == [path], "what the killed saves left is cleared away"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on file size")
def test_a_disk_that_fills_in_mid_write_leaves_the_old_project_and_no_half_secret(tmp_path, user_folder):
    path = tmp_path / "p.socialink"
    path.write_bytes(b"old")
    script = """
import resource, sys
from socialink.data.project.codes import Secret
from socialink.data.project.project import Project
from socialink.data.project.storage import save_project
resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))
for write in Secret, lambda: save_project(Project(), sys.argv[1]):
    try:
        write()
    except Exception as error:
        print(type(error).__name__)
"""
    assert (
        subprocess.check_output([sys.executable, "-c", script, path], text=True).split() == ["InputError"] * 2
    )
    assert (path.read_bytes(), list(tmp_path.iterdir()), list(user_folder.iterdir())) == (b"old", [path], [])


def test_the_commands(school, tmp_path, capsys, monkeypatch, quick_keys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        return "".join(capsys.readouterr())

    path, cards = tmp_path / "p.socialink", school / "cards_20190001.csv"
    printed = run(
        "import",
        cards,
        "--students",
        school / "list.csv",
        "--out",
        path,
        "--skipped",
        tmp_path / "skipped.csv",
        "--where",
        "place!=Gate [in]",
        "--save-profile",
        "cards",
    )
    printed += (tmp_path / "skipped.csv").read_text("utf-8-sig")
    assert "6,The time cannot be read" in printed
    assert "2019000" not in printed
    assert "replaces an earlier import" in run("import", cards, "--out", path, "--profile", "cards")
    assert "leave out --keep-ids" in run("import", cards, "--out", path, "--keep-ids", status=2)
    assert len(open_project(path).dataset().checkins) == 3
    codes = run("project", path, "--look-up", "20190001", "--look-up", "77770002").split()
    monkeypatch.setenv("SOCIALINK_PASSPHRASE", "a few words")
    assert "1 day excluded" in run(
        "project", path, "--encrypt", "--exclude-days", "2025-03-04", "--erase", "20190003"
    )
    run("ties", path, "--method", "count", "--out", tmp_path / "ties.csv")
    assert sorted(pd.read_csv(tmp_path / "ties.csv").iloc[0, :2]) == sorted(codes)
    monkeypatch.delenv("SOCIALINK_PASSPHRASE")
    assert "needs a passphrase" in run("project", path, status=2)


def test_a_command_names_saved_settings_and_ignores_saved_filters(school, tmp_path, capsys):
    saved = Settings({"ties": {"gamma": 0.5}, "scope": {"first_day": "2030-01-01"}})
    save_project(replace(imported(school / "cards_20190001.csv"), settings=saved), tmp_path / "p.socialink")
    command = [
        "ties",
        str(tmp_path / "p.socialink"),
        "--method",
        "count",
        "--out",
        str(tmp_path / "ties.csv"),
    ]
    for extra, pairs in ([], 0), (["--fresh"], 1):
        assert main(command + extra) == 0
        assert ("gamma=0.5" in capsys.readouterr().err, len(pd.read_csv(tmp_path / "ties.csv"))) == (
            not extra,
            pairs,
        )


def test_a_command_on_raw_files_stores_nothing_and_says_what_it_skipped(
    school, tmp_path, capsys, user_folder
):
    assert (
        main(
            [
                "ties",
                str(school / "cards_20190001.csv"),
                "--method",
                "count",
                "--out",
                str(tmp_path / "ties.csv"),
            ]
        )
        == 0
    )
    assert "The time cannot be read: 1, line 6" in capsys.readouterr().err
    assert "77770001,77770002" in (tmp_path / "ties.csv").read_text("utf-8-sig")
    assert list(user_folder.iterdir()) == []


def test_ids_inside_other_text_are_coded_and_erased(school, tmp_path):
    (tmp_path / "lockers.csv").write_text(
        "card,time,place,type\n77770002,2025-03-05 12:00,Locker 20190001,Paid for 20190001\n"
        "77770002,2025-03-05 12:30,Room 101,Lunch\n"
    )
    (tmp_path / "choices.csv").write_text("student,class,20190001\n20190001,3B,0\n20190002,3B,1\n")
    project = imported(tmp_path / "lockers.csv", tmp_path / "choices.csv", into=imported(school))
    code = project.look_up("20190001")
    assert {f"Locker {code}", "Room 101"} <= set(project.dataset().checkins.names("place"))
    assert "2019000" not in everything_in(project, tmp_path)
    assert code.lower() not in everything_in(project.erasing(code), tmp_path)


def test_a_logged_import_names_no_id_and_leaves_no_temporary_file(school, tmp_path, capsys, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    (school / "gps_20190002.csv").touch()
    (school / "u17.csv").write_text("time,20190003\n2025-03-03 10:00,1\n")
    out = ["--out", str(tmp_path / "p.socialink")]
    assert [main(["import", str(school / name), *out]) for name in ("gps_20190002.csv", "u17.csv", "")] == [
        2,
        2,
        0,
    ]
    printed = "".join(capsys.readouterr())
    assert "gps_########.csv is empty" in printed
    assert ("2019000" in printed, "u17" in printed, list(temporary.iterdir())) == (False, False, [])


def test_a_code_is_found_in_the_users_own_list(school, tmp_path, capsys):
    for project in imported(school), imported(school / "cards_20190001.csv"):
        code = project.look_up("77770002")
        assert identify(project, code, school / "list.csv")["Name"] == "Bo Marsh"
    save_project(project, tmp_path / "p.socialink")
    assert (
        main(
            ["project", str(tmp_path / "p.socialink"), "--look-up", code, "--list", str(school / "list.csv")]
        )
        == 0
    )
    assert capsys.readouterr().out.startswith(f"{code}\t20190002\tBo Marsh")
    (tmp_path / "other.csv").write_text("student,Name\n20190001,Ada\n")
    with pytest.raises(InputError, match="not on this list"):
        identify(project, code, tmp_path / "other.csv")


def test_a_card_is_not_identified_as_the_student_with_that_number(tmp_path):
    (tmp_path / "list.csv").write_text("student,card,Name\n1,2,Ada\n2,30,Bo\n3,40,Cy\n")
    (tmp_path / "gate.csv").write_text("card,time,place\n2,5,Gate\n30,6,Gate\n40,7,Gate\n")
    project = imported(tmp_path / "gate.csv")
    assert identify(project, project.look_up("2"), tmp_path / "list.csv")["Name"] == "Ada"
