"""Light and dark colours, chosen to suit colour-blind readers, and the bundled font."""

from dataclasses import dataclass
from functools import cache

from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette

from socialink_resources import FONT_FAMILY, resource


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    card: str
    text: str
    muted: str
    line: str
    accent: str
    on_accent: str
    caution: str
    neutral: str
    # Okabe and Ito's colours, then some of Tol's.
    series: tuple[str, ...]
    sequential: tuple[str, ...]
    diverging: tuple[str, ...]

    def colour(self, index: int) -> str:
        """The colour of a category; a negative index is the grey of "none" or "other"."""
        return self.neutral if index < 0 else self.series[index % len(self.series)]


LIGHT = Theme(
    name="light",
    window="#f2f4f7",
    card="#ffffff",
    text="#1b2430",
    muted="#566273",
    line="#d3d9e1",
    accent="#0b5d94",
    on_accent="#ffffff",
    caution="#fff3d6",
    neutral="#a3abb6",
    series=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9"),
        *("#d55e00", "#332288", "#999933", "#882255", "#44aa99"),
    ),
    sequential=("#eef6d5", "#a5dbb7", "#41b6c4", "#2270b4", "#0b1f5e"),
    diverging=("#2166ac", "#92c5de", "#f5f5f5", "#f4a582", "#b2182b"),
)
DARK = Theme(
    name="dark",
    window="#171b21",
    card="#222831",
    text="#e7ebf0",
    muted="#a5b0bf",
    line="#3b4452",
    accent="#6cb8ee",
    on_accent="#10161d",
    caution="#473a17",
    neutral="#6f7a89",
    series=(
        *("#3d9be0", "#e69f00", "#1fbf92", "#cc79a7", "#a5dcf7"),
        *("#f0762b", "#9d8cf0", "#c9c94f", "#e05c8a", "#77ccbb"),
    ),
    sequential=("#33305e", "#31688e", "#21918c", "#5ec962", "#fde725"),
    diverging=("#7fc0f5", "#3873a8", "#343a44", "#b5642d", "#ffb066"),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}


@cache
def _load_font() -> None:
    QFontDatabase.addApplicationFont(str(resource("fonts/wqy-microhei.ttc")))


def app_font(pixels: int = 13) -> QFont:
    _load_font()
    font = QFont(FONT_FAMILY)
    font.setPixelSize(pixels)
    return font


def palette(theme: Theme) -> QPalette:
    result = QPalette(QColor(theme.card), QColor(theme.window))
    role = QPalette.ColorRole
    inks = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for colour, roles in (
        (theme.text, inks),
        (theme.card, (role.Base, role.Button, role.ToolTipBase)),
        (theme.window, (role.Window, role.AlternateBase)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.line, (role.Mid,)),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in inks:
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.neutral))
    return result


def style_sheet(theme: Theme) -> str:
    """Widgets choose a look with their `look` property."""
    return f"""
        QFrame[look="card"] {{
            background: {theme.card}; border: 1px solid {theme.line}; border-radius: 6px;
        }}
        QLabel[look="title"] {{ font-size: 28px; }}
        QLabel[look="number"] {{ font-size: 21px; color: {theme.accent}; }}
        QLabel[look="heading"] {{ font-size: 14px; font-weight: bold; }}
        QLabel[look="lead"] {{ font-size: 15px; }}
        QLabel[look="muted"] {{ color: {theme.muted}; font-size: 12px; }}
        QLabel[look="caution"] {{ background: {theme.caution}; border-radius: 6px; padding: 8px; }}
        QPushButton[look="primary"] {{
            background: {theme.accent}; color: {theme.on_accent}; border: 2px solid {theme.accent};
            border-radius: 5px; padding: 6px 16px;
        }}
        QPushButton[look="primary"]:focus, QPushButton[look="primary"]:hover {{ border-color: {theme.text}; }}
        QPushButton[look="primary"]:disabled {{ background: {theme.neutral}; border-color: {theme.neutral}; }}
        QTableView::item {{ padding: 0 6px; }}
        QTableView::item:selected {{ background: {theme.accent}; color: {theme.on_accent}; }}
        QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked {{
            background: {theme.card}; border: 1px solid {theme.neutral}; width: 12px; height: 12px;
        }}
        QLineEdit {{ border: 1px solid {theme.neutral}; border-radius: 2px; padding: 1px; }}
        QLineEdit:focus {{ border-color: {theme.accent}; }}
        QHeaderView {{ background: {theme.card}; }}
        QHeaderView::section {{
            padding: 3px 7px; background: {theme.card}; color: {theme.muted};
            border: none; border-bottom: 1px solid {theme.line};
        }}
        QToolButton::menu-indicator {{ image: none; }}
        QListWidget[look="pages"] {{ background: {theme.window}; border: none; font-size: 14px; outline: 0; }}
        QListWidget[look="pages"]::item {{ padding: 8px 6px; border-radius: 5px; margin: 1px 4px; }}
        QListWidget[look="pages"]::item:hover {{ background: {theme.line}; }}
        QListWidget[look="pages"]::item:selected {{ background: {theme.accent}; color: {theme.on_accent}; }}
        QTabBar[look="tabs"]::tab {{
            padding: 7px 12px; color: {theme.muted}; border-bottom: 3px solid transparent;
        }}
        QTabBar[look="tabs"]::tab:selected {{ color: {theme.text}; border-bottom-color: {theme.accent}; }}
        QTabBar[look="tabs"]::tab:focus {{ background: {theme.card}; }}
    """
