"""CSV rows for tables of millions of numbers and labels, which pandas is slow to write."""

import csv
import io
import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from numba import njit

_DIGITS = 12
_NUMBER_BYTES = _DIGITS + 7
# By kind of column: the size from which a number would not be written as pandas writes it.
_LIMITS = {"f": math.inf, "i": 10**_DIGITS, "u": 10**_DIGITS}
_POWERS = 10.0 ** np.arange(-170, 171)
_ZERO, _MINUS, _PLUS, _POINT, _E, _COMMA, _NEWLINE = b"0-+.e,\n"


@njit(nogil=True, cache=True, inline="always")
def _put_digits(out: np.ndarray, at: int, number: int, count: int, point_after: int) -> int:
    """Write the last `count` digits of `number`, with a point after the first `point_after` of them."""
    rest = np.uint64(number)
    for place in range(count - 1, -1, -1):
        out[np.uint64(at + place + (place >= point_after))] = rest % np.uint64(10) + np.uint64(_ZERO)
        rest //= np.uint64(10)
    if count > point_after:
        out[at + point_after] = _POINT
    return at + count + (count > point_after)


@njit(nogil=True, cache=True)
def _rows(
    values: np.ndarray, is_label: np.ndarray, text: np.ndarray, start: np.ndarray, out: np.ndarray
) -> int:
    """Write each value as %.12g does, or in a label column, as that piece of `text`. NaN is left empty."""
    at = 0
    for row in range(values.shape[1]):
        for column in range(len(values)):
            value = values[column, row]
            if is_label[column]:
                for byte in range(start[int(value)], start[int(value) + 1]):
                    out[np.uint64(at)] = text[np.uint64(byte)]
                    at += 1
            elif not math.isnan(value):
                out[at] = _MINUS
                at += math.copysign(1, value) < 0
                value = abs(value)
                exponent = math.floor(math.log10(value)) if value else 0
                shift = _DIGITS - 1 - exponent
                digits = round(value * _POWERS[170 + shift // 2] * _POWERS[170 + shift - shift // 2])
                if digits >= 10**_DIGITS:
                    digits, exponent = digits // 10, exponent + 1
                plain = -4 <= exponent < _DIGITS
                whole = max(exponent, 0) + 1 if plain else 1
                count = _DIGITS - min(exponent, 0) * plain
                while count > whole and digits % 10 == 0:
                    digits, count = digits // 10, count - 1
                at = _put_digits(out, at, digits, count, whole)
                if not plain:
                    out[at], out[at + 1] = _E, _MINUS if exponent < 0 else _PLUS
                    at = _put_digits(out, at + 2, abs(exponent), 2 + (abs(exponent) > 99), 3)
            out[at] = _COMMA
            at += 1
        out[at - 1] = _NEWLINE
    return at


def _largest(column: pd.Series) -> float:
    return max(float(column.max()), -float(column.min()))


def _cell(label: object) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow([label, ""])
    return line.getvalue().removesuffix(",\r\n").encode()


def row_formatter(table: pd.DataFrame) -> Callable[[slice], memoryview] | None:
    """A function from some rows to their bytes; None unless all are labels, flags or finite numbers."""
    cells: list[bytes] = []
    columns, firsts, width = [], [], 0
    for _, column in table.items():
        labels: list[object] = []
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype == "str":
            labels, column = ["", *column.cat.categories], column.cat.codes
        elif not isinstance(column.dtype, np.dtype):
            return None
        elif column.dtype.kind == "b":
            labels = ["", False, True]
        elif column.dtype.kind not in _LIMITS or _largest(column) >= _LIMITS[column.dtype.kind]:
            return None
        columns.append(column.to_numpy())
        firsts.append(len(cells) + 1 if labels else 0)
        own = list(map(_cell, labels))
        cells += own
        width += 1 + max(map(len, own), default=_NUMBER_BYTES)
    text = np.frombuffer(b"".join(cells), np.uint8)
    start, is_label = np.cumsum([0, *map(len, cells)]), np.array(firsts) > 0

    def format_rows(rows: slice) -> memoryview:
        values = np.array([column[rows] for column in columns], float)
        values[is_label] += np.array(firsts)[is_label, None]
        out = np.empty(values.shape[1] * width, np.uint8)
        return out[: _rows(values, is_label, text, start, out)].data

    return format_rows if len(columns) > 1 else None
