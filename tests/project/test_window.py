from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QDialog, QFileDialog, QLineEdit, QSpinBox

from socialink.data.project.format import is_encrypted
from socialink.data.project.storage import open_project
from socialink.data.reading.profiles import load_profile, profile_names
from socialink.data.scope import Scope
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Edit
from socialink_gui.project.dialogs import select
from socialink_gui.shell import exports
from tests.driving import closed, opened_window, settle
from tests.project.test_project import everything_in


@pytest.fixture(autouse=True)
def no_pages(monkeypatch):
    """These tests are about the dialogs, so no analysis needs to run behind them."""
    monkeypatch.setattr("socialink_gui.shell.page_view.PageView.refresh", lambda *_: None)


def dialogs(window):
    settle(window)
    return [dialog for dialog in window.findChildren(QDialog) if dialog.isVisible()]


def press(window, text):
    dialog = dialogs(window)[-1]
    (button,) = (
        each
        for each in dialog.findChildren(QAbstractButton)
        if each.text().rstrip(".") == text and each.isVisible()
    )
    assert button.isEnabled()
    button.click()
    settle(window)


def pick(window, box, key):
    select(box, key)
    box.activated.emit(box.currentIndex())
    settle(window)


def offer(window, *paths):
    window.projects.open_paths(list(paths))
    return dialogs(window)[-1]


def import_all(window, *paths):
    offer(window, *paths)
    press(window, "Import")
    if dialogs(window):
        press(window, "Done")


def save(window, path, monkeypatch, passphrase=""):
    monkeypatch.setattr(exports, "ask_path", lambda *_: path)
    window.projects.save()
    for field in dialogs(window)[-1].findChildren(QLineEdit):
        field.setText(passphrase)
    press(window, "Protect and save" if passphrase else "Save without a passphrase")


@pytest.mark.parametrize(
    ("folder", "sizes"),
    [
        ("highschool2013", {"contacts": 188_508, "students": 329, "survey": 668}),
        ("primaryschool", {"contacts": 125_773, "students": 242}),
        ("schoolyard/example", {"contacts": 7, "positions": 11}),
        ("schoolyard/break", {"contacts": 1074}),
        ("gowalla-nyc", {"checkins": 138_552, "survey": 15_021}),
        ("studentlife", {"checkins": 7482, "wifi": 1_391_666, "students": 30}),
        ("teddy-2019", {"checkins": 43_156, "students": 4341}),
        ("datacastle-rank/train", {"checkins": 76_570, "students": 538}),
        ("datacastle-rank/test", {"checkins": 96_767, "students": 91}),
        ("igotu", {"positions": 731}),
        ("students03", {"positions": 21_846, "students": 234}),
    ],
)
def test_real_data_opens_through_the_dialog(window, shared_data, folder, sizes):
    dialog = offer(window, shared_data / folder)
    if folder.startswith("datacastle"):
        dialog.view.answers.findChild(QSpinBox).setValue(2013)
        press(window, "Use this year")
    press(window, "Import")
    assert {kind: len(table) for kind, table in window.session.data.tables().items()} == sizes


def test_the_dialog_asks_what_it_cannot_tell_and_a_profile_remembers(window, tmp_path):
    path = tmp_path / "march.csv"
    path.write_text("Wer;Datum;Tijd;Status\nA;03/04/2025;12:00;ok\nB;03/04/2025;12:01;no\n")
    dialog = offer(window, path)
    assert "Student" in dialog.view.question.text()
    pick(window, dialog.view.roles[0], "student")
    dialog.view.answers.findChild(QLineEdit).setText("Library")
    press(window, "All rows are at this place")
    assert not dialog.main_button.isEnabled()
    press(window, "3 April 2025")
    press(window, "More options")
    pick(window, dialog.options.filter_column, "Status")
    assert [dialog.view.result.item(0, column).text() for column in range(3)] == [
        "A",
        "03 April 2025, 12:00:00",
        "Library",
    ]
    assert dialog.view.result.rowCount() == 1
    dialog.profiles.name.setEditText("Gate")
    press(window, "Save")
    press(window, "Cancel")
    assert window.session.data is None
    import_all(window, path)
    assert window.session.data.checkins.frame[["local", "place"]].values.tolist() == [[1743681600, "Library"]]
    assert list(window.session.data.people()) != ["A"]


def test_the_header_row_and_kind_can_be_changed(window, tmp_path):
    (tmp_path / "pairs.csv").write_text("x,y\na,b\nb,c\n")
    dialog = offer(window, tmp_path / "pairs.csv")
    dialog.options.header_row.setValue(0)
    settle(window)
    pick(window, dialog.view.kind, "survey")
    dialog.coded.setChecked(False)
    press(window, "Import")
    assert window.session.data.survey.frame.values.tolist() == [["x", "y"], ["a", "b"], ["b", "c"]]


