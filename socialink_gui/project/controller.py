"""What the window does to import, open, save and close. Libraries load only inside its jobs and dialogs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog, QMenu

from socialink.data.project.format import SUFFIX, WrongPassphrase, is_project
from socialink.parameters import Settings
from socialink.progress import Progress
from socialink_gui.i18n import tr
from socialink_gui.pages import load_page
from socialink_gui.project.dialogs import ask
from socialink_gui.project.document import Document
from socialink_gui.project.menu import fill_menu
from socialink_gui.project.passphrase import ProtectDialog, UnlockDialog
from socialink_gui.project.recovery import Recovery
from socialink_gui.shell import exports

if TYPE_CHECKING:
    from socialink.data.dataset import Dataset
    from socialink.data.project.outcome import Outcome
    from socialink.data.project.project import Project
    from socialink_gui.project.import_dialog import Request
    from socialink_gui.shell.window import MainWindow

Then = Callable[[], object]


class ProjectController:
    def __init__(self, window: MainWindow) -> None:
        self.window = window
        self.document = Document(window)
        self._closing = False

    def fill_menu(self, menu: QMenu) -> None:
        fill_menu(menu, self)

    def recent(self) -> list[Path]:
        return self.document.recent()

    def saved_path(self) -> Path | None:
        return self.document.path if self.document.data_is_saved else None

    def start(self, paths: Sequence[Path]) -> None:
        if paths:
            self.open_paths(paths)
        elif recovery := Recovery.abandoned():
            origin = recovery.origin()
            question = tr(
                "Socialink stopped before your work was saved. Do you want {name} back as it was on "
                "{day.day} {day:%B at %H:%M}?",
                day=datetime.fromtimestamp(recovery.file.stat().st_mtime),
                name=origin.name if origin else tr("your new project"),
            )
            recover = partial(self._unlock, recovery.file, partial(self._recovered, recovery))
            answers: dict[str, Then] = {tr("Recover"): recover, tr("Discard it"): recovery.discard}
            ask(self.window, question, answers, way_out=tr("Decide later"))

    def _recovered(self, recovery: Recovery, project: Project, passphrase: str) -> None:
        self.document.open(project, recovery.origin(), passphrase, saved=False)
        self.document.adopt_recovery(recovery)

    def choose_files(self) -> list[Path]:
        names, _ = QFileDialog.getOpenFileNames(
            self.window, tr("Import files"), str(self.window.export_folder)
        )
        return [Path(name) for name in names]

    def import_files(self) -> None:
        self.open_paths(self.choose_files())

    def import_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(
            self.window, tr("Import a folder"), str(self.window.export_folder)
        ):
            self.open_paths([Path(name)])

    def open_project(self) -> None:
        kinds = f"{tr('Socialink projects')} (*{SUFFIX});;{tr('All files')} (*)"
        name, _ = QFileDialog.getOpenFileName(
            self.window, tr("Open a project"), str(self.window.export_folder), kinds
        )
        self.open_paths([Path(name)] if name else [])

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open a project among `paths`, and offer to import the others."""
        project_path = next(filter(is_project, paths), None)
        files = [path for path in paths if not is_project(path)]
        if project_path:

            def opened(project: Project, passphrase: str) -> None:
                self.document.open(project, project_path, passphrase)
                self.open_paths(files)

            self._leave(partial(self._unlock, project_path, opened))
        elif len(files) == 1 and self._is_floor_plan(files[0]):
            from socialink_gui.pages.schoolyard.plan_files import load_plan

            load_plan(self.window, files[0])
            tabs = [tab.title for tab in load_page("schoolyard").tabs]
            self.window.go("schoolyard", tabs.index("Floor plan"))
        elif files:
            first = files[0].resolve()
            self.window.export_folder = first if first.is_dir() else first.parent
            self.window.jobs.start("open", partial(_find_drafts, files), partial(self._offer, files))

    def _is_floor_plan(self, path: Path) -> bool:
        if not (self.window.session.data and self.window.session.data.positions):
            return False
        from socialink.schoolyard.plan import PLAN_SUFFIXES

        return path.suffix.lower() in PLAN_SUFFIXES

    def _unlock(self, path: Path, opened: Callable[[Project, str], object], passphrase: str = "") -> None:
        def read(progress: Progress) -> Project:
            from socialink.data.project.storage import open_project

            return open_project(path, passphrase, progress)

        def failed(error: Exception) -> None:
            if isinstance(error, WrongPassphrase):
                wrong, wanted = (
                    tr("That is not the passphrase. Try again."),
                    tr("Type the project's passphrase."),
                )
                UnlockDialog(
                    self.window, wrong if passphrase else wanted, partial(self._unlock, path, opened)
                ).open()
            else:
                self.window.jobs.report_failure(error)

        self.window.jobs.start("open", read, lambda project: opened(project, passphrase), failed)

    def _offer(self, paths: list[Path], found: tuple) -> None:
        from socialink_gui.project.import_dialog import ImportDialog

        project = self.document.project
        # Real records are never mixed into a simulated sample.
        project = None if not project or project.simulated else project
        drafts, left_out = found
        ImportDialog(self.window, paths, drafts, left_out, project, self._import).open()

    def _import(self, request: Request) -> None:
        outcomes: list[Outcome] = []

        def add(project: Project, progress: Progress) -> Project:
            from socialink.data.project.outcome import outcome_of
            from socialink.data.reading.batches import find_pictures

            pictures = find_pictures(request.paths, request.sources)
            added = project.adding(request.sources, request.timezone, pictures, progress)
            outcomes.append(outcome_of(project, request.sources, added, progress))
            return added

        def build(progress: Progress) -> Project:
            from socialink.data.project.project import Project

            return add(Project(coded=request.coded), progress)

        def imported() -> None:
            # A later list goes first, as it does in the project.
            lists = [*request.student_lists, *self.document.student_lists]
            self.document.student_lists = [path for path in dict.fromkeys(lists) if path.is_file()]
            self.show_sources(outcomes[-1])

        def built(project: Project) -> None:
            self.document.open(project, saved=False)
            imported()

        if request.add:
            self.document.edit(add, imported)
        else:
            self._leave(partial(self.window.jobs.start, "open", build, built))

    def open_dataset(self, data: Dataset, settings: Settings) -> None:
        self._leave(partial(self.window.session.open, data, settings))

    def attach(self, name: str, content: bytes | None) -> None:
        if self.document.project:
            self.document.change(self.document.project.attaching(name, content))

    def erase(self, student: str, who: str) -> None:
        """`who` is how the user knows the student."""

        def erased() -> None:
            self.document.drop_recovery()
            self.window.say(tr("{who} was erased.", who=who))
            if path := self.document.path:
                saved = tr("{who} was erased, and {name} was saved without them.", who=who, name=path.name)
                self.save(partial(self.window.say, saved))
            else:
                self.document.write_recovery()

        self.document.edit(lambda project, _: project.erasing(student), erased)

    def show_sources(self, outcome: Outcome | None = None) -> None:
        """After an import, which has an `outcome`, the summary opens only if there is something to check."""
        from socialink_gui.project.sources_dialog import Facts, SourcesDialog, describe

        def show(facts: Facts) -> None:
            if outcome:
                self.window.say(f"{outcome} " + tr("The project has {summary}.", summary=facts.headline))
            if not outcome or facts.noteworthy or outcome.added <= 0 or outcome.erased:
                SourcesDialog(self.window, facts, outcome).open()

        if project := self.document.project:
            self.window.jobs.start("summary", partial(describe, project), show)

    def look_up(self) -> None:
        from socialink_gui.project.look_up_dialog import LookUpDialog

        if self.document.project:
            LookUpDialog(self.window, self.document.project).open()

    def save(self, then: Then | None = None) -> None:
        if self.document.path:
            self.document.save(self.document.path, self.document.passphrase, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        name = self.document.path.stem if self.document.path else tr("school")
        if path := exports.ask_path(self.window, name, {SUFFIX[1:]: tr("Socialink project")}):
            if self.document.passphrase:
                self.document.save(path, self.document.passphrase, then)
            else:
                ProtectDialog(
                    self.window, lambda passphrase: self.document.save(path, passphrase, then)
                ).open()

    def change_passphrase(self) -> None:
        if self.document.path:
            ProtectDialog(self.window, partial(self.document.save, self.document.path)).open()
        else:
            self.save_as()

    def close_project(self) -> None:
        self._leave(partial(self.document.open, None))

    def _leave(self, then: Then) -> None:
        """Do `then` once the open project's changes are saved or given up."""
        if not self.document.modified:
            then()
            return
        answers: dict[str, Then] = {tr("Save"): partial(self.save, then), tr("Don't save"): then}
        ask(self.window, tr("This project has changes that are not saved. Save them first?"), answers)

    def may_close(self) -> bool:
        def close() -> None:
            self._closing = True
            self.window.close()

        if self._closing or not (self.document.modified or self.document.busy):
            self.document.drop_recovery()
            return True
        if self.document.modified:
            self._leave(close)
        else:
            self.window.say(tr("The project is still being changed or saved. Close again in a moment."))
        return False


def _find_drafts(paths: list[Path], progress: Progress) -> tuple:
    from socialink.data.reading.drafts import find_drafts

    return find_drafts(paths, progress)
