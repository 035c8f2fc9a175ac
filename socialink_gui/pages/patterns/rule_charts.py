"""Rules as a scatter of support and confidence, and as a graph."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from socialink.patterns.analysis import EVERYONE, Patterns, as_text
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Row
from socialink_gui.i18n import tr
from socialink_gui.pages.patterns.common import item_words, no_rules, patterns_of, rule_notes, sentence
from socialink_gui.pages.patterns.rules import leading_rules
from socialink_gui.plots.canvas import Canvas
from socialink_gui.plots.graph import Graph, circle
from socialink_gui.plots.xy import XY, Series

_MOST_DOTS, _MOST_IN_GRAPH = 5_000, 25


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleGraph(Graph):
    rules: pd.DataFrame

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        # Names are longer than students' ids, so they need a wider margin.
        canvas.view.setXRange(self.positions[:, 0].min() - 0.5, self.positions[:, 0].max() + 0.5)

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


def _layout(edges: np.ndarray, items: int) -> np.ndarray:
    """Linked items stand on a circle of their own in a grid, and each rule between its two sides."""
    nodes = edges.max() + 1
    links = csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(nodes, nodes))
    count, parts = connected_components(links, directed=False)
    across = math.ceil(math.sqrt(count))
    positions = np.zeros((nodes, 2))
    for part in range(count):
        members = np.flatnonzero(parts[:items] == part)
        positions[members] = circle(len(members)) + 2.8 * np.array([part % across, -(part // across)])
    for rule in range(items, nodes):
        left = positions[edges[edges[:, 1] == rule, 0]].mean(axis=0)
        right = positions[edges[edges[:, 0] == rule, 1]].mean(axis=0)
        # A little to one side, so that A → B and B → A both show.
        positions[rule] = 0.6 * left + 0.4 * right + (right - left)[::-1] * (0.07, -0.07)
    return positions


def _graph(patterns: Patterns) -> RuleGraph:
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
        positions=_layout(np.array(edges), len(items)),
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
        "Rules about {items} that go together: {count:,}. Above chance: {clear:,}.",
        items=item_words(patterns)[1],
        clear=patterns.rules["clear"].sum(),
        count=len(patterns.rules),
    )
    charts = Row([_scatter(patterns), _graph(patterns)], (2, 3))
    return [Note(lead, "lead"), *rule_notes(study, patterns), charts]
