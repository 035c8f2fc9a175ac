"""The parameters of every tie method."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter

METHODS = {
    "evidence": "Above chance (recommended)",
    "seba": "S-EBA",
    "ebm": "EBM",
    "pgt": "PGT",
    "lte": "LTE",
    "count": "Number of meetings",
    "walk2friends": "walk2friends",
    "masts": "MA-STS (Wi-Fi)",
}
_SEBA = ("method", ("seba",))
_WEIGHTED = ("method", ("seba", "lte"))


@dataclass(frozen=True)
class TieParameters(Parameters):
    key = "ties"
    title = "Finding ties"

    method: str = parameter(
        "evidence",
        "Method",
        "How pairs are scored. Only the recommended method says whether a tie could be chance.",
        choices=METHODS,
    )
    gamma: float = parameter(
        5.0,
        "Meeting window γ",
        "Two students meet when they check in at one place at most this far apart.",
        unit="min",
        high=1440,
        step=1,
        needs_places=True,
    )
    tau: float = parameter(
        1.0,
        "Closeness in time τ",
        "A meeting counts less the further apart the two check-ins are. Lower is stricter.",
        unit="min",
        low=0.001,
        high=100_000,
        step=0.5,
        when=_WEIGHTED,
    )
    q: float = parameter(
        0.1,
        "Weight of repeats q",
        "Near 0, only the number of different places and times counts. Higher also counts how often.",
        high=0.999,
        step=0.05,
        when=("method", ("seba", "ebm")),
    )
    p: float = parameter(
        15.0,
        "Time slot p",
        "The day is cut into slots of this length to tell busy times from quiet ones.",
        unit="min",
        low=1,
        high=1440,
        step=5,
        when=_SEBA,
    )
    alpha: float = parameter(
        0.15,
        "Variety α",
        "How much it counts that two students meet at many different places and times.",
        high=100,
        step=0.05,
        when=_SEBA,
    )
    beta: float = parameter(
        0.85,
        "Quiet places β",
        "How much it counts that two students meet where and when few others go.",
        high=100,
        step=0.05,
        when=_SEBA,
    )
    behaviour_weight: float = parameter(
        0.0,
        "Similar habits δ",
        "How much it counts that two students keep similar hours and spend similar amounts.",
        high=100,
        step=0.01,
        when=_SEBA,
        advanced=True,
    )
    activity_weights: tuple[str, ...] = parameter(
        (),
        "Activity weights",
        "How much each activity counts in similar habits, like meal=3 shop=1. By default all count the same.",
        when=_SEBA,
        hidden=True,
    )
    full_gap: float | str = parameter(
        24.0,
        "Full gap T",
        "A meeting counts in full when this long has passed since the pair's last one.",
        unit="hours",
        low=0.001,
        high=1_000_000,
        step=6,
        choices={"longest": "longest in the data"},
        when=_WEIGHTED,
        advanced=True,
    )
    all_pairs: bool = parameter(
        False, "All pairs", "Keep every pair that met, not only the strongest or clear ones.", hidden=True
    )
