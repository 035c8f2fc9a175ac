"""One input widget for each kind of parameter."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from socialink.parameters import Declaration
from socialink_gui.i18n import tr

Options = Sequence[str] | Mapping[str, str]
_SLIDER_STEPS = 200


class Control(QWidget):
    """`edited` carries a value that the user entered; `show_value` never emits it."""

    edited = Signal(object)
    field: Any

    def __init__(self, declaration: Declaration, options: Options | None) -> None:
        super().__init__()
        self.declaration = declaration
        self.options = options if isinstance(options, Mapping) else {each: each for each in options or ()}
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(2)
        self.build()
        self.field.setAccessibleName(tr(declaration.label))
        self.setFocusProxy(self.field)

    def build(self) -> None:
        raise NotImplementedError

    def display(self, value: Any) -> None:
        raise NotImplementedError

    def show_value(self, value: Any) -> None:
        with QSignalBlocker(self):
            self.display(value)

    def calm(self, widget: QWidget) -> None:
        """Scrolling the panel must not change a value by accident."""
        widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False


class _Switch(Control):
    def build(self) -> None:
        self.field = QCheckBox(tr(self.declaration.label))
        self.field.toggled.connect(self.edited.emit)
        self.box.addWidget(self.field)

    def display(self, value: bool) -> None:
        self.field.setChecked(value)


class _Spin(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())


class _Number(Control):
    def build(self) -> None:
        declared = self.declaration
        whole = isinstance(declared.default, int)
        self.field = _Spin(decimals=0 if whole else 6)
        self.field.setKeyboardTracking(False)
        self.field.setRange(declared.low, min(declared.high, 1e9))
        self.field.setSingleStep(declared.step or (1 if whole else 0.1))
        self.field.setSuffix(f" {tr(declared.unit)}" if declared.unit else "")
        self.field.valueChanged.connect(self.edited.emit)
        self.calm(self.field)
        row = QHBoxLayout()
        self.box.addLayout(row)
        self.slider = QSlider(Qt.Orientation.Horizontal) if declared.slider else None
        if self.slider:
            self.slider.setMaximum(_SLIDER_STEPS)
            self.slider.valueChanged.connect(self._slid)
            self.calm(self.slider)
            row.addWidget(self.slider, 1)
            self.field.setFixedWidth(92)
        row.addWidget(self.field)
        self.words = {word: QCheckBox(tr(text).capitalize()) for word, text in declared.choices.items()}
        for word, box in self.words.items():
            box.clicked.connect(lambda on, word=word: self.edited.emit(word if on else self.field.value()))
            self.box.addWidget(box)

    def _slid(self, position: int) -> None:
        low, high = self.declaration.low, self.declaration.high
        self.field.setValue(float(f"{low + (high - low) * position / _SLIDER_STEPS:.3g}"))

    def display(self, value: float | str) -> None:
        for word, box in self.words.items():
            box.setChecked(value == word)
        self.field.setEnabled(not isinstance(value, str))
        if isinstance(value, str):
            return
        if value != self.field.value():
            self.field.setValue(value)
        if self.slider and not self.slider.isSliderDown():
            low, high = self.declaration.low, self.declaration.high
            with QSignalBlocker(self.slider):
                self.slider.setValue(round((value - low) / (high - low) * _SLIDER_STEPS))


class _Pick(Control):
    def build(self) -> None:
        self.field = QComboBox(minimumContentsLength=8, maxVisibleItems=20)
        self.field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.values = list(self.options)
        self.field.addItems([text or tr("Automatic") for text in self.options.values()])
        self.field.currentIndexChanged.connect(lambda index: self.edited.emit(self.values[index]))
        self.calm(self.field)
        self.box.addWidget(self.field)

    def display(self, value: str) -> None:
        if value not in self.values:
            self.values.append(value)
            self.field.addItem(value or tr("Automatic"))
        self.field.setCurrentIndex(self.values.index(value))


class _PickSeveral(Control):
    def build(self) -> None:
        self.field = QListWidget()
        self.field.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.items = {value: QListWidgetItem(text, self.field) for value, text in self.options.items()}
        self.field.setFixedHeight(min(190, 8 + 21 * max(len(self.items), 1)))
        self.field.itemChanged.connect(self._ticked)
        self.box.addWidget(self.field)

    def _ticked(self) -> None:
        if not self.signalsBlocked():
            checked = Qt.CheckState.Checked
            self.edited.emit(
                tuple(value for value, item in self.items.items() if item.checkState() == checked)
            )

    def display(self, value: tuple[str, ...]) -> None:
        for each, item in self.items.items():
            item.setCheckState(Qt.CheckState.Checked if each in value else Qt.CheckState.Unchecked)


class _Text(Control):
    """Free text; for a tuple, items between commas."""

    def build(self) -> None:
        self.field = QLineEdit()
        self.field.editingFinished.connect(self._finished)
        self.box.addWidget(self.field)

    def _finished(self) -> None:
        text = self.field.text().strip()
        items = tuple(filter(None, map(str.strip, text.split(","))))
        if self.field.isModified():
            self.edited.emit(items if isinstance(self.declaration.default, tuple) else text)

    def display(self, value: str | tuple[str, ...]) -> None:
        self.field.setText(value if isinstance(value, str) else ", ".join(map(str, value)))


def make_control(declaration: Declaration, options: Options | None) -> Control:
    default = declaration.default
    if isinstance(default, int | float):
        return (_Switch if isinstance(default, bool) else _Number)(declaration, None)
    if options is None and declaration.choices:
        options = {value: tr(text) for value, text in declaration.choices.items()}
    kind = _Text if options is None else _PickSeveral if isinstance(default, tuple) else _Pick
    return kind(declaration, options)
