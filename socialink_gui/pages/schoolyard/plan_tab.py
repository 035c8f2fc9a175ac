"""The tab on which the floor plan is loaded and placed."""

from dataclasses import replace

from socialink.schoolyard.areas import tracks_of
from socialink.schoolyard.plan import Placement
from socialink.study import Study
from socialink_gui.blocks import Block, Button, Note, Row
from socialink_gui.i18n import tr
from socialink_gui.pages.schoolyard.base_map import empty_map, track_lines
from socialink_gui.pages.schoolyard.plan_editor import PlanEditor
from socialink_gui.pages.schoolyard.plan_files import choose_plan, remove_plan
from socialink_gui.pages.schoolyard.results import (
    proximity_of,
)
from socialink_gui.pages.schoolyard.yard_map import Trail


def blocks(study: Study) -> list[Block]:
    tracks = tracks_of(proximity_of(study))
    yard, hints = empty_map(study, tr("The tracks"))
    problems = [hint for hint in hints if isinstance(hint, Note)]
    if yard.plan is None:
        text = tr("Load a picture of the yard to draw the maps on: PNG, JPEG, SVG or PDF.")
        return [Note(text, "lead"), *problems, Button(tr("Load a floor plan…"), choose_plan, primary=True)]
    text = tr("The floor plan is not in place yet.")
    if yard.placement is not None:
        text = tr("The floor plan is in place, {width:,.1f} m wide.", width=yard.placement.width)
        if yard.placement.error >= 0.05:
            text += " " + tr("The known points miss by {error:.1f} m.", error=yard.placement.error)
    placement = yard.placement or Placement.covering(yard.bounds, yard.plan.height() / yard.plan.width())
    yard = replace(
        yard,
        placement=placement,
        areas=(),
        dim_plan=False,
        trails=[Trail("", track_lines(tracks, tracks.children), 5)],
        height=300,
    )
    buttons = [Button(tr("Load another plan…"), choose_plan), Button(tr("Remove the plan"), remove_plan)]
    return [Note(text, "lead"), PlanEditor.block((yard, tracks.ground)), *problems, Row(buttons)]
