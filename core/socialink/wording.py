"""Names in a sentence."""

from collections.abc import Collection
from itertools import islice


def some_of(names: Collection[str], most: int) -> str:
    """The first `most` names, and how many more there are."""
    shown = ", ".join(islice(names, most))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
