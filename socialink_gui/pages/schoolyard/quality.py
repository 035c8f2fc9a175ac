"""How well the clusters separate: dendrogram, silhouettes and scores."""

from dataclasses import replace

import numpy as np

from socialink.schoolyard.clusters import Clusters
from socialink.schoolyard.parameters import LINKAGES, MEASURES, ClusterParameters
from socialink.study import Study
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.charts import Dendrogram
from socialink_gui.pages.schoolyard.results import (
    about_part,
    clusters_of,
    hierarchy_of,
)
from socialink_gui.plots.xy import XY, Marker, Series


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


def blocks(study: Study) -> list[Block]:
    clusters = clusters_of(study)
    hierarchy = hierarchy_of(clusters)
    children = clusters.likeness[clusters.measure].children
    counts, scores = list(hierarchy.silhouettes), list(hierarchy.silhouettes.values())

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
        tree=hierarchy.tree,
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
