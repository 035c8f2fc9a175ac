"""Interests: sets of places that some students keep going to, each on their own."""

import numpy as np
import pandas as pd

from socialink.data.campus.design import Design, occasions
from socialink.data.campus.population import Population
from socialink.data.dataset import EPOCH
from socialink.data.tables import DAY, HOUR

# Each place is a type, and a position among the places of that type.
_INTERESTS = (
    (("sport", 0), ("shop", 0), ("shop", 1)),
    (("library", 0), ("library", 1), ("classroom", 0), ("classroom", 2)),
    (("classroom", 1), ("classroom", 3), ("classroom", 4)),
)
_KEEPS_PLACE, _GOES = 0.92, 0.27
_HOURS = 9, 21


def interest_swipes(
    design: Design, people: Population, places: pd.DataFrame, rng: np.random.Generator
) -> tuple[list[pd.DataFrame], np.ndarray]:
    """Extra swipes, in codes and at independent times, and each student's interest (0 for none)."""
    keen = (rng.random(design.students) < design.interests) & ~people.rare_user
    interest = keen * rng.integers(1, len(_INTERESTS) + 1, design.students)
    place_types = [occasion.place_type for occasion in occasions(design)]
    parts = []
    for number in np.unique(interest[keen]):
        for place_type, position in _INTERESTS[number - 1]:
            who = np.flatnonzero((interest == number) & (rng.random(design.students) < _KEEPS_PLACE))
            day, seat = np.nonzero(rng.random((design.days, len(who))) < _GOES)
            clock = (
                (HOUR * rng.uniform(*_HOURS, len(day))).astype(int) // design.resolution * design.resolution
            )
            choices, occasion = np.flatnonzero(places["type"] == place_type), place_types.index(place_type)
            price = occasions(design)[occasion].price * rng.lognormal(0, 0.3, len(day))
            columns = {
                "student": who[seat].astype(np.int32),
                "time": ((design.first_day - EPOCH).days + day) * DAY + clock,
                "place": np.int32(choices[position % len(choices)]),
                "occasion": np.int8(occasion),
                "amount": np.where(price > 0, price.round(1), np.nan),
            }
            parts.append(pd.DataFrame(columns))
    return parts, interest
