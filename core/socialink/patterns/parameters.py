"""The parameters of biclustering and rule mining."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from socialink.parameters import Parameters, parameter

# No limit in effect: a longer rule has more subsets than are ever mined.
ANY_LENGTH = 20
_WITH_BICLUSTERS = ("biclusters", (True,))


@dataclass(frozen=True)
class PatternParameters(Parameters):
    """The window's defaults: a short list of rules about habits, each of them above chance."""

    key = "patterns"
    title = "Finding patterns"

    about: str = parameter(
        "place",
        "Patterns of",
        "Look at where students go, or at the log's activity (or comment) column.",
        choices={"place": "Places", "activity": "Activities or comments"},
    )
    visits: str = parameter(
        "regular",
        "Count a place when",
        "On a campus almost everyone visits almost every place once, so regular visits say more.",
        choices={"regular": "Regularly visited", "ever": "Ever visited"},
    )
    regular_share: float = parameter(
        0.2,
        "Regular means",
        "The share of a student's days in the log on which they go there; 0.2 is about once a school week.",
        low=0.01,
        high=1,
        step=0.05,
    )
    min_support: float = parameter(
        0.0,
        "Minimum support",
        "The share of students that a rule must hold for. Lower finds rarer habits, and many more rules. "
        "At 0 it is chosen to suit the log.",
        high=1,
        step=0.01,
    )
    min_confidence: float = parameter(
        0.6,
        "Minimum confidence",
        "Of the students that a rule is about, the share for whom it must be true.",
        high=1,
        step=0.05,
    )
    min_lift: float = parameter(
        1.2,
        "Minimum lift",
        "How many times as common the outcome must be among the rule's students as among all. 1 is no link.",
        high=10_000,
        step=0.1,
    )
    hide_implied: bool = parameter(
        True, "Hide implied rules", "Leave out rules that say no more than simpler ones do."
    )
    hide_chance: bool = parameter(
        True, "Hide chance rules", "Leave out rules that could be luck, given how many were tried."
    )
    biclusters: bool = parameter(
        True, "Find biclusters", "Find sets of students who share a set of places, and the rules within each."
    )
    max_items: int = parameter(
        3,
        "Longest rule",
        "The most places in one rule, counting both sides.",
        low=2,
        high=ANY_LENGTH,
        advanced=True,
    )
    max_biclusters: int = parameter(
        12,
        "Most biclusters",
        "The search stops after this many, or sooner if the next could be chance.",
        low=1,
        high=100,
        when=_WITH_BICLUSTERS,
        advanced=True,
    )
    min_students: int = parameter(
        5,
        "Fewest students",
        "A bicluster, a rule within one, and automatic support each need at least this many students. "
        "Rules are mined only in biclusters of twice as many.",
        low=2,
        high=100_000,
        advanced=True,
    )
    agreement: float = parameter(
        0.65,
        "Agreement",
        "The share of a bicluster's places that each of its students must use, and the other way round. "
        "1 allows no exception.",
        low=0.5,
        high=1,
        step=0.05,
        when=_WITH_BICLUSTERS,
        advanced=True,
    )
    seed: int = parameter(
        0,
        "Random seed",
        "The same seed gives the same biclusters. Try another to see which of them are firm.",
        high=999_999,
        when=_WITH_BICLUSTERS,
        advanced=True,
    )


def _with_default(name: str, default: Any) -> Any:
    return parameter(**asdict(replace(PatternParameters.declarations()[name], default=default)))


@dataclass(frozen=True)
class AprioriParameters(PatternParameters):
    """The command's defaults: every rule that Apriori gives on the places ever visited."""

    visits: str = _with_default("visits", "ever")
    max_items: int = _with_default("max_items", ANY_LENGTH)
    min_lift: float = _with_default("min_lift", 0.0)
    hide_implied: bool = _with_default("hide_implied", False)
    hide_chance: bool = _with_default("hide_chance", False)
