"""Ties: who is with whom, how strongly, and why."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.network.betweenness import betweenness
from socialink.network.groups import NO_GROUP
from socialink.network.parameters import NetworkParameters
from socialink.parameters import Parameters, parameter
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Action, Edit, Go, select_student
from socialink_gui.blocks import Block, Button, Note, Row, Table
from socialink_gui.cells import number_text
from socialink_gui.i18n import natural_order, tr
from socialink_gui.pages import Page, Tab
from socialink_gui.pages.network_view import (
    NetworkView,
    attribute_choices,
    graph_fields,
    group_name,
    method_caution,
    shown_network,
    ties_word,
)
from socialink_gui.plots.graph import Chord, circle
from socialink_gui.plots.heatmap import SparseHeatmap
from socialink_gui.plots.xy import XY, Marker, Series

_WHY_TAB = 1
_CIRCLE_SIZE = 90
# Column: (header, help).
_COLUMNS = {
    "student_a": ("Student", ""),
    "student_b": ("With", ""),
    "strength": ("Strength", "The method's score. Compare it only within one method."),
    "meetings": ("Meetings", "How often the two were at one place at nearly the same time."),
    "expected": ("By chance", "The meetings that crowds, habits and timetables alone would give."),
    "q_value": ("Doubt (q)", "The share of ties at least this clear that could be chance."),
    "diversity": ("Variety", "How many different places and times the two met at."),
    "hotspot": ("Quiet places", "Their meetings, weighted by how few others go there then."),
    "order": ("Same route", "How much of their sequence of stays is the same."),
    "overlap": ("Same time", "The share of their time that is spent at one place."),
    "spread": ("Same places", "The share of their places at which they overlap."),
}


@dataclass(frozen=True)
class ChosenPair(Parameters):
    key = "pair"
    title = "Pair"

    first: str = parameter("", "Pair", "One student of the pair to explain.", hidden=True)
    second: str = parameter("", "Other student", "The other student.", hidden=True)


def choose_pair(first: str, second: str) -> Edit:
    return Edit(ChosenPair, {"first": first, "second": second})


def explain_pair(first: str, second: str) -> Action:
    return [choose_pair(first, second), Go("ties", _WHY_TAB)]


def _listed_pairs(study: Study) -> pd.DataFrame:
    """The ties within the class; or with a student selected, that student's ties with anyone."""
    ties, scope = study.ties(), study.get(Scope)
    if not scope.student:
        return ties.table(shown=study.shown(ties.students))
    pairs = ties.table()
    return pairs[(pairs["student_a"] == scope.student) | (pairs["student_b"] == scope.student)]


def _strongest(study: Study) -> list[Block]:
    pairs, student, tested = _listed_pairs(study), study.get(Scope).student, study.ties().tested
    if student:
        lead = "Student {student} has {count:,} " + (
            "clear [tie|ties]." if tested else "scored [pair|pairs]."
        )
    elif tested:
        lead = "{count:,} [pair is|pairs are] together more often than chance explains: the clear [tie|ties]."
    else:
        lead = "The {count:,} strongest [pair|pairs], including each student's ten strongest."
    lead = tr(lead, student=student, count=len(pairs))
    if study.get(Scope).school_class and not student:
        lead += " " + tr("Ties with other classes are left out.")
    first, second = pairs["student_a"].array, pairs["student_b"].array
    chosen = study.get(ChosenPair)
    selected = np.flatnonzero((first == chosen.first) & (second == chosen.second))
    table = Table(
        tr("Strongest ties"),
        pairs,
        tr("Logs show who is together, not who likes whom."),
        headers={name: tr(header) for name, (header, _) in _COLUMNS.items()},
        help={name: tr(text) for name, (_, text) in _COLUMNS.items()},
        formats={"expected": "{:,.1f}", "q_value": "{:.3f}"},
        on_select=lambda row: choose_pair(first[row], second[row]),
        selected=int(selected[0]) if len(selected) else None,
        report_rows=25,
    )
    buttons = [Button(tr("Why this tie?"), Go("ties", _WHY_TAB), primary=True)] if len(pairs) else []
    buttons += [Button(tr("Show everyone"), select_student(""))] if student else []
    return [Note(lead, "lead"), *method_caution(study), table, Row(buttons, only="screen")]


