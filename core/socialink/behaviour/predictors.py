"""Choosing which columns of a table may predict another, and turning them into numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from socialink.behaviour.vocabulary import GRADE, IDENTIFIER, PERSONAL, SEXES, is_id_name, is_later
from socialink.errors import InputError
from socialink.wording import some_of

_MOST_LEVELS = 40
_MOST_NAMED = 12


def column_named(name: str, columns: Iterable[str]) -> str:
    """The column that a user means by `name`: exactly so, in other capitals, or by position from 1."""
    columns = list(columns)
    if name in columns:
        return name
    alike = [column for column in columns if column.strip().casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return columns[int(name) - 1]
    if len(columns) > _MOST_NAMED:
        columns = get_close_matches(name, columns, len(columns), 0)
    raise InputError(f"There is no column {name!r}. The columns are {some_of(columns, _MOST_NAMED)}.")


def as_text(column: pd.Series) -> pd.Series:
    """Text without stray spaces; `Pass` and `pass` get one spelling, and a blank is a gap."""
    if column.dtype.kind == "f":
        return column.map("{:.12g}".format, na_action="ignore").astype("str")
    text = column.astype("str").str.strip().replace("", None)
    counts = text.value_counts().sort_index().sort_values(kind="stable")
    return (
        text.str.casefold()
        .map(dict(zip(counts.index.str.casefold(), counts.index, strict=True)))
        .astype("str")
    )


def as_numbers(column: pd.Series) -> pd.Series | None:
    """The column as numbers, or None if it is text. A few words among numbers, like `absent`, are gaps."""
    if column.dtype.kind in "iuf":
        numbers = column.astype("float64")
    else:
        text = as_text(column)
        numbers = pd.to_numeric(text, errors="coerce").astype("float64")
        words = text[numbers.isna()].dropna()
        mostly_numbers = numbers.count() >= 4 * len(words) or numbers.nunique() >= 10
        # A word such as 10A shows that the numbers beside it are names too.
        if (
            not mostly_numbers
            or words.nunique() > numbers.nunique() / 3
            or words.str.contains(r"\d").sum() > (0.02 * len(text))
        ):
            return None
    # Nothing measured is this large, and its square would overflow.
    return numbers.where(numbers.abs() < 1e100)


def is_personal(name: str, column: pd.Series) -> bool:
    if PERSONAL(name):
        return True
    return column.dtype.kind == "O" and set(as_text(column).dropna().str.casefold()) in SEXES


def usual_id(columns: Iterable[str], target: str) -> str | None:
    """The first column, other than the target, that is plainly named as the id of its row's student."""
    return next((name for name in columns if is_id_name(name) and name.casefold() != target.casefold()), None)


def is_identifier(name: str, column: pd.Series) -> bool:
    known = column.dropna()
    distinct, numbers = known.nunique(), as_numbers(known)
    if is_id_name(name):
        return True
    if numbers is None:
        return distinct > 0.8 * len(known)
    if GRADE(name) or distinct < 0.9 * len(known) or (numbers % 1 > 0).any():
        return False
    counts_rows = distinct == len(column) >= 30 and numbers.max() - numbers.min() == distinct - 1
    return IDENTIFIER(name) or bool(counts_rows)


def reason_to_leave_out(name: str, column: pd.Series, target: str) -> str:
    """Why a column is no predictor unless the user adds it; empty if it is one."""
    if is_personal(name, column):
        return "a personal attribute"
    if is_later(name, target):
        return f"later than {target}"
    return "looks like an id" if column.count() and is_identifier(name, column) else ""


@dataclass(frozen=True)
class Encoded:
    """A matrix with gaps as NaN, and for each of its columns the name of the column that it came from."""

    values: np.ndarray
    sources: np.ndarray

    def names(self) -> list[str]:
        return list(dict.fromkeys(self.sources.tolist()))

    def only(self, names: Iterable[str]) -> "Encoded":
        keep = np.isin(self.sources, list(names))
        return Encoded(self.values[:, keep], self.sources[keep])


def encode(table: pd.DataFrame) -> Encoded:
    """Numbers stay; text gets a 0/1 column for each common value. Columns that never vary are dropped."""
    columns, sources = [np.empty((len(table), 0))], []
    for name in sorted(table):
        if (numbers := as_numbers(table[name])) is not None:
            made = [numbers.to_numpy()] if numbers.nunique(dropna=False) > 1 else []
        else:
            text = as_text(table[name])
            counts = text.value_counts().sort_index().sort_values(ascending=False, kind="stable")
            common = counts.index[(counts > 1) & (counts < len(text))]
            # The second of two values says nothing more.
            wanted = 1 if len(counts) == 2 and not text.hasnans else _MOST_LEVELS
            made = [(text == level).to_numpy(float) for level in common[:wanted]]
        columns += made
        sources += [name] * len(made)
    return Encoded(np.column_stack(columns), np.array(sources, dtype=object))
