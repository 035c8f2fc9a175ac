"""Relationship types, for researchers. Nothing is estimated until the user brings labels and asks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd

from socialink.study import Study
from socialink.wifi.labels import typed_labels
from socialink.wifi.parameters import TypeParameters
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Button, Column, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.wifi.tree_chart import TreeChart
from socialink_gui.pages.wifi.view import show_pair
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.heatmap import Heatmap

if TYPE_CHECKING:
    from socialink.wifi.relationships import TypeModel


def _if_asked(study: Study, build: Callable[[Study, TypeModel], list[Block]]) -> list[Block]:
    # What is missing is said before the types are offered.
    study.stays()
    typed_labels(study.data.survey)
    caution = Note(
        tr("Relationship types are estimates for research, often wrong for one pair. Never act on one."),
        "caution",
    )
    if not study.get(TypeParameters).types:
        about = tr(
            "A decision tree can learn the types in your label file from when and where pairs are together."
        )
        turn_on = Button(tr("Estimate relationship types"), Edit(TypeParameters, {"types": True}))
        return [Note(tr("Relationship types are off."), "lead"), Note(about), caution, turn_on]
    return [caution, *build(study, study.type_model())]


def _scores(study: Study, model: TypeModel) -> list[Block]:
    from socialink.wifi.relationships import SAME_GENDER

    lead = tr(
        "The tree estimates the right relationship type for {accuracy:.1%} of {count:,} held-out pairs; "
        "guessing gives {chance:.1%}.",
        accuracy=model.accuracy,
        count=len(model.pairs),
        chance=model.chance,
    )
    confusion = model.confusion()
    means = (
        model.features.drop(columns=SAME_GENDER, errors="ignore").groupby(model.pairs["given_type"]).mean()
    )
    matrix = Heatmap(
        title=tr("Confusion matrix"),
        caption=tr("Right estimates lie on the diagonal."),
        values=confusion.to_numpy(),
        rows=list(confusion.index),
        columns=list(confusion.columns),
        x_label=tr("Estimated type"),
        y_label=tr("Labelled type"),
        value_label=tr("Pairs"),
        annotate=True,
        height=180,
    )
    table = Table(
        tr("Accuracy for each type"),
        model.by_type(),
        headers={
            "type": tr("Type"),
            "pairs": tr("Pairs"),
            "accuracy": tr("Found"),
            "precision": tr("Estimates right"),
        },
        help={
            "accuracy": tr("Of the pairs with this label, the share estimated as this type."),
            "precision": tr("Of the pairs estimated as this type, the share with this label."),
        },
        formats={"accuracy": "{:.0%}", "precision": "{:.0%}"},
        height=130,
    )
    bars = Bars(
        title=tr("When and where each type is together"),
        caption=tr("The mean share of their time that labelled pairs spent together."),
        names=[tr(name) for name in means],
        series={kind: row.to_numpy() for kind, row in means.iterrows()},
        percent=True,
        x_label=tr("Time together"),
        y_label=tr("Period or type of place"),
        height=380,
    )
    blocks = [Note(lead, "lead"), Row([Column([matrix, table]), bars])]
    if model.left_out:
        text = tr(
            "{count:,} [pair is|pairs are] left out because the type or cohort is too rare.",
            count=model.left_out,
        )
        blocks.append(Note(text, "muted"))
    return blocks


def _tree(model: TypeModel, cohort: str) -> TreeChart:
    from socialink.wifi.relationships import SAME_GENDER

    nodes = model.trees[cohort].nodes()
    nodes["question"] = [
        "" if pd.isna(feature) else "?" if feature == SAME_GENDER else f" > {threshold * 100:.2g}%?"
        for feature, threshold in zip(nodes["feature"], nodes["threshold"], strict=True)
    ]
    return TreeChart(
        title=tr("The tree for {cohort}", cohort=cohort),
        caption=tr(
            "Start at the left. Each question is about the share of their time that a pair spent together. "
            "Each end gives the estimate, and how many of the labelled pairs that reach it are of that type."
        ),
        nodes=nodes,
        types=list(model.confusion().index),
        height=max(200, 28 * int(nodes["feature"].isna().sum())),
    )


def _trees(study: Study, model: TypeModel) -> list[Block]:
    estimates = study.estimated_types()
    table = Table(
        tr("Estimates for close pairs that have no label"),
        estimates,
        caption=tr("Each student's three strongest ties. Expect far more errors here than in the test."),
        headers={
            "student_a": tr("Student"),
            "student_b": tr("With"),
            "estimated_type": tr("Estimated type"),
        },
        on_select=lambda row: show_pair(*estimates.iloc[row, :2]),
        height=120,
        # No report may tie an estimate to a name.
        only="screen",
    )
    return [*(_tree(model, cohort) for cohort in model.trees), table]


def types_tab(study: Study) -> list[Block]:
    return _if_asked(study, _scores)


def tree_tab(study: Study) -> list[Block]:
    return _if_asked(study, _trees)
