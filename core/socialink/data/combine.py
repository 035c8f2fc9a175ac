"""Stacking tables of one kind."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from socialink.data.tables import Table

Kind = TypeVar("Kind", bound=Table)
# What a row means when its table lacks the column; other columns are left empty.
_IMPLIED = {"timed": True, "friend": True}


def concatenate(tables: Sequence[Kind]) -> Kind:
    """All rows of `tables`, in order, with every column that any of them has."""
    if len(tables) == 1:
        return tables[0]
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table.frame):
        parts = [table.frame.get(name) for table in tables]
        present = [part for part in parts if part is not None]
        empty = pd.Series(dtype=present[0].dtype)
        filled = [
            empty.reindex(np.arange(len(table)), fill_value=_IMPLIED.get(name)) if part is None else part
            for table, part in zip(tables, parts, strict=True)
        ]
        if all(isinstance(part.dtype, pd.CategoricalDtype) for part in present):
            columns[name] = pd.Series(pd.api.types.union_categoricals(filled))
        else:
            columns[name] = pd.concat(filled, ignore_index=True)
    return type(tables[0])(pd.DataFrame(columns, copy=False))
