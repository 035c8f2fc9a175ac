"""The right of the window: the chosen tab's parameters, made from their declarations."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from socialink.parameters import Parameters
from socialink_gui.actions import Edit
from socialink_gui.i18n import tr
from socialink_gui.pages import Choices
from socialink_gui.shell.controls import Options, make_control
from socialink_gui.shell.session import Session
from socialink_gui.shell.widgets import flat_button, label, tooltip


class _Entry(QWidget):
    """One parameter: its name, control, help and reset."""

    def __init__(self, session: Session, group: type[Parameters], name: str, always: bool) -> None:
        super().__init__()
        self._session, self.group, self.name, self._always = session, group, name, always
        self.declaration = declaration = group.declarations()[name]
        self._options: Options | None = None
        self.reset = flat_button(tr("Reset"))
        self.reset.setParent(self)
        self.reset.setFixedHeight(19)
        self.reset.setToolTip(
            tooltip(tr("Back to {value}", value=declaration.text(declaration.default) or "–"))
        )
        self.reset.clicked.connect(lambda: self._edit(declaration.default))
        self.control = make_control(declaration, None)
        self.control.edited.connect(self._edit)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 6)
        self._layout.setSpacing(2)
        if not isinstance(declaration.default, bool):
            title = label(tr(declaration.label))
            title.setMinimumHeight(19)
            heading = QHBoxLayout()
            heading.addWidget(title, 1)
            heading.addWidget(self.reset)
            self._layout.addLayout(heading)
        self._layout.addWidget(self.control)
        self._layout.addWidget(label(tr(declaration.help), "muted"))

    def _edit(self, value: object) -> None:
        self._session.apply(Edit(self.group, {self.name: value}))

    def offer(self, options: Options | None) -> None:
        options = options if options is None or isinstance(options, Mapping) else list(options)
        if options != self._options:
            old, self._options = self.control, options
            self.control = make_control(self.declaration, options)
            self.control.edited.connect(self._edit)
            self._layout.replaceWidget(old, self.control)
            old.hide()
            old.deleteLater()

    def sync(self, more: bool) -> bool:
        """Show the present value. Return whether the entry is one of the advanced ones on offer."""
        values = self._session.settings.get(self.group)
        changed, matters = self.name in values.changed(), self._always or values.matters(self.name)
        if self.declaration.needs_places and self._session.data and not self._session.data.has_places:
            matters = False
        self.control.show_value(getattr(values, self.name))
        self.reset.setVisible(changed and not isinstance(self.declaration.default, bool))
        # A changed value is never tucked away.
        self.setVisible(matters and (more or changed or not self.declaration.advanced))
        return matters and self.declaration.advanced


class SidePanel(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session = session
        self._shown: Mapping[type[Parameters], Sequence[str]] | None = None
        self._headings: dict[type[Parameters], QWidget] = {}
        self.entries: dict[tuple[type[Parameters], str], _Entry] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(256)
        self.show_parameters({})
        session.settings_changed.connect(self.sync)
        session.data_changed.connect(self.sync)
        session.refused.connect(self.sync)

    def show_parameters(self, parameters: Mapping[type[Parameters], Sequence[str]]) -> None:
        if parameters == self._shown:
            return
        self._shown, self.entries, self._headings = parameters, {}, {}
        content = QWidget()
        layout = QVBoxLayout(content)
        layout.setContentsMargins(6, 8, 10, 6)
        layout.setSpacing(4)
        for group, names in parameters.items():
            self._headings[group] = label(tr(group.title), "heading")
            layout.addWidget(self._headings[group])
            for name in names:
                declaration = group.declarations()[name]
                # A tab that offers a parameter without the one that it depends on always uses it.
                always = declaration.when is not None and declaration.when[0] not in names
                if not declaration.hidden:
                    self.entries[group, name] = _Entry(self._session, group, name, always)
                    layout.addWidget(self.entries[group, name])
        self.more = QCheckBox(tr("More settings"))
        self.more.toggled.connect(self.sync)
        layout.addWidget(self.more)
        layout.addStretch(1)
        if old := self.takeWidget():
            old.deleteLater()
        self.setWidget(content)
        self.sync()

    def offer(self, choices: Choices) -> None:
        for entry in self.entries.values():
            entry.offer(choices.get(entry.name))
        self.sync()

    def sync(self) -> None:
        advanced = [entry.sync(self.more.isChecked()) for entry in self.entries.values()]
        self.more.setVisible(any(advanced))
        self.setVisible(any(advanced) or not all(each.isHidden() for each in self.entries.values()))
        for group, heading in self._headings.items():
            heading.setVisible(
                any(each.group is group and not each.isHidden() for each in self.entries.values())
            )
