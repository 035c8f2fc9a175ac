"""Starting Qt: the window first, the heavy libraries after it shows."""

import ctypes
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from socialink.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

# What Qt loads on Linux, with the Debian and Ubuntu package of each.
_ALWAYS_NEEDED = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_NEEDED_FOR_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def check_system(on_screen: bool) -> None:
    """Name what is missing, since Qt itself would abort with a puzzling message."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    on_x11 = on_screen and platform == "xcb"
    needed = _ALWAYS_NEEDED | (_NEEDED_FOR_X11 if on_x11 else {})
    if missing := [package for library, package in needed.items() if not _loads(library)]:
        install = "sudo apt install " + " ".join(missing)
        raise InputError(f"Qt needs system libraries that are missing. On Debian or Ubuntu: {install}")
    if on_x11 and not os.environ.get("DISPLAY"):
        raise InputError(
            "There is no display to open the window on. For commands that need none, see --help."
        )


def application(on_screen: bool = True) -> "QApplication":
    """The process's QApplication. Off screen it needs no display, and can still draw figures."""
    check_system(on_screen)
    from PySide6.QtWidgets import QApplication

    if isinstance(running := QApplication.instance(), QApplication):
        return running
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        # Under Wine, asking for the desktop's colours stops the window from opening.
        QApplication.setDesktopSettingsAware(False)
    app = QApplication(["socialink"] if on_screen else ["socialink", "-platform", "offscreen"])
    app.setApplicationName("Socialink")
    app.setDesktopFileName("socialink")
    app.setStyle("Fusion")
    # The interface thread then waits less for the interpreter while a job runs.
    sys.setswitchinterval(0.0005)
    return app


def launch(files: Sequence[str]) -> int:
    if absent := [name for name in files if not Path(name).exists()]:
        raise InputError(f"{absent[0]} is neither a file nor a command (see socialink --help).")
    app = application()
    from PySide6.QtCore import QTimer

    from socialink_gui.crash import CrashReporter
    from socialink_gui.shell.page_view import load_views
    from socialink_gui.shell.window import MainWindow

    window = MainWindow()
    CrashReporter(window)
    room = window.screen().availableSize()
    if room.width() > window.width() and room.height() > window.height():
        window.show()
    else:
        window.showMaximized()

    def begin() -> None:
        # Freezing spares later collections a walk over the libraries' own objects.
        window.jobs.start("preload", lambda _: load_views(), lambda _: gc.freeze(), quiet=True)
        window.projects.start([Path(name) for name in files])

    QTimer.singleShot(30, begin)
    return app.exec()
