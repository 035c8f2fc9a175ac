"""A simulated schoolyard: three classes over two breaks, with a floor plan."""

from importlib.resources import files

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.data.tables import Contacts, Positions, Sightings, StudentList
from socialink.parameters import Settings
from socialink.schoolyard.parameters import MapParameters

PLAN_NAME = "floor-plan.svg"
YARD = (60, 40)
# Left, bottom, right and top in metres, as drawn on the plan.
AREAS = {
    "Football pitch": (3, 20, 29, 37),
    "Climbing frame": (35, 26, 45, 36),
    "Sandpit": (46, 12, 56, 21),
    "Table tennis": (20, 7, 29, 14),
    "Benches": (4, 6, 13, 13),
}
# Each circle of playmates: its class, its size, and the areas it likes, favourite first.
CIRCLES = (
    ("A", 5, ("Sandpit", "Climbing frame")),
    ("A", 4, ("Climbing frame", "Sandpit")),
    ("B", 8, ("Football pitch", "Table tennis")),
    ("C", 4, ("Table tennis", "Football pitch")),
    ("C", 4, ("Benches", "Table tennis")),
)
# Children who keep to one spot by the fence.
APART = {"B09": (56.0, 36.0), "C09": (41.0, 6.5)}
FAILING_TAG = "B08"
BREAKS = {"Morning break": "2025-05-12 10:15", "Lunch break": "2025-05-12 12:30"}
_BOUT = 90


def _drift(random: np.random.Generator, seconds: int, pace: int) -> np.ndarray:
    """A smooth wander of about one unit, turning every `pace` seconds."""
    turns = np.arange(-random.integers(pace), seconds + pace, pace)
    return np.column_stack(
        [np.interp(np.arange(seconds), turns, random.normal(size=len(turns))) for _ in "xy"]
    )


def _walk(stops: np.ndarray) -> np.ndarray:
    """Each second's position on a route, eased so that a change of spot takes a quarter of a minute."""
    padded = np.pad(stops, ((7, 7), (0, 0)), mode="edge")
    return np.column_stack([np.convolve(axis, np.ones(15) / 15, "valid") for axis in padded.T])


def _true_tracks(random: np.random.Generator, seconds: int) -> np.ndarray:
    """Child × second × (x, y): the circles in order, then the children who keep apart."""
    bout = np.arange(seconds) // _BOUT
    bouts = bout[-1] + 1
    centres = []
    for _, _, liked in CIRCLES:
        boxes = np.array([AREAS[name] for name in liked], float)[(random.random(bouts) < 0.2).astype(int)]
        spots = boxes[:, :2] + (boxes[:, 2:] - boxes[:, :2]) * random.uniform(0.25, 0.75, (bouts, 2))
        centres.append(spots[bout] + 0.8 * _drift(random, seconds, 25))
    routes = np.array(centres)
    tracks = []
    for circle, (_, size, _) in enumerate(CIRCLES):
        for _ in range(size):
            joined = np.where(random.random(bouts) < 0.07, random.integers(len(CIRCLES), size=bouts), circle)
            tracks.append(_walk(routes[joined[bout], np.arange(seconds)]) + 1.5 * _drift(random, seconds, 9))
    tracks += [spot + 0.8 * _drift(random, seconds, 30) for spot in APART.values()]
    return np.clip(tracks, (1, 4.5), np.subtract(YARD, 1))


def _episodes(near: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The row, start and length of each run of true values."""
    edges = np.diff(np.pad(near, ((0, 0), (1, 1))).astype(np.int8))
    rows, starts = np.nonzero(edges == 1)
    return rows, starts, np.nonzero(edges == -1)[1] - starts


def sample_playmates() -> pd.DataFrame:
    """The planted truth: `student`, `class` and `circle` (empty for those who keep apart)."""
    rows: list[tuple[str, str, int | None]] = []
    for circle, (group, size, _) in enumerate(CIRCLES, 1):
        before = sum(row[1] == group for row in rows)
        rows += [(f"{group}{before + number:02}", group, circle) for number in range(1, size + 1)]
    rows += [(child, child[0], None) for child in APART]
    return pd.DataFrame(rows, columns=["student", "class", "circle"])


def sample_schoolyard(minutes: int = 15, seed: int = 0) -> Dataset:
    """Simulated contacts, GPS fixes, tag sightings, a class list and a floor plan for 27 children.

    Five circles of playmates each favour one area. One child has a single contact, one has none,
    and one wears a tag that falls silent early in each break.
    """
    random = np.random.default_rng(seed)
    children = sample_playmates()
    ids = children["student"].to_numpy(dtype=str)
    seconds = minutes * 60
    first, second = np.triu_indices(len(ids), 1)
    contacts, positions, sightings = [], [], []
    for number, (name, clock) in enumerate(BREAKS.items()):
        start = pd.Timestamp(clock).timestamp()
        tracks = _true_tracks(random, seconds)
        if number == 0:  # A classmate comes over to the fence, once.
            visit = np.interp(np.arange(seconds), [20, 45, 55, 80], [0, 1, 1, 0])[:, None]
            tracks[ids == "C01"] += visit * (tracks[ids == "C09"] + 0.5 - tracks[ids == "C01"])
        working = np.ones((len(ids), seconds), bool)
        working[ids == FAILING_TAG, seconds // 4 :] = False
        near = np.hypot(*(tracks[first] - tracks[second]).transpose(2, 0, 1)) <= 1.5
        pair, began, length = _episodes(near & working[first] & working[second])
        pairs = {"student_a": ids[first[pair]], "student_b": ids[second[pair]]}
        contacts.append(pd.DataFrame({**pairs, "time": start + began, "duration": length, "recording": name}))

        fixes = (tracks + [0.6 * _drift(random, seconds, 20) for _ in ids]).round(2)
        child, moment = np.nonzero(random.random(working.shape) < 0.95)
        x, y = fixes[child, moment].T
        positions.append(
            pd.DataFrame({"student": ids[child], "time": start + moment, "x": x, "y": y, "recording": name})
        )
        child, beat = np.nonzero(working[:, ::5])
        sightings.append(pd.DataFrame({"student": ids[child], "time": start + 5 * beat, "recording": name}))
    return Dataset(
        contacts=Contacts(pd.concat(contacts)),
        positions=Positions(pd.concat(positions)),
        sightings=Sightings(pd.concat(sightings)),
        students=StudentList(children[["student", "class"]].sort_values("student")),
        attachments={PLAN_NAME: files("socialink_resources").joinpath(PLAN_NAME).read_bytes()},
        simulated=True,
    )


def sample_settings() -> Settings:
    """The sample's floor plan put in place, and its play areas named."""
    width, height = YARD
    corners = ((0, 0, 0, height), (1, height / width, width, 0))
    areas = tuple(
        (name, ((left, bottom), (right, bottom), (right, top), (left, top)))
        for name, (left, bottom, right, top) in AREAS.items()
    )
    return Settings().using(MapParameters(plan_points=corners, areas=areas))
