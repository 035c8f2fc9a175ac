"""The main window: puts the parts together and connects them."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSettings, QSignalBlocker, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QApplication, QGridLayout, QListWidget, QMainWindow, QStackedWidget, QWidget

from socialink.data.folders import user_folder
from socialink.parameters import Parameters, parameter
from socialink.samples import SAMPLES, load_sample, sample_settings
from socialink_gui.i18n import tr
from socialink_gui.pages import PAGE_TITLES
from socialink_gui.project.controller import ProjectController
from socialink_gui.shell.collector import Collector
from socialink_gui.shell.jobs import Jobs
from socialink_gui.shell.menus import build_menus
from socialink_gui.shell.page_view import PageView
from socialink_gui.shell.session import Session
from socialink_gui.shell.side_panel import SidePanel
from socialink_gui.shell.start_page import StartPage
from socialink_gui.shell.status_bar import StatusBar
from socialink_gui.shell.top_bar import TopBar
from socialink_gui.shell.widgets import show_message
from socialink_gui.theme import DARK, LIGHT, THEMES, app_font, palette, style_sheet
from socialink_resources import resource


@dataclass(frozen=True)
class OpenPage(Parameters):
    """Saved with a project, so that it reopens where it was left."""

    key = "window"
    title = "Window"

    page: str = parameter("", "Page", "The page on show.", hidden=True)
    tab: int = parameter(0, "Tab", "Its tab.", hidden=True)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Socialink")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        self.setMinimumSize(1000, 600)
        self.resize(1366, 768)
        self.preferences = QSettings(str(user_folder() / "preferences.ini"), QSettings.Format.IniFormat, self)
        self.export_folder = Path.home()
        self._paint_theme()
        self._collector = Collector(self)
        self.jobs = Jobs(self)
        self.session = Session(self)
        self.projects = ProjectController(self)
        self.top_bar = TopBar(self)
        self.page_view = PageView(self)
        self.side_panel = SidePanel(self.session)
        self.start_page = StartPage(self)
        self.status = StatusBar(self.jobs)
        self.page_list = QListWidget()
        self._lay_out()
        build_menus(self)
        self.page_list.currentRowChanged.connect(lambda row: self.go(list(PAGE_TITLES)[row]))
        self.page_view.tab_changed.connect(self._tab_changed)
        self.page_view.choices_found.connect(self.side_panel.offer)
        self.session.opened.connect(self._opened)
        self.session.data_changed.connect(self.page_view.refresh)
        self.session.settings_changed.connect(self.page_view.refresh)
        self.session.page_requested.connect(self.go)
        self.session.refused.connect(self.say)
        self.jobs.refused.connect(self.warn)

    def _lay_out(self) -> None:
        self.page_list.setProperty("look", "pages")
        self.page_list.setAccessibleName(tr("Pages"))
        self.page_list.setFixedWidth(128)
        self.page_list.addItems([tr(title) for title in PAGE_TITLES.values()])
        self._workspace = QWidget()
        grid = QGridLayout(self._workspace)
        grid.setContentsMargins(2, 4, 0, 0)
        grid.setSpacing(2)
        grid.addWidget(self.page_list, 0, 0, 2, 1)
        grid.addWidget(self.top_bar, 0, 1, 1, 2)
        grid.addWidget(self.page_view, 1, 1)
        grid.addWidget(self.side_panel, 1, 2)
        grid.setColumnStretch(1, 1)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.start_page)
        self._centre.addWidget(self._workspace)
        self.setCentralWidget(self._centre)
        self.setStatusBar(self.status)

    @property
    def busy(self) -> bool:
        return self.jobs.running() or self.page_view.busy

    def go(self, page: str, tab: int | None = None) -> None:
        with QSignalBlocker(self.page_list):
            self.page_list.setCurrentRow(list(PAGE_TITLES).index(page))
        self.page_view.show_page(page, tab)

    def open_sample(self, name: str) -> None:
        place = OpenPage(page=SAMPLES[name].page)
        self.jobs.start(
            "open",
            lambda _: (load_sample(name), sample_settings(name).using(place)),
            lambda sample: self.projects.open_dataset(*sample),
        )

    def say(self, text: str) -> None:
        """A passing remark, in the status bar."""
        self.status.showMessage(text, 8000)

    def warn(self, text: str) -> None:
        show_message(self, text)

    def choose_theme(self, name: str) -> None:
        self.preferences.setValue("theme", name)
        self._paint_theme()
        self.page_view.redraw()

    def _paint_theme(self) -> None:
        system = DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        self.theme = THEMES.get(str(self.preferences.value("theme", "")), system)
        QApplication.setFont(app_font())
        QApplication.setPalette(palette(self.theme))
        self.setStyleSheet(style_sheet(self.theme))

    def _opened(self) -> None:
        data = self.session.data
        if data is not None:
            saved = self.session.settings.get(OpenPage)
            usual = "schoolyard" if data.is_yard_study() else "overview"
            self.go(saved.page if saved.page in PAGE_TITLES else usual, saved.tab)
        self._centre.setCurrentWidget(self.start_page if data is None else self._workspace)

    def _tab_changed(self) -> None:
        tab = self.page_view.tab
        self.side_panel.show_parameters(tab.panel() if tab else {})
        # Turning a page is no edit: it is saved with the next one, and never undone.
        place = OpenPage(page=self.page_view.key, tab=self.page_view.tab_index)
        self.session.settings = self.session.settings.using(place)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.projects.open_paths(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.projects.may_close():
            return event.ignore()
        self.hide()
        self.jobs.close()
        self.page_view.clear()
        self._collector.stop()
        event.accept()
