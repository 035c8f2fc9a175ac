"""What the pages that draw the network share: colours, words and the class filter."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from socialink.data.scope import Scope
from socialink.network.graph import Network
from socialink.network.groups import NO_GROUP
from socialink.network.parameters import NetworkParameters
from socialink.parameters import Parameters, parameter
from socialink.study import Study
from socialink.ties.parameters import METHODS
from socialink_gui.actions import Action, Go, select_student
from socialink_gui.blocks import Block, Button, Note, Row
from socialink_gui.i18n import natural_order, tr
from socialink_gui.pages import Choices

_MOST_COLOURS = 10
_MOST_KINDS_OFFERED = 2000


@dataclass(frozen=True)
class NetworkView(Parameters):
    key = "network_view"
    title = "Picture"

    colour_by: str = parameter("", "Colour by", "Groups, or a column of the student list.")
    make_up_by: str = parameter("", "Make-up by", "The column of the student list to break groups down by.")


def attribute_choices(study: Study) -> Choices:
    listed = study.data.students
    names = [] if listed is None else listed.attributes()
    useful = {name: name for name in names if listed and listed.frame[name].nunique() <= _MOST_KINDS_OFFERED}
    return {"colour_by": {"": tr("Group")} | useful, "make_up_by": {"": tr("Automatic")} | useful}


@dataclass(frozen=True, eq=False)
class Shown:
    """The network within the class filter, with each student's group in the whole school."""

    network: Network
    groups: np.ndarray
    names: list[str]
    selected: int | None
    # Each student's ties with students who are not shown.
    elsewhere: np.ndarray

    def labels(self) -> list[str]:
        """Names with the ties elsewhere, or a student whose friends are in other classes would look alone."""
        return [
            f"{name} +{more}" if more else name for name, more in zip(self.names, self.elsewhere, strict=True)
        ]

    def key(self) -> str:
        return tr("+2 after a name means two more ties, with students who are not drawn.") * bool(
            self.elsewhere.any()
        )

    def click(self, node: int | None) -> Action:
        return select_student("" if node in (None, self.selected) else self.network.students[node])


def shown_network(study: Study, keep: np.ndarray | None = None) -> Shown:
    whole = study.network()
    keep = study.shown(whole.students) if keep is None else keep
    network = whole.among(keep)
    groups = study.groups().at(study.get(NetworkParameters).level)[keep]
    position = int(network.students.get_indexer([study.get(Scope).student])[0])
    elsewhere = whole.degrees()[keep] - network.degrees()
    return Shown(network, groups, network.students.tolist(), position if position >= 0 else None, elsewhere)


def group_name(number: int) -> str:
    return tr("No group") if number == NO_GROUP else tr("Group {number}", number=number)


def kinds(values: pd.Series) -> tuple[np.ndarray, dict[str, int]]:
    """A colour for each value and the legend. The commonest values get colours, and the rest grey."""
    counts = (
        values.dropna().astype("str").value_counts().sort_index().sort_values(ascending=False, kind="stable")
    )
    coloured = pd.Index(sorted(counts.index[:_MOST_COLOURS], key=natural_order), dtype="str")
    colours = coloured.get_indexer(values.astype("str"))
    legend = {name: index for index, name in enumerate(coloured)}
    if (colours < 0).any():
        legend[tr("Others") if len(counts) > _MOST_COLOURS else tr("Not known")] = -1
    return colours, legend


def _node_colours(study: Study, shown: Shown) -> tuple[np.ndarray, dict[str, int], str]:
    """Colours, legend and a remark for the legend."""
    if (column := study.get(NetworkView).colour_by) in study.attributes():
        return *kinds(study.attribute(column, shown.network.students)), ""
    numbers, colours = np.unique(np.append(shown.groups, NO_GROUP), return_inverse=True)
    few = len(numbers) <= _MOST_COLOURS + 1
    legend = {group_name(number): index for index, number in enumerate(numbers[1:])} if few else {}
    if (shown.groups == NO_GROUP).any():
        legend[group_name(NO_GROUP)] = -1
    return colours[:-1] - 1, legend, "" if few else tr("One colour for each group; colours repeat.")


def graph_fields(study: Study, shown: Shown) -> dict[str, Any]:
    """The fields of a `Graph` that do not depend on how it is laid out."""
    colours, legend, remark = _node_colours(study, shown)
    return {
        "names": shown.names,
        "labels": shown.labels(),
        "edges": shown.network.edges,
        "weights": shown.network.weights,
        "colours": colours,
        "legend": legend,
        "remark": remark,
        "highlight": shown.selected,
        "on_click": shown.click,
    }


def ties_word(study: Study) -> str:
    return tr("clear ties") if study.ties().tested else tr("ties above the threshold")


def method_caution(study: Study) -> list[Block]:
    """What the reader must know before trusting the ties."""
    ties = study.ties()
    if not ties.tested:
        text = tr(
            "{method} does not test for chance, so some strong pairs may only share a timetable.",
            method=tr(METHODS[ties.method]),
        )
        return [Note(text, "caution")]
    if not ties.pairs["clear"].any():
        text = tr(
            "No pair is together more often than chance explains. The log may be too short or too thin; "
            "this does not mean that students have no friends."
        )
        yard = Row([Button(tr("See who played near whom"), Go("schoolyard"))], only="screen")
        return [Note(text, "caution"), *[yard] * study.data.is_yard_study()]
    if "class" not in study.attributes():
        text = tr(
            "With no class list, a shared timetable is harder to tell from company. Import one if you can."
        )
        return [Note(text, "muted")]
    return []
