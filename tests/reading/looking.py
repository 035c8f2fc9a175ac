import pandas as pd

from socialink.data.reading.summary import skipped_rows


def rows(table, *columns):
    frame = table.frame[list(columns)] if columns else table.frame
    return [tuple(None if pd.isna(cell) else cell for cell in row) for row in frame.itertuples(index=False)]


def clocks(table, column="local"):
    return [str(moment) for moment in pd.to_datetime(table.frame[column], unit="s")]


def skipped(assembly):
    return list(skipped_rows(assembly)[["line", "reason"]].itertuples(index=False, name=None))
