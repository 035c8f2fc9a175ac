"""The frozen program, for every system. build.py runs this."""

import secrets
import shutil
import sys
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

sys.path.insert(0, SPECPATH)
import contents
from steps import HERE, RUNTIME, SUMMARY, VERSION

sys.path[:0] = map(str, contents.SOURCES.values())
from third_party import shipped_notices

from socialink_gui.notices import NOTICES_FILE
from socialink_resources import resource


def icon(ending, side):
    reader, path = QImageReader(str(resource("icon.svg"))), Path(DISTPATH, f"socialink.{ending}")
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(path)):
        sys.exit(f"Cannot write {path}.")
    return str(path)


def written(name, place, text):
    path = Path(workpath, name)
    path.write_text(text, encoding="utf-8")
    return (str(Path(place, name)), str(path), "DATA")


def windows_details():
    from PyInstaller.utils.win32 import versioninfo as info

    names = {"FileDescription": "Socialink", "ProductName": "Socialink", "Comments": SUMMARY}
    strings = [info.StringStruct(*item) for item in {**names, "ProductVersion": VERSION}.items()]
    numbers = (*map(int, VERSION.split(".")), 0)
    english = info.VarFileInfo([info.VarStruct("Translation", [0x409, 1200])])
    texts = info.StringFileInfo([info.StringTable("040904B0", strings)])
    version = info.VSVersionInfo(info.FixedFileInfo(numbers, numbers), [texts, english])
    return {"icon": icon("ico", 256), "version": version}


found = Analysis(
    [str(HERE / "entry.py")],
    pathex=list(map(str, contents.SOURCES.values())),
    hiddenimports=contents.own_modules() + contents.HIDDEN_MODULES,
    excludes=contents.EXCLUDED_MODULES,
    datas=contents.resource_files(),
)
files = [entry for entry in found.binaries + found.datas if contents.is_shipped(*entry[:2])]
notices = shipped_notices(source for _, source, _ in files + found.pure if source)
files += [written(NOTICES_FILE, "socialink_resources", notices), written("build-id", "", secrets.token_hex(6))]
modules = PYZ(found.pure)


def program(name, console, **details):
    # UTF-8 mode, so that any name can be printed into a pipe on Windows.
    options = [("X utf8", None, "OPTION")]
    shared = {"exclude_binaries": True, "contents_directory": RUNTIME, "upx": False}
    return EXE(modules, found.scripts, options, name=name, console=console, **shared, **details)


if sys.platform == "win32":
    details = windows_details()
    programs = [program("socialink", True, **details), program("socialink-window", False, **details)]
else:
    programs = [program("socialink", sys.platform != "darwin")]
folder = COLLECT(*programs, files, name="socialink", upx=False)
shutil.copy(Path(workpath, NOTICES_FILE), folder.name)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Socialink.app",
        icon=icon("icns", 512),
        version=VERSION,
        bundle_identifier="socialink",
        info_plist={"NSHighResolutionCapable": True},
    )
