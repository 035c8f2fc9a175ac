"""The built-in simulated samples. Their modules load only when one is asked for."""

import pkgutil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from socialink.errors import InputError
from socialink.parameters import Settings

if TYPE_CHECKING:
    from socialink.data.dataset import Dataset


class Sample(NamedTuple):
    # The window's page that shows it best.
    page: str
    # Functions, by name, that make its data, write that as files, and give its settings.
    make: str
    write: str
    settings: str = "socialink.parameters:Settings"


SAMPLES = {
    "campus": Sample(
        "groups", "socialink.data.campus.simulator:sample_campus", "socialink.data.campus.files:write_campus"
    ),
    "wifi": Sample("wifi", "socialink.wifi.sample:sample_wifi", "socialink.wifi.files:write_wifi"),
    "schoolyard": Sample(
        "schoolyard",
        "socialink.schoolyard.sample:sample_schoolyard",
        "socialink.schoolyard.files:write_schoolyard",
        "socialink.schoolyard.sample:sample_settings",
    ),
}


def _sample(name: str) -> Sample:
    if name not in SAMPLES:
        raise InputError(f"There is no sample {name!r}. Choose from {', '.join(SAMPLES)}.")
    return SAMPLES[name]


def load_sample(name: str) -> "Dataset":
    """A simulated school: "campus", "wifi" or "schoolyard"."""
    return pkgutil.resolve_name(_sample(name).make)()


def sample_settings(name: str) -> Settings:
    """The settings that go with a sample, such as where its floor plan lies."""
    return pkgutil.resolve_name(_sample(name).settings)()


def write_sample(name: str, folder: str | Path) -> None:
    """Write a sample as the files that a school would export."""
    from socialink.data.export import made_folder

    pkgutil.resolve_name(_sample(name).write)(load_sample(name), made_folder(folder))
