"""How a table's headers and values read, on screen and in a report."""

import math
from collections.abc import Mapping
from numbers import Integral, Real

import numpy as np
import pandas as pd

from socialink_gui.blocks import Table
from socialink_gui.i18n import tr


def number_text(value: float) -> str:
    if math.isnan(value):
        return ""
    if math.isinf(value) or abs(value) >= 100 or value == int(value):
        return f"{value:,.0f}"
    return f"{value:.3g}"


def cell_text(value: object, style: str | Mapping[object, str] | None = None) -> str:
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(style, Mapping):
        return style.get(value, str(value))
    if style:
        return style.format(value)
    if isinstance(value, bool | np.bool_):
        return tr("yes") if value else tr("no")
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return number_text(float(value)) if isinstance(value, Real) else str(value)


def shown_headers(table: Table) -> dict[str, str]:
    if table.headers:
        return {name: header for name, header in table.headers.items() if name in table.frame}
    return {name: str(name) for name in table.frame}


def is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def as_shown(table: Table, rows: np.ndarray) -> pd.DataFrame:
    """These rows with the headers and words of the screen. Plain numbers stay numbers."""
    headers = shown_headers(table)
    frame = table.frame.iloc[rows][list(headers)]
    for name in headers:
        form = table.formats.get(name)
        if not is_numeric(frame[name]) or not isinstance(form, str | None) or "%" in (form or ""):
            frame[name] = [cell_text(value, form) for value in frame[name]]
    return frame.rename(columns=headers)
