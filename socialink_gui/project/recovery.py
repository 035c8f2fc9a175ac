"""Recovery files: unsaved work, written in the background and protected as the project is."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile

from socialink.data.folders import user_folder
from socialink.progress import Progress

if TYPE_CHECKING:
    from socialink.data.project.project import Project


def _root() -> Path:
    folder = user_folder() / "recovery"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


class Recovery:
    """One window's recovery folder. Its lock tells other windows that the owner is still running."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or Path(tempfile.mkdtemp(dir=_root()))
        self.file = self._folder / "unsaved.socialink"
        self._origin = self._folder / "origin.txt"
        self._lock = QLockFile(str(self._folder / "lock"))
        self._lock.setStaleLockTime(0)
        self.held = self._lock.tryLock(0)

    @classmethod
    def abandoned(cls) -> Recovery | None:
        """The newest work that a window left behind when it crashed."""
        for folder in sorted(_root().iterdir(), key=lambda folder: -folder.stat().st_mtime):
            recovery = cls(folder)
            if recovery.held and recovery.file.exists():
                return recovery
            if recovery.held:
                recovery.discard()
        return None

    def origin(self) -> Path | None:
        """Where the project was last saved."""
        text = self._origin.read_text("utf-8", "surrogateescape") if self._origin.exists() else ""
        return Path(text) if text else None

    def write(self, project: Project, origin: Path | None, passphrase: str, progress: Progress) -> None:
        from socialink.data.export import replacing
        from socialink.data.project.storage import save_project

        with replacing(self._origin) as partial:
            partial.write_text(str(origin or ""), "utf-8", "surrogateescape")
        save_project(project, self.file, passphrase, progress)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        """Remove the whole folder, so that a write that is still under way has nowhere to land."""
        self.release()
        shutil.rmtree(self._folder, ignore_errors=True)
