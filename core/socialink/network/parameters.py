"""The parameters of the graph of ties."""

from dataclasses import dataclass

from socialink.parameters import Parameters, parameter


@dataclass(frozen=True)
class NetworkParameters(Parameters):
    key = "network"
    title = "Network"

    threshold: float = parameter(
        0.0,
        "Weakest tie to use",
        "Weaker ties are left out of groups and graphs. At 0 it is automatic: all clear ties, or for "
        "other methods, enough pairs to give the average student three.",
        step=0.01,
    )
    level: int = parameter(
        1,
        "Group level",
        "Level 1 has the small, close groups. Each higher level joins groups that are linked.",
        low=1,
        high=9,
    )
    resolution: float = parameter(
        1.0,
        "Group resolution",
        "Higher values give more, smaller groups.",
        low=0.01,
        high=100,
        step=0.25,
        advanced=True,
    )
