"""The built-in simulated samples."""

import pkgutil
from typing import TYPE_CHECKING, NamedTuple

from socialink.errors import InputError
from socialink.parameters import Settings

if TYPE_CHECKING:
    from socialink.data.dataset import Dataset


class Sample(NamedTuple):
    maker: str
    # The window's page that shows it best.
    page: str
    # The function that gives its settings, if it has any.
    settings: str = ""


SAMPLES = {
    "campus": Sample("socialink.data.campus.simulator:sample_campus", "groups"),
    "wifi": Sample("socialink.wifi.sample:sample_wifi", "wifi"),
    "schoolyard": Sample(
        "socialink.schoolyard.sample:sample_schoolyard",
        "schoolyard",
        "socialink.schoolyard.sample:sample_settings",
    ),
}


def load_sample(name: str) -> "Dataset":
    """A simulated school: "campus", "wifi" or "schoolyard"."""
    if name not in SAMPLES:
        raise InputError(f"There is no sample {name!r}. Choose from {', '.join(SAMPLES)}.")
    return pkgutil.resolve_name(SAMPLES[name].maker)()


def sample_settings(name: str) -> Settings:
    """The settings that go with a sample, such as where its floor plan lies."""
    return pkgutil.resolve_name(SAMPLES[name].settings)() if SAMPLES[name].settings else Settings()