def _why(study: Study) -> list[Block]:
    from socialink_gui.pages.why_tie import why_tie

    chosen, student = study.get(ChosenPair), study.get(Scope).student
    pair = (chosen.first, chosen.second)
    if not set(pair) <= set(study.ties().students) or (student and student not in pair):
        pairs = _listed_pairs(study)
        if pairs.empty:
            return [Note(tr("There is no tie to explain here."), "lead"), *method_caution(study)]
        pair = (pairs["student_a"].iloc[0], pairs["student_b"].iloc[0])
    return list(why_tie(study, *pair))


def _heatmap(study: Study) -> list[Block]:
    shown, ties = shown_network(study), study.ties()
    students = shown.network.students
    # Coarse levels first, so that linked groups sit side by side.
    levels = study.groups().levels[:, study.shown(study.network().students)]
    order = np.lexsort([*levels, shown.groups == NO_GROUP])
    rank = np.append(np.argsort(order), -1)[students.get_indexer(ties.students)]
    pairs = ties.table(shown=rank >= 0)
    one, other = (rank[pairs[end].cat.codes.to_numpy()] for end in ("student_a", "student_b"))
    names, groups = students[order].tolist(), shown.groups[order]
    strength = pairs["strength"].to_numpy()
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    sizes = np.diff(starts, append=len(groups))

    def describe(row: int, column: int) -> str:
        people = [f"{names[at]} ({group_name(groups[at])})" for at in (row, column)]
        value = number_text(chart.value(row, column))
        return "\n".join([*people, tr("Strength {value}", value=value) if value else tr("No tie")])

    chart = SparseHeatmap(
        title=tr("Every pair, ordered by group"),
        caption=tr("Blocks along the diagonal are groups; cells away from it are ties between groups."),
        rows=names,
        columns=names,
        cell_rows=np.concatenate([one, other]),
        cell_columns=np.concatenate([other, one]),
        cell_values=np.tile(strength, 2),
        levels=(0, float(np.quantile(strength, 0.98)) or 1) if len(strength) and not ties.tested else None,
        x_label=tr("Student"),
        y_label=tr("Student"),
        value_label=tr("Strength"),
        turn_columns=True,
        outlines=[
            (start, start, size, size)
            for start, size in zip(starts.tolist(), sizes.tolist(), strict=True)
            if groups[start] != NO_GROUP and len(names) <= 150
        ],
        describe=describe,
        on_click=lambda row, column: (
            explain_pair(*sorted((names[row], names[column]))) if row != column else None
        ),
        height=440,
    )
    return [
        *method_caution(study),
        chart,
        Note(tr("Zoom in with the wheel. Click a cell to see why."), "muted", only="screen"),
    ]


def _distribution(study: Study) -> list[Block]:
    ties, network = study.ties(), shown_network(study).network
    pairs = ties.table(all_pairs=True, shown=study.shown(ties.students))
    if pairs.empty:
        return [Note(tr("No two students met."), "lead")]
    strength = pairs["strength"].to_numpy()
    edges = np.histogram_bin_edges(strength, 60)
    middles = (edges[1:] + edges[:-1]) / 2
    used = (strength >= network.threshold) & (pairs["clear"].to_numpy() if ties.tested else strength > 0)
    series = [
        Series(tr("All pairs"), middles, np.histogram(strength, edges)[0], "bars", colour=-1),
        Series(tr("Ties used"), middles, np.histogram(strength[used], edges)[0], "bars", colour=0),
    ]
    threshold = network.threshold or float(strength[used].min() if used.any() else strength.max())

    def moved(to: float) -> Action:
        return Edit(NetworkParameters, {"threshold": max(float(f"{to:.3g}"), 1e-6)})

    caption = tr("Counts the strongest pairs only; far more pairs met by chance and are weaker still.")
    if ties.tested:
        caption += " " + tr("A pair that could be chance is never used, however strong.")
    chart = XY(
        title=tr("How strong the pairs are"),
        caption=caption,
        series=series,
        markers=[Marker(tr("Weakest tie used: {value}", value=number_text(threshold)), threshold, moved)],
        x_label=tr("Strength"),
        y_label=tr("Pairs (each step is ten times more)"),
        log_y=True,
    )
    lead = tr(
        "Groups and graphs use {count:,} {ties}. They reach {tied:,} of {students:,} students.",
        count=len(network.edges),
        ties=ties_word(study),
        tied=np.count_nonzero(network.degrees()),
        students=len(network.students),
    )
    hint = Note(tr("Drag the dashed line to leave out weaker ties."), "muted", only="screen")
    return [Note(lead, "lead"), *method_caution(study), chart, hint]


