"""Rules as a scatter of support and confidence, and as a graph."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.patterns.analysis import EVERYONE, Patterns, as_text
from socialink.progress import Progress
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Row
from socialink_gui.i18n import tr
from socialink_gui.pages.patterns.common import item_words, no_rules, patterns_of, rule_notes, sentence
from socialink_gui.pages.patterns.rules import leading_rules
from socialink_gui.plots.graph import Graph
from socialink_gui.plots.xy import XY, Series

_MOST_DOTS, _MOST_IN_GRAPH = 5_000, 25


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleGraph(Graph):
    rules: pd.DataFrame

    def data(self) -> pd.DataFrame:
        return as_text(self.rules)


def _description(patterns: Patterns, rule: pd.Series) -> str:
    text = "{rule}\nLift {lift:.2f}" if rule["clear"] else "{rule}\nLift {lift:.2f}; could be chance"
    return tr(text, rule=sentence(patterns, rule), lift=rule["lift"])


def _scatter(patterns: Patterns) -> XY:
    rules = leading_rules(patterns, _MOST_DOTS)
    caption = tr("A dot is a rule. Higher is more often true; further right is true of more students.")
    if len(rules) < len(patterns.rules):
        caption += " " + tr("The leading {count:,} rules.", count=len(rules))
    dots = Series(
        tr("Rules"),
        rules["support"],
        rules["confidence"],
        "dots",
        shades=rules["lift"],
        describe=lambda index: _description(patterns, rules.iloc[index]),
    )
    return XY(
        title=tr("Support, confidence and lift"),
        caption=caption,
        series=[dots],
        x_label=tr("Support"),
        y_label=tr("Confidence"),
        shade_label=tr("Lift"),
        percent="xy",
        x_range=(0, min(1, rules["support"].max() * 1.1)),
        y_range=(min(patterns.parameters.min_confidence, 0.9), 1),
        height=400,
    )


def _layout(edges: np.ndarray) -> np.ndarray:
    """Each connected part gets its own square of a grid, or the parts would shrink to blots."""
    import networkx as nx

    graph = nx.Graph(edges.tolist())
    parts = sorted(nx.connected_components(graph), key=lambda part: (-len(part), min(part)))
    across = math.ceil(math.sqrt(len(parts)))
    positions = np.zeros((len(graph), 2))
    for index, part in enumerate(parts):
        for node, point in nx.kamada_kawai_layout(graph.subgraph(part)).items():
            positions[node] = point + 2.8 * np.array([index % across, -(index // across)])
    return positions


def _graph(patterns: Patterns, progress: Progress) -> RuleGraph:
    rules = leading_rules(patterns, _MOST_IN_GRAPH)
    items = sorted({item for side in ("if", "then") for names in rules[side] for item in names})
    edges = []
    for node, (left, right) in enumerate(zip(rules["if"], rules["then"], strict=True), len(items)):
        edges += [(items.index(item), node) for item in left] + [(node, items.index(item)) for item in right]
    heading, plural = item_words(patterns)
    kinds = np.where(rules["bicluster"] == EVERYONE, 1, 2)
    meanings = {tr("Rule for all students"): 1, tr("Rule within a bicluster"): 2}
    return RuleGraph(
        title=tr("Which {items} go together", items=plural),
        caption=tr(
            "The leading {count} rules. Arrows run from conditions, through a rule's dot, to its outcome.",
            count=len(rules),
        ),
        rules=rules,
        names=[*items, *[""] * len(rules)],
        most_names=len(items) + len(rules),
        positions=_layout(np.array(edges)),
        edges=np.array(edges),
        arrows=True,
        sizes=np.repeat([14, 7], [len(items), len(rules)]),
        colours=np.concatenate([np.zeros(len(items), int), kinds]),
        legend={heading: 0} | {name: kind for name, kind in meanings.items() if kind in kinds},
        describe=lambda node: (
            items[node] if node < len(items) else _description(patterns, rules.iloc[node - len(items)])
        ),
        height=400,
    )


def charts_tab(study: Study) -> list[Block]:
    patterns = patterns_of(study)
    if patterns.rules.empty:
        return no_rules(patterns)
    lead = tr(
        "Rules above chance: {clear:,} of the {count:,} shown.",
        clear=patterns.rules["clear"].sum(),
        count=len(patterns.rules),
    )
    charts = Row([_scatter(patterns), study.run(_graph, patterns)], (2, 3))
    return [Note(lead, "lead"), *rule_notes(study, patterns), charts]