def test_a_bad_file_leaves_the_open_project_unchanged(window, school, tmp_path):
    import_all(window, school)
    data = window.session.data
    (tmp_path / "empty.csv").touch()
    assert offer(window, tmp_path / "empty.csv").text() == "empty.csv is empty."
    assert window.session.data is data


def test_the_summary_excludes_days_merges_places_and_removes_sources(window, school):
    import_all(window, school / "cards_20190001.csv")
    offer(window, school / "survey.csv")
    press(window, "Import")
    summary = dialogs(window)[-1]
    assert set(window.session.data.tables()) == {"checkins", "survey"}
    summary.removals[1].click()
    summary.days.item(0).setCheckState(Qt.CheckState.Checked)
    summary.places.directions.click()
    press(window, "Done")
    assert list(window.session.data.tables()) == ["checkins"]
    assert window.session.data.checkins.frame["place"].tolist() == ["Gate", "Gate"]


def test_saving_prompts_and_reopening(window, school, tmp_path, monkeypatch, quick_keys):
    import_all(window, school)
    path = tmp_path / "p.socialink"
    assert not window.projects.may_close()
    press(window, "Cancel")
    save(window, path, monkeypatch, "a few words")
    window.session.apply(Edit(Scope, {"school_class": "3B"}))
    assert (window.projects.may_close(), window.projects.saved_path(), window.projects.recent()) == (
        True,
        path,
        [path],
    )
    window.session.apply(Edit(TieParameters, {"gamma": 2}))
    window.projects.close_project()
    press(window, "Save")
    assert window.session.data is None
    offer(window, path).field.setText("wrong")
    press(window, "Open")
    dialogs(window)[-1].field.setText("a few words")
    press(window, "Open")
    assert window.session.settings.get(TieParameters).gamma == 2
    assert not window.isWindowModified()


def test_looking_up_and_erasing(window, school, tmp_path, monkeypatch):
    import_all(window, school)
    save(window, tmp_path / "p.socialink", monkeypatch)
    code = open_project(tmp_path / "p.socialink").look_up("20190001")
    for action in ["Show this student"], ["Erase this student", "Erase"]:
        window.projects.look_up()
        dialogs(window)[-1].field.setText("77770001")
        for text in action:
            press(window, text)
        assert window.session.settings.get(Scope).student == ("" if "Erase" in action else code)
    assert code not in open_project(tmp_path / "p.socialink").dataset().people()
    assert not window.session.history.canUndo()
    assert (
        window.status.currentMessage()
        == f"Ada Quill ({code}) was erased, and p.socialink was saved without them."
    )


def test_unsaved_work_is_recovered_and_stays_encrypted(
    window, school, tmp_path, monkeypatch, quick_keys, user_folder
):
    import_all(window, school)
    save(window, tmp_path / "p.socialink", monkeypatch, "a few words")
    window.session.apply(Edit(TieParameters, {"gamma": 2}))
    window.projects.document.write_recovery()
    settle(window)
    (file,) = user_folder.rglob("*.socialink")
    assert is_encrypted(file)
    second = opened_window()
    try:
        second.projects.start([])
        assert not dialogs(second), "the first window is still running"
        window.projects.document._recovery.release()
        second.projects.start([])
        press(second, "Recover")
        dialogs(second)[-1].field.setText("a few words")
        press(second, "Open")
        assert second.session.settings.get(TieParameters).gamma == 2
        second.projects.save()
        settle(second)
    finally:
        closed(second)
    assert open_project(tmp_path / "p.socialink", "a few words").settings.get(TieParameters).gamma == 2
    assert not list(user_folder.rglob("*.socialink"))


def test_real_files_are_not_added_to_a_sample(window, school):
    import_all(window, school / "survey.csv")
    window.session.open(replace(window.session.data, simulated=True))
    window.session.apply(Edit(TieParameters, {"gamma": 2}))
    import_all(window, school / "list.csv")
    assert (list(window.session.data.tables()), window.session.data.simulated) == (["students"], False)


def test_answers_are_remembered_and_refused_swipes_take_one_click(window, tmp_path):
    path = tmp_path / "april.csv"
    path.write_text("card,time,place,type\nA,03/04/2025 12:00,Shop,Sale\nB,03/04/2025 12:00,Shop,Denied\n")
    offer(window, path)
    for text in "3 April 2025", 'Leave out "Denied"', "Import", "Done":
        press(window, text)
    (path := tmp_path / "may.csv").write_text((tmp_path / "april.csv").read_text().replace("/04/", "/05/"))
    import_all(window, path)
    assert window.session.data.checkins.frame["local"].tolist() == [1743681600, 1746273600]


