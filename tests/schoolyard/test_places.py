from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gaussian_kde

import socialink
from benchmarks.bench_schoolyard import pairs_within
from socialink.data.tables import Positions
from socialink.errors import InputError
from socialink.schoolyard.analysis import find_proximity
from socialink.schoolyard.areas import ELSEWHERE, area_totals, area_use, inside
from socialink.schoolyard.density import kernel_density
from socialink.schoolyard.nearby import contacts_from_positions
from socialink.schoolyard.plan import Placement
from socialink.schoolyard.tracks import Tracks
from socialink.schoolyard.walking import walking_groups
from tests.schoolyard.yards import yard

SEEDS = st.integers(0, 10_000)


def error_against(density, exact, step):
    grid = np.reshape(np.meshgrid(density.x[::step], density.y[::step]), (2, -1))
    values = exact(grid)
    return np.abs(density.values[::step, ::step].ravel() - values).max() / values.max()


def test_the_density_of_40000_fixes_is_within_one_percent_of_scipys():
    random = np.random.default_rng(0)
    points = random.uniform(0, 50, (5, 2)).repeat(8000, axis=0) + random.normal(0, 2, (40_000, 2))
    assert error_against(kernel_density(points, 0), gaussian_kde(points.T), step=9) < 0.01


@given(SEEDS, st.floats(0.4, 10))
def test_a_chosen_bandwidth_is_in_metres(seed, bandwidth):
    points = np.random.default_rng(seed).uniform(0, 40, (20, 2))

    def exact(grid):
        squares = ((grid.T[:, None] - points) ** 2).sum(axis=2)
        return np.exp(-squares / (2 * bandwidth**2)).mean(axis=1) / (2 * np.pi * bandwidth**2)

    assert error_against(kernel_density(points, bandwidth), exact, step=5) < 0.01


@pytest.mark.parametrize(
    "points", [[(3, 4)], [(3, 4)] * 9, [(n, n) for n in range(9)]], ids=["one", "still", "line"]
)
def test_a_flat_track_still_has_a_density(points):
    density = kernel_density(np.array(points, float), 0)
    assert density.values.sum() * density.cell**2 == pytest.approx(1, abs=0.01)


def test_degrees_become_metres():
    fixes = {"student": "A", "time": [0.0, 1, 2], "latitude": [60, 60.001, 60], "longitude": [5, 5, 5.001]}
    points = Tracks.of(Positions(pd.DataFrame(fixes))).points
    # A degree at 60° north is 111,412 m of latitude and 55,800 m of longitude.
    np.testing.assert_allclose(points - points[0], [(0, 0), (0, 111.412), (55.8, 0)], atol=0.01)


@given(SEEDS, st.floats(0.5, 4))
def test_contacts_from_positions_equal_a_search_of_every_pair(seed, distance):
    random = np.random.default_rng(seed)
    fixes = [(child, time, *random.uniform(0, 8, 2)) for child in "ABCDEF" for time in range(12)]
    close = {
        (a[0], b[0], a[1])
        for a, b in combinations(fixes, 2)
        if a[1] == b[1] and np.hypot(a[2] - b[2], a[3] - b[3]) <= distance
    }
    found = contacts_from_positions(yard(positions=fixes).positions, distance).frame
    assert sorted(found[["student_a", "student_b", "time"]].itertuples(index=False)) == sorted(close)


def test_loggers_need_not_tick_together_but_nothing_is_guessed_across_a_gap():
    fixes = [("A", time, 0, 0) for time in range(100)]
    fixes += [("B", time + 0.3, 1, 0) for time in (*range(20), *range(80, 100))]
    times = contacts_from_positions(yard(positions=fixes).positions).frame["time"]
    assert list(times) == [*range(1, 20), *range(81, 100)]


def test_an_outline_may_be_concave():
    corner = np.array([(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)])
    assert inside(np.array([(3, 0.5), (0.5, 3), (2, 2), (-1, 1)]), corner).tolist() == [
        True,
        True,
        False,
        False,
    ]


def test_overlapping_areas_do_not_shrink_each_others_share():
    fixes = [("A", time, 1 if time < 6 else 9, 1) for time in range(8)]
    square = [(0, 0), (3, 0), (3, 3), (0, 3)]
    use = area_use(find_proximity(yard(positions=fixes)), [("Pitch", square), ("Goal", square)])
    assert list(area_totals(use)["share"]) == [0.75, 0.75, 0.25]


def test_time_and_contacts_in_areas():
    fixes = [("A", time, 1, 1) for time in range(120)] + [
        ("B", time, 1 + 20 * (time >= 60), 1) for time in range(120)
    ]
    contacts = [("A", "B", 0, 5), ("B", "A", 0, 5), ("A", "B", 30, 5), ("A", "B", 110, 5)]
    use = area_use(find_proximity(yard(contacts, fixes)), [("Sandpit", [(0, 0), (3, 0), (3, 3), (0, 3)])])
    assert area_totals(use).to_numpy().tolist() == [["Sandpit", 2, 3, 0.75, 2], [ELSEWHERE, 1, 1, 0.25, 1]]


@given(st.floats(-3, 3), st.floats(5, 500), st.booleans())
def test_known_points_place_a_turned_or_mirrored_plan(angle, width, mirrored):
    on_plan = np.array([(0.1, 0.1), (0.9, 0.2), (0.3, 0.6), (0.7, 0.5)])
    turned = (on_plan @ [1, 1j if mirrored else -1j]) * width * np.exp(1j * angle) + (40 - 7j)
    on_ground = np.column_stack([turned.real, turned.imag])
    placement = Placement.fitted(on_plan[: 2 + mirrored], on_ground[: 2 + mirrored])
    np.testing.assert_allclose(placement.to_ground(on_plan), on_ground, atol=1e-6)


def test_known_points_at_one_spot_are_refused():
    with pytest.raises(InputError, match="different spots"):
        Placement.fitted(np.ones((2, 2)), np.eye(2))


def test_passing_by_is_not_walking_together():
    fixes = [(child, time, time, y) for child, y in (("A", 0), ("B", 1), ("C", 2)) for time in range(30)]
    fixes += [("D", time, 30 - time, 0.5) for time in range(30)]
    assert walking_groups(find_proximity(yard(positions=fixes))).to_dict() == dict.fromkeys("ABC", 1)


def test_real_walking_groups_are_found(shared_data):
    proximity = find_proximity(socialink.read(shared_data / "students03"))
    found, true = pairs_within(walking_groups(proximity)), pairs_within(proximity.children["group"].dropna())
    assert len(found & true) > 0.9 * len(true)
    assert len(found & true) > 0.65 * len(found)
