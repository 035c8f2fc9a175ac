"""The tables that several tabs share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Table
from socialink_gui.i18n import tr


def student_table(
    study: Study, title: str, rows: pd.DataFrame, headers: Mapping[str, str], **details: Any
) -> Table:
    """The shown students among `rows`, which is indexed by student. Choosing a row selects its student."""
    rows = rows[study.shown(rows.index)]
    position = int(rows.index.get_indexer([study.get(Scope).student])[0])
    return Table(
        title,
        rows.set_axis(pd.Index(study.labels(rows.index), dtype="str", name="student")).reset_index(),
        headers={"student": tr("Student"), **headers},
        on_select=lambda row: select_student(rows.index[row]),
        selected=position if position >= 0 else None,
        **details,
    )


def score_table(title: str, scores: pd.DataFrame, names: Mapping[object, str], **details: Any) -> Table:
    """`scores` has what was scored in its first column, shown in the words of `names`."""
    columns = {
        "model": (tr("Model"), "", ""),
        "predictors": (tr("Predicted from"), "", ""),
        "weight": (tr("Weight"), "{:.0%}", tr("Its share in the combined model.")),
        "mae": (tr("Mean error"), "{:,.3f}", tr("How far off it is on average. Lower is better.")),
        "r2": (tr("R²"), "{:.3f}", tr("1 is perfect, and 0 is no better than guessing the mean.")),
        "spearman": (tr("Rank agreement"), "{:.3f}", tr("Spearman's correlation: 1 is the right order.")),
        "accuracy": (tr("Accuracy"), "{:.1%}", tr("The share that it gets right.")),
        "precision": (
            tr("Precision"),
            "{:.1%}",
            tr("Of those put in a class, the share that belong; mean of classes."),
        ),
        "recall": (tr("Recall"), "{:.1%}", tr("Of those in a class, the share found; mean of classes.")),
        "f1": (tr("F1"), "{:.1%}", tr("The harmonic mean of precision and recall; mean of classes.")),
    }
    return Table(
        title,
        scores,
        headers={name: columns[name][0] for name in scores},
        formats={name: columns[name][1] or names for name in scores},
        help={name: columns[name][2] for name in scores.columns[1:]},
        **details,
    )


def model_names(naive: str) -> dict[object, str]:
    return {
        "naive": naive,
        "boosting": tr("Gradient boosting"),
        "network": tr("Neural network"),
        "kmeans": tr("K-means"),
        "combined": tr("Combined"),
    }