def test_a_filter_on_a_student_is_not_remembered(window, school):
    dialog = offer(window, school / "cards_20190001.csv")
    pick(window, dialog.options.lists["date_order"], "dmy")
    pick(window, dialog.options.filter_column, "card")
    press(window, "Import")
    assert [load_profile(name).where for name in profile_names()] == [()]


def test_the_selected_code_is_found_in_the_list(window, school, monkeypatch, user_folder):
    import_all(window, school / "cards_20190001.csv")
    window.session.apply(Edit(Scope, {"student": window.projects.document.project.look_up("77770002")}))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(school / "list.csv")], ""))
    window.projects.look_up()
    press(window, "Choose my class list")
    assert "Bo Marsh" in dialogs(window)[-1].answer.text()
    dialogs(window)[-1].field.setText("77770003")
    assert "Cy Reed" in dialogs(window)[-1].answer.text()
    press(window, "Cancel")
    window.projects.document.write_recovery()
    settle(window)
    (recovery,) = user_folder.rglob("*.socialink")
    stored = everything_in(open_project(recovery), school)
    stored += "".join(path.read_text("latin-1") for path in user_folder.rglob("*.*") if path.is_file())
    assert [text for text in ("7777000", "2019000", "arsh") if text in stored] == []


def test_a_picture_dropped_on_positions_becomes_the_floor_plan(window, school, tmp_path):
    import_all(window, school / "gps_20190001.csv")
    window.grab().save(str(tmp_path / "yard.png"))
    window.projects.open_paths([tmp_path / "yard.png"])
    assert (dialogs(window), list(window.session.data.attachments)) == ([], ["floor-plan.png"])


def test_the_summary_opens_by_itself_only_with_something_to_say(window, school):
    offer(window, school / "contacts.csv")
    press(window, "Import")
    assert (dialogs(window), window.status.currentMessage()) == (
        [],
        "2 rows added. The project has 3 students, on 2025-03-03.",
    )
    offer(window, school / "cards_20190001.csv")
    press(window, "Import")
    assert dialogs(window)[-1].windowTitle() == "What was imported"


def test_top_ups_are_left_out_unless_kept(window, tmp_path):
    path = tmp_path / "cards.csv"
    path.write_text("card,time,place,x1\nA,2025-03-03 12:00,Shop,Sale\nB,2025-03-03 12:00,Online,Top-up\n")
    dialog = offer(window, path)
    assert dialog.view.result.rowCount() == 1
    for text, rows in ("Keep top-ups", 2), ("Leave out top-ups", 1):
        press(window, text)
        assert dialog.view.result.rowCount() == rows
    press(window, "Import")
    assert dialogs(window)[-1].outcome.text() == "This import: 1 row added, 1 skipped."


def test_a_place_is_left_out_and_used_again(window, school):
    import_all(window, school / "cards_20190001.csv")
    for state, rows in (Qt.CheckState.Checked, 2), (Qt.CheckState.Unchecked, 4):
        window.projects.show_sources()
        model = dialogs(window)[-1].places.model
        model.setData(model.index(0, 2), state.value, Qt.ItemDataRole.CheckStateRole)
        press(window, "Done")
        assert len(window.session.data.checkins) == rows


def test_the_class_is_listed_with_names_and_searched(window, school):
    def names():
        settle(window)
        return dialog.table.rows.frame["Name"].tolist()

    import_all(window, school)
    window.session.apply(Edit(Scope, {"school_class": "3B"}))
    window.projects.look_up()
    dialog = dialogs(window)[-1]
    assert names() == ["Ada Quill", "Bo Marsh"]
    assert "your file list.csv, read just now" in dialog.origin.text()
    dialog.table.selectRow(1)
    press(window, "Erase this student")
    assert "Erase Bo Marsh (S" in dialogs(window)[-1].text()
    press(window, "Cancel")
    for typed, found in ("nobody", []), ("2019", ["Ada Quill", "Bo Marsh"]), ("reed", ["Cy Reed"]):
        dialog.field.setText(typed)
        assert (names(), dialog.main_button.isEnabled()) == (found, len(found) == 1)
    press(window, "Show this student")
    assert window.session.settings.get(Scope).student == window.projects.document.project.look_up("20190003")


def test_an_import_that_adds_nothing_says_so(window, school):
    import_all(window, school / "contacts.csv")
    offer(window, school / "contacts.csv")
    press(window, "Import")
    assert "No rows added, 2 already there and counted once." in dialogs(window)[-1].outcome.text()


def test_exports_are_offered_beside_the_files_or_the_project(window, school, tmp_path, monkeypatch):
    import_all(window, school)
    assert window.export_folder == school
    save(window, tmp_path / "p.socialink", monkeypatch)
    assert window.export_folder == tmp_path
    window.export_folder = school
    window.projects.open_paths([tmp_path / "p.socialink"])
    settle(window)
    assert window.export_folder == tmp_path
