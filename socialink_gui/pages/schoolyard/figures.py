"""The correlation heatmaps and box plots, and how well the clusters separate."""

from dataclasses import replace

import numpy as np
import pandas as pd

from socialink.errors import InputError
from socialink.progress import Progress
from socialink.schoolyard.clusters import Clusters, Likeness
from socialink.schoolyard.parameters import LINKAGES, MEASURES, ClusterParameters
from socialink.schoolyard.proximity import Proximity
from socialink.study import Study
from socialink_gui.actions import Edit, select_student
from socialink_gui.blocks import Block, Button, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.charts import MOST_PRINTED, QUANTILES, BlockHeatmap, Boxes, Dendrogram
from socialink_gui.pages.schoolyard.paths import meaning
from socialink_gui.pages.schoolyard.results import about_part, clusters_of, proximity_of, shown_children
from socialink_gui.plots.xy import XY, Marker, Series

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


def _enough(clusters: Clusters) -> None:
    if clusters.hierarchy is None:
        raise InputError(tr("Comparing children needs at least three who have a contact."))


def heatmap_blocks(study: Study) -> list[Block]:
    clusters, children = clusters_of(study), shown_children(study)
    _enough(clusters)
    children = children.loc[clusters.labels[children.index].sort_values(kind="stable").index]
    grouped = "group" in children and 0 < children["group"].nunique() <= _MOST_GROUPS
    blocks = children["group"] if grouped else clusters.labels[children.index]
    text = tr("Children with a high correlation reach, and are reached by, the others in the same way.")
    rows: list[Block] = []
    for measure, alike in clusters.likeness.items():
        heatmap = _heatmap(measure, alike, blocks)
        charts: list[Block] = [heatmap]
        if grouped:
            quantiles = study.run(_quantiles, alike, proximity_of(study), keep=3)
            quantiles = quantiles[quantiles["group"].isin(blocks)]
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


def separation(clusters: Clusters) -> str:
    """How many clusters there are, and how far to trust them."""
    count = clusters.labels.nunique()
    if clusters.hierarchy is None or not count:
        return tr("The children do not divide into clusters.")
    score = clusters.hierarchy.silhouettes[count]
    verdict = (
        tr("well apart") if score > 0.5 else tr("only loosely apart") if score > 0.25 else tr("hardly apart")
    )
    return tr(
        "By {measure}, the children form {count:,} [cluster that is|clusters that are] {verdict} "
        "(silhouette {score:.2f}).",
        measure=tr(MEASURES[clusters.measure]),
        count=count,
        verdict=verdict,
        score=score,
    )


def quality_blocks(study: Study) -> list[Block]:
    clusters = clusters_of(study)
    _enough(clusters)
    assert clusters.hierarchy is not None
    children = clusters.likeness[clusters.measure].children
    counts, scores = list(clusters.hierarchy.silhouettes), list(clusters.hierarchy.silhouettes.values())

    def choose(count: float) -> Edit:
        return Edit(ClusterParameters, {"clusters": int(np.clip(round(count), 2, len(children)))})

    curve = XY(
        title=tr("Silhouette by number of clusters"),
        caption=tr("Higher means better separated."),
        x_label=tr("Clusters"),
        y_label=tr("Silhouette"),
        series=[Series("", counts, scores, "marked", on_click=lambda at: choose(counts[at]))],
        markers=[Marker(tr("Chosen"), max(clusters.labels.nunique(), 1), choose)],
        height=200,
    )
    tree = Dendrogram(
        title=tr("How the children merge into clusters"),
        caption=tr("The lower the join, the more alike the paths (by correlation distance)."),
        x_label=tr("Child"),
        y_label=tr("Distance"),
        tree=clusters.hierarchy.tree,
        names=np.where(study.shown(children), children, "").tolist(),
        clusters=clusters.labels[children].fillna(0).to_numpy(int),
        height=200,
    )
    keys = list(zip(clusters.scores["measure"], clusters.scores["linkage"], strict=True))
    table = Table(
        tr("Every measure and linkage"),
        clusters.scores,
        tr("Higher silhouette and Calinski–Harabasz are better; lower Davies–Bouldin is better."),
        headers={
            "measure": tr("Measure"),
            "linkage": tr("Linkage"),
            "clusters": tr("Clusters"),
            "silhouette": tr("Silhouette"),
            "calinski_harabasz": "Calinski–Harabasz",
            "davies_bouldin": "Davies–Bouldin",
        },
        formats={
            "measure": {key: tr(text) for key, text in MEASURES.items()},
            "linkage": {key: tr(text) for key, text in LINKAGES.items()},
            **dict.fromkeys(["silhouette", "calinski_harabasz", "davies_bouldin"], "{:,.2f}"),
        },
        on_select=lambda row: Edit(ClusterParameters, {"measure": keys[row][0], "linkage": keys[row][1]}),
        selected=keys.index((clusters.measure, study.get(ClusterParameters).linkage)),
        height=200,
    )
    return [
        Note(about_part(study, separation(clusters)), "lead", only="screen"),
        Row([tree, curve], (3, 2), only="screen"),
        *(replace(chart, height=280, only="report") for chart in (tree, curve)),
        table,
    ]
