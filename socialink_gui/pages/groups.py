"""Groups: who goes around together, at each level, and what the groups are made of."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.data.tables import StudentList
from socialink.errors import MissingData
from socialink.network.graph import Network
from socialink.network.groups import NO_GROUP, Groups
from socialink.network.layout import lay_out
from socialink.network.parameters import NetworkParameters
from socialink.progress import Progress
from socialink.study import Study
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Edit, Go, select_student
from socialink_gui.blocks import Block, Button, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages import Page, Tab
from socialink_gui.pages.network_view import (
    NetworkView,
    attribute_choices,
    graph_fields,
    group_name,
    kinds,
    method_caution,
    shown_network,
    ties_word,
)
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.graph import Graph, with_room_for_names
from socialink_gui.plots.xy import XY, Series
from socialink_gui.shell.exports import save_as

if TYPE_CHECKING:
    from socialink_gui.shell.window import MainWindow

_MOST_BARS = 25


def _positions(network: Network, groups: Groups, level: int, keep: bytes, progress: Progress) -> np.ndarray:
    members = np.frombuffer(keep, bool)
    return lay_out(network.among(members), groups.at(level)[members], progress)


def _export_network(study: Study, window: "MainWindow") -> None:
    formats = {"graphml": tr("GraphML, for Gephi or Cytoscape"), "gexf": tr("GEXF, for Gephi")}
    save_as(window, "network", formats, lambda path, progress: study.watched(progress).write_network(path))


def _summary(study: Study, groups: np.ndarray) -> Note:
    sizes = np.bincount(groups[groups != NO_GROUP])
    sizes = sizes[sizes > 0]
    if not len(sizes):
        return Note(tr("No groups were seen."), "lead")
    text = tr(
        "{grouped:,} of {students:,} students are in {count:,} [group|groups], found from {ties}.",
        grouped=sizes.sum(),
        students=len(groups),
        count=len(sizes),
        ties=ties_word(study),
    )
    return Note(text, "lead")


def _graph(study: Study) -> list[Block]:
    shown, whole = shown_network(study), study.network()
    keep = study.shown(whole.students)
    level = study.get(NetworkParameters).level
    degrees = whole.degrees()[keep]
    classes = study.attribute("class", shown.network.students).array

    def describe(node: int) -> str:
        facts = [classes[node], group_name(shown.groups[node]), tr("Ties: {count}", count=degrees[node])]
        return "\n".join([shown.names[node], *(fact for fact in facts if pd.notna(fact))])

    caption = tr(
        "Each dot is a student and each line a tie. A student in no group is not necessarily alone: "
        "there may be too little data."
    )
    positions = study.run(_positions, whole, study.groups(), level, keep.tobytes())
    chart = Graph(
        title=tr("Who goes around together"),
        caption=f"{caption} {shown.key()}".strip(),
        positions=with_room_for_names(positions, shown.labels()),
        sizes=float(np.clip(170 / np.sqrt(len(shown.names) + 1), 3, 14)),
        describe=describe,
        height=440,
        **graph_fields(study, shown),
    )
    buttons = [
        Button(tr("List the members"), Go("groups", 1)),
        Button(tr("Who seems to be alone?"), Go("students")),
        Button(tr("Export the network…"), partial(_export_network, study)),
    ]
    return [_summary(study, shown.groups), *method_caution(study), chart, Row(buttons, only="screen")]


def _members(study: Study) -> list[Block]:
    shown = shown_network(study)
    members: dict[int, list[str]] = {}
    for name, number in zip(shown.names, shown.groups.tolist(), strict=True):
        if number != NO_GROUP:
            members.setdefault(number, []).append(name)
    numbers = sorted(members)
    sizes = np.array([len(members[number]) for number in numbers], int)
    everyone = np.bincount(study.groups().at(study.get(NetworkParameters).level))
    frame = pd.DataFrame({"group": numbers, "size": sizes})
    if study.get(Scope).school_class:
        frame["elsewhere"] = everyone[numbers] - sizes
    frame["members"] = [", ".join(members[number]) for number in numbers]
    own = NO_GROUP if shown.selected is None else shown.groups[shown.selected]
    headers = {"group": tr("Group"), "size": tr("Students"), "elsewhere": tr("In other classes")}
    table = Table(
        tr("The members of each group"),
        frame,
        tr("Groups are numbered by size across the whole school."),
        headers=headers | {"members": tr("Members")},
        formats={"group": "{}"},
        selected=numbers.index(own) if own in members else None,
        on_select=lambda row: select_student(members[numbers[row]][0]),
    )
    return [*method_caution(study), table]


def _make_up_column(study: Study, listed: StudentList) -> str:
    names = listed.attributes()
    chosen = study.get(NetworkView).make_up_by
    usual = ["gender", "dormitory"] if study.get(Scope).school_class else ["class", "gender"]
    return next(name for name in (chosen, *usual, *names) if name in names)


def _make_up(study: Study) -> list[Block]:
    listed = study.data.students
    if listed is None or not listed.attributes():
        raise MissingData(tr("The make-up of groups needs a student list with class, dormitory or gender."))
    shown, column = shown_network(study), _make_up_column(study, listed)
    values = study.attribute(column, shown.network.students)
    grouped = shown.groups != NO_GROUP
    if not grouped.any():
        return [_summary(study, shown.groups), *method_caution(study)]
    members = pd.DataFrame({"group": shown.groups[grouped], "value": values[grouped].astype("str").array})
    counts = members.fillna(tr("Not known")).value_counts().rename("students").reset_index()
    counts = counts.sort_values(["group", "students", "value"], ascending=[True, False, True])
    largest = counts.groupby("group")["students"].sum().nlargest(_MOST_BARS).index
    drawn = members[members["group"].isin(largest)]
    colours, legend = kinds(drawn["value"])
    rows = largest.get_indexer(drawn["group"])
    bars = Bars(
        title=tr("The largest groups, by {column}", column=column),
        names=[group_name(number) for number in largest],
        series={
            name: np.bincount(rows[colours == at], minlength=len(largest)) for name, at in legend.items()
        },
        colours=legend,
        stacked=True,
        x_label=tr("Students"),
        y_label=tr("Group"),
        height=90 + 14 * len(largest),
    )
    table = Table(
        tr("All groups"),
        counts.rename(columns={"value": f"by_{column}"}),
        headers={"group": tr("Group"), f"by_{column}": column.capitalize(), "students": tr("Students")},
        formats={"group": "{}"},
        only="screen",
    )
    variety = members.groupby("group")["value"].nunique()
    lead = tr(
        "More than one {column} is found in {mixed:,} of {count:,} [group|groups].",
        mixed=(variety > 1).sum(),
        count=len(variety),
        column=column,
    )
    return [Note(lead, "lead"), Row([bars, table], (3, 2))]


def _levels(study: Study) -> list[Block]:
    groups = study.groups()
    sizes = [np.bincount(level, minlength=1)[1:] for level in groups.levels]
    frame = pd.DataFrame(
        {
            "level": np.arange(1, len(sizes) + 1),
            "groups": [len(each) for each in sizes],
            "typical_size": [np.median(each) if len(each) else np.nan for each in sizes],
            "largest": [each.max(initial=0) for each in sizes],
            "modularity": groups.modularity,
        }
    )

    def choose(row: int) -> Edit:
        return Edit(NetworkParameters, {"level": min(row + 1, 9)})

    headers = ("Level", "Groups", "Typical size", "Largest", "Modularity")
    table = Table(
        tr("Levels of the Louvain method"),
        frame,
        tr("For the whole school."),
        headers=dict(zip(frame, map(tr, headers), strict=True)),
        formats={"modularity": "{:.3f}"},
        on_select=choose,
        selected=min(study.get(NetworkParameters).level, len(frame)) - 1,
    )
    chart = XY(
        title=tr("How cleanly each level divides the school"),
        caption=tr(
            "Modularity is near 1 when nearly all ties lie inside groups, and 0 for a random division."
        ),
        series=[Series(tr("Modularity"), frame["level"] - 1, frame["modularity"], "marked", on_click=choose)],
        x_names=list(frame["level"].astype("str")),
        x_range=(-0.5, len(frame) - 0.5),
        y_range=(0, 1),
        x_label=tr("Level"),
        y_label=tr("Modularity"),
    )
    hint = Note(tr("Choose a row to use that level on every page."), "muted", only="screen")
    return [Note(tr("Each level joins linked groups of the level before."), "lead"), table, hint, chart]


_PANEL = (TieParameters, (NetworkParameters, ("level", "threshold", "resolution")))
_BOTH = ("school", "class")
PAGE = Page(
    [
        Tab("Groups", _graph, [(NetworkView, ("colour_by",)), *_PANEL], "groups", _BOTH),
        Tab("Members", _members, _PANEL, "groups", _BOTH),
        Tab("Make-up", _make_up, [(NetworkView, ("make_up_by",)), *_PANEL], "groups", ("school",)),
        Tab("Levels", _levels, _PANEL, "groups", ("school",), reported_by_default=False),
    ],
    attribute_choices,
)
