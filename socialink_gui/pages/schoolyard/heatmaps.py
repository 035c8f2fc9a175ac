"""The correlation heatmaps and box plots."""

from dataclasses import replace

import numpy as np
import pandas as pd

from socialink.progress import Progress
from socialink.schoolyard.clusters import Likeness
from socialink.schoolyard.parameters import MEASURES, ClusterParameters
from socialink.schoolyard.proximity import Proximity
from socialink.study import Study
from socialink_gui.actions import Edit, select_student
from socialink_gui.blocks import Block, Button, Note, Row
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.charts import MOST_PRINTED, QUANTILES, BlockHeatmap, Boxes
from socialink_gui.pages.schoolyard.paths import meaning
from socialink_gui.pages.schoolyard.results import (
    about_part,
    clusters_of,
    hierarchy_of,
    proximity_of,
    shown_children,
)

# Past this, dividers and boxes are too many to read, and clusters order the heatmap.
_MOST_GROUPS = 30


def _heatmap(measure: str, alike: Likeness, blocks: pd.Series) -> BlockHeatmap:
    """`blocks` gives each child to be shown a group or cluster, between which dividers are drawn."""
    blocks = blocks[blocks.index.isin(alike.children)].sort_values(kind="stable")
    names = list(blocks.index)
    values = alike.merged(alike.children.get_indexer(blocks.index))
    dividers = (np.flatnonzero(np.diff(pd.factorize(blocks)[0])) + 1).tolist()
    kinds = {"group": tr("classes"), "cluster": tr("clusters")}
    caption = (
        meaning(measure) + " " + tr("Above the diagonal: paths into the two children. Below: paths out.")
    )
    if len(dividers) < _MOST_GROUPS:
        caption += " " + tr("Lines divide {kinds}.", kinds=kinds[str(blocks.name)])
    else:
        dividers = []
    return BlockHeatmap(
        blocks=blocks.astype("string").fillna("").tolist(),
        title=tr("{measure}: how alike the children's paths are", measure=tr(MEASURES[measure])),
        caption=caption,
        x_label=tr("Children, in {kinds}", kinds=kinds[str(blocks.name)]),
        y_label=tr("Children"),
        rows=names,
        columns=names,
        values=values,
        value_label=tr("Correlation"),
        levels=(-1, 1),
        diverging=True,
        turn_columns=True,
        row_dividers=dividers,
        column_dividers=dividers,
        on_click=lambda row, _: select_student(names[row]),
        height=420,
    )


def _quantiles(alike: Likeness, proximity: Proximity, progress: Progress) -> pd.DataFrame:
    pairs = alike.by_group(proximity.children["group"]).groupby(["group", "pairs"], sort=False)["correlation"]
    return pd.DataFrame({name: pairs.quantile(share) for name, share in QUANTILES.items()}).reset_index()


def _boxes(measure: str, quantiles: pd.DataFrame) -> Boxes:
    series = quantiles["pairs"].map({"within": tr("Within the class"), "across": tr("With other classes")})
    return Boxes(
        title=tr("{measure}: within and across classes", measure=tr(MEASURES[measure])),
        caption=tr("Boxes hold the middle half of the pairs, and whiskers nine in ten."),
        x_label=tr("Class"),
        y_label=tr("Correlation"),
        boxes=quantiles.drop(columns="pairs").assign(series=series),
    )


def blocks(study: Study) -> list[Block]:
    clusters, children = clusters_of(study), shown_children(study)
    hierarchy_of(clusters)  # Refuses too few children.
    children = children.loc[clusters.labels[children.index].sort_values(kind="stable").index]
    grouped = "group" in children and 0 < children["group"].nunique() <= _MOST_GROUPS
    kinds = children["group"] if grouped else clusters.labels[children.index]
    text = tr("Children with a high correlation reach, and are reached by, the others in the same way.")
    rows: list[Block] = []
    for measure, alike in clusters.likeness.items():
        heatmap = _heatmap(measure, alike, kinds)
        charts: list[Block] = [heatmap]
        if grouped:
            quantiles = study.run(_quantiles, alike, proximity_of(study), keep=3)
            quantiles = quantiles[quantiles["group"].isin(kinds)]
            if len(quantiles):
                charts.append(_boxes(measure, quantiles))
                medians = quantiles.groupby("pairs")["median"].median()
                if measure == clusters.measure and len(medians) == 2:
                    text = tr(
                        "By {measure}, children's paths typically correlate {within:.2f} within a class "
                        "and {across:.2f} across classes.",
                        measure=tr(MEASURES[measure]),
                        **medians,
                    )
        if measure == clusters.measure:
            rows.append(Row(charts, (3, 2)[: len(charts)], only="screen"))
        # Tall enough for a name on every row.
        height = max(heatmap.height, 140 + 17 * min(len(heatmap.rows), MOST_PRINTED))
        rows.append(Row([replace(heatmap, height=height), *charts[1:]], only="report"))
    buttons = [
        Button(
            tr(MEASURES[name]), Edit(ClusterParameters, {"measure": name}), primary=name == clusters.measure
        )
        for name in clusters.likeness
    ]
    return [Note(about_part(study, text), "lead"), Row(buttons, only="screen"), *rows]
