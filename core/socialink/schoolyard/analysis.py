"""From a data set to the proximity of one day or break."""

from socialink.data.dataset import Dataset
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.schoolyard.parameters import ProximityParameters
from socialink.schoolyard.parts import Part, split_study
from socialink.schoolyard.proximity import Proximity, measure_proximity
from socialink.wording import some_of

DEFAULTS = ProximityParameters()


def study_parts(
    data: Dataset, parameters: ProximityParameters = DEFAULTS, progress: Progress = SILENT
) -> dict[str, Part]:
    """The playgroups, or the days or breaks that `parameters.per` asks for, by name."""
    return progress.reuse(split_study, data, parameters.per, parameters.silence, parameters.distance)


def find_proximity(
    data: Dataset, parameters: ProximityParameters = DEFAULTS, progress: Progress = SILENT
) -> Proximity:
    """G, P, S and V for the part named in `parameters`, or else the first. See `measure_proximity`."""
    parts = study_parts(data, parameters, progress)
    name = parameters.part or next(iter(parts))
    if name not in parts:
        raise InputError(
            f"There is no playgroup, day or break named {name!r}. There are: {some_of(parts, 12)}."
        )
    return progress.reuse(measure_proximity, parts[name], parameters.window, parameters.expand, keep=4)
