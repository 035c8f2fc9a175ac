"""Projects saved in a released format must open for ever. Never write the files in `kept` again.

They hold invented students, a source of every kind and every clock, and codes from `SECRET`.
"""

import json
import zipfile
from pathlib import Path

import pytest

from socialink.data.project.format import MANIFEST, VERSION
from socialink.data.project.storage import open_project, save_project
from socialink.data.reading.summary import skipped_rows
from socialink.data.reading.vocabulary import KINDS
from socialink.data.tables import TABLE_TYPES
from socialink.errors import InputError

KEPT = Path(__file__).parent / "kept"
SECRET = "00" * 32


def contents(project):
    """Everything that a project holds, as plain values."""
    tables = {kind: table.frame for kind, table in project.dataset().tables().items()}
    tables["skipped"] = skipped_rows(project.assembly())
    return {
        **{name: frame.to_csv(index=False).splitlines() for name, frame in tables.items()},
        "settings": project.settings.values,
        "attachments": {name: content.decode() for name, content in project.attachments.items()},
        "timezone": project.timezone,
    }


@pytest.mark.parametrize(
    ("name", "passphrase"), [("format-1", ""), ("format-1-encrypted", "kept for the tests")]
)
def test_projects_of_the_first_format_still_open(name, passphrase):
    project = open_project(KEPT / f"{name}.socialink", passphrase)
    assert contents(project) == json.loads((KEPT / "format-1.json").read_text("utf-8"))
    assert {source.kind for source in project.sources} == set(KINDS)
    assert project.dataset().tables().keys() == TABLE_TYPES.keys()


def test_their_codes_and_erasures_still_hold(user_folder):
    (user_folder / "secret.key").write_text(SECRET)
    project = open_project(KEPT / "format-1.socialink")
    assert project.look_up("77770001") == project.look_up("20190001") == "S36NVUKO7L"
    with pytest.raises(InputError, match="erased"):
        project.look_up("77770004")


def test_what_is_saved_changes_only_with_the_format(tmp_path):
    def described(path):
        with zipfile.ZipFile(path) as archive:
            return archive.namelist(), json.loads(archive.read(MANIFEST)) | {"saved_by": ""}

    kept = KEPT / f"format-{VERSION}.socialink"
    save_project(open_project(kept), tmp_path / "again.socialink")
    assert described(tmp_path / "again.socialink") == described(kept)


def test_a_lost_table_is_noticed(tmp_path):
    (tmp_path / "p.socialink").write_bytes(
        (KEPT / "format-1.socialink").read_bytes().replace(b"aliases.", b"aliasez.")
    )
    with pytest.raises(InputError, match="damaged"):
        open_project(tmp_path / "p.socialink")
