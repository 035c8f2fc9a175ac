"""Which check-ins are meals, library visits, loans and so on."""

import numpy as np
import pandas as pd

from socialink.behaviour.parameters import PlaceParameters
from socialink.behaviour.vocabulary import KINDS, TOP_UP, kind_of
from socialink.data.tables import CheckIns, Places
from socialink.errors import InputError

KIND_CODES = {kind: code for code, kind in enumerate(["", *KINDS, "top-up"])}


def _place_kinds(names: pd.Index, places: Places | None) -> list[str]:
    if places is None or "type" not in places:
        return [kind_of(name) for name in names]
    typed = places.frame.dropna(subset="type")
    types = {
        str(name).casefold(): kind
        for column in ("building", "place")
        if column in typed
        for name, kind in sorted(typed[[column, "type"]].dropna().itertuples(index=False))
    }
    # A stated type overrules the name: a shop called Canteen Corner is a shop.
    return [kind_of(types.get(name.casefold(), name)) for name in names]


def record_kinds(checkins: CheckIns, places: Places | None, parameters: PlaceParameters) -> np.ndarray:
    """One of `KIND_CODES` for each check-in: its place's kind, or failing that its activity's."""
    names, place = checkins.names("place"), checkins.codes("place")
    kinds = np.array([KIND_CODES[kind] for kind in _place_kinds(names, places)], np.int8)[place]
    activities = checkins.names("activity") if "activity" in checkins else []
    by_activity = np.array(
        [KIND_CODES["top-up" if TOP_UP(a) else kind_of(a)] for a in [*activities, ""]], np.int8
    )
    if by_activity.any():
        doing = by_activity[checkins.codes("activity")]
        kinds = np.where(kinds == 0, doing, kinds)
    for kind, chosen in (("canteen", parameters.canteens), ("library", parameters.libraries)):
        if not chosen:
            continue
        folded = names.str.casefold()
        if unknown := [name for name in chosen if name.casefold() not in folded]:
            raise InputError(f"The log has no place {unknown[0]!r}.")
        kinds[kinds == KIND_CODES[kind]] = 0
        kinds[folded.isin([name.casefold() for name in chosen])[place]] = KIND_CODES[kind]
    for kind in ("loans", "top-up"):
        # A loan at the library is not another visit, nor is a top-up at the canteen a meal.
        if KIND_CODES[kind] in by_activity:
            kinds[doing == KIND_CODES[kind]] = KIND_CODES[kind]
    return kinds
