"""Time and contacts in the named areas."""

from dataclasses import replace

import pandas as pd

from socialink.schoolyard.areas import ELSEWHERE, area_totals, area_use, tracks_of
from socialink.schoolyard.parameters import MapParameters, ProximityParameters
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.area_editor import AreaEditor
from socialink_gui.pages.schoolyard.base_map import empty_map, shaded
from socialink_gui.pages.schoolyard.results import (
    about_part,
    proximity_of,
    shown_children,
)

_OUTSIDE = "Outside the named areas"


def _area_totals(study: Study, children: pd.Index) -> pd.DataFrame:
    areas, window = study.get(MapParameters).areas, study.get(ProximityParameters).window
    use = study.run(area_use, proximity_of(study), areas, window)
    return area_totals(use[use["student"].isin(children)]).set_index("area")


def _time_shares(study: Study, children: pd.Index) -> pd.Series:
    """The share of time in each area that was visited, and outside them all, largest first."""
    if not study.get(MapParameters).areas:
        return pd.Series(dtype=float)
    shares = _area_totals(study, children)["share"]
    return shares[shares > 0].sort_values(ascending=False, kind="stable")


def main_place(study: Study, children: pd.Index) -> str:
    """Where these children spent most time, for a table. That may be outside every named area."""
    shares = _time_shares(study, children)
    if shares.empty:
        return ""
    place = tr(_OUTSIDE) if shares.index[0] == ELSEWHERE else shares.index[0]
    return tr("{place} ({share:.0%})", place=place, share=shares.iloc[0])


def time_in_areas(study: Study, children: pd.Index) -> str:
    """The same as a sentence; empty if there are no areas."""
    shares = _time_shares(study, children)
    named = shares.drop(ELSEWHERE, errors="ignore")
    if named.empty:
        return tr("No time was spent in a named area.") if len(shares) else ""
    best = {"area": named.index[0], "share": named.iloc[0]}
    if shares.index[0] != ELSEWHERE:
        return tr("The most used area was {area} ({share:.0%} of the time).", **best)
    return tr(
        "{outside:.0%} of the time was spent outside the named areas, and {share:.0%} in {area}.",
        outside=shares[ELSEWHERE],
        **best,
    )


def _contacts_in_areas(contacts: pd.Series) -> str:
    named = contacts.drop(ELSEWHERE, errors="ignore")
    if not named.any():
        return tr("No contact began in a named area.")
    text = tr(
        "{count:,} [contact|contacts] began in {area}, and {outside:,} outside the named areas.",
        count=round(named.max()),
        area=named.idxmax(),
        outside=round(contacts[ELSEWHERE]),
    )
    return text + " " + tr("No other named area had more.") if len(named) > 1 else text


def blocks(study: Study) -> list[Block]:
    children, areas = shown_children(study).index, study.get(MapParameters).areas
    yard, _ = empty_map(study, tr("Click an area's corners, then name it"))
    yard = replace(shaded(study, yard, children), opacity=0.4, height=250)
    editor = AreaEditor.block((yard, tracks_of(proximity_of(study)).ground))
    if not areas:
        hint = tr("Draw areas such as the sandpit or a bench to see the time and contacts in each.")
        return [Note(hint, "lead", only="screen"), editor]
    totals = _area_totals(study, children)
    table = Table(
        tr("Time and contacts in each area"),
        totals.reset_index(),
        tr("Minutes are added up over the children. A contact counts where it began."),
        headers={
            "area": tr("Area"),
            "children": tr("Children who came"),
            "minutes": tr("Minutes"),
            "share": tr("Share of time"),
            "contacts": tr("Contacts"),
        },
        formats={"minutes": "{:,.0f}", "share": "{:.0%}", "contacts": "{:,.0f}"},
        height=120,
    )
    printed = replace(yard, title=tr("The named areas"), height=480, only="report")
    return [Note(about_part(study, _contacts_in_areas(totals["contacts"])), "lead"), editor, printed, table]