def _circle_members(study: Study) -> tuple[np.ndarray, str]:
    """A class: the chosen one, the selected student's, or the first. With no classes, the closest groups."""
    students, scope = study.network().students, study.get(Scope)
    classes = study.attribute("class", students).dropna()
    if scope.school_class or (len(classes) and len(students) > _CIRCLE_SIZE):
        name = scope.school_class or classes.get(scope.student, min(classes.unique(), key=natural_order))
        members = study.using(Scope(school_class=name)).shown(students)
        return members, tr("Ties within class {name}", name=name)
    if len(students) <= _CIRCLE_SIZE:
        return np.ones(len(students), bool), tr("Ties between all students")
    levels = study.groups().levels
    centre = (
        students.get_loc(scope.student) if scope.student in students else study.network().degrees().argmax()
    )
    apart = (levels != levels[:, [centre]]).sum(axis=0) * 2 + (levels[0] == NO_GROUP)
    apart[centre] = -1
    nearest = np.lexsort([*levels, apart])[: _CIRCLE_SIZE // 2]
    return np.isin(np.arange(len(students)), nearest), tr("Ties around student {name}", name=students[centre])


def _circle(study: Study) -> list[Block]:
    members, title = _circle_members(study)
    shown = shown_network(study, members)
    links = betweenness(shown.network, study.progress).to_numpy()
    degrees = shown.network.degrees()
    seats = np.argsort(np.lexsort([shown.groups, shown.groups == NO_GROUP]))

    def describe(node: int) -> str:
        return tr(
            "{name} ({group})\n{inside} [tie|ties] here, {outside} with others\nBetweenness {links:.3f}",
            name=shown.names[node],
            group=group_name(shown.groups[node]),
            inside=degrees[node],
            outside=shown.elsewhere[node],
            links=links[node],
        )

    chart = Chord(
        title=title,
        caption=tr(
            "Larger dots link more of the others (betweenness); thicker lines are stronger ties. "
            "A student with no line may have too little data. {key}",
            key=shown.key(),
        ).strip(),
        positions=circle(len(seats))[seats],
        sizes=9 + 11 * np.sqrt(links / (links.max(initial=0) or 1)),
        describe=describe,
        height=490,
        **graph_fields(study, shown),
    )
    hint = Note(
        tr("Click a student to highlight their ties. Choose another class at the top."),
        "muted",
        only="screen",
    )
    return [*method_caution(study), chart, hint]


_THRESHOLD = (NetworkParameters, ("threshold",))
PAGE = Page(
    [
        Tab("Strongest ties", _strongest, [TieParameters], "ties", ("school", "class")),
        Tab("Why this tie?", _why, [(TieParameters, ("gamma",))]),
        Tab("Heatmap", _heatmap, [TieParameters], "ties", ("school", "class"), reported_by_default=False),
        Tab("Strength", _distribution, [_THRESHOLD, TieParameters], "ties", ("school",), False),
        Tab("Class circle", _circle, [(NetworkView, ("colour_by",)), TieParameters], "groups", ("class",)),
    ],
    attribute_choices,
)
