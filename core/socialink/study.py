"""One school's data with one choice of settings: what the window, commands and report all run on."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
import pandas as pd

from socialink.data.combine import concatenate
from socialink.data.dataset import Dataset
from socialink.data.scope import Scope
from socialink.data.tables import CheckIns, Contacts, Survey
from socialink.errors import InputError, MissingData
from socialink.network.parameters import NetworkParameters
from socialink.parameters import Group, Parameters, Settings
from socialink.progress import Progress, Result, StageCache
from socialink.ties.parameters import TieParameters
from socialink.ties.result import Ties

# Analyses are imported where they are used, so that a command loads only what it runs.
if TYPE_CHECKING:
    from socialink.behaviour.indicators import Indicators
    from socialink.network.graph import Network
    from socialink.network.groups import Groups
    from socialink.students.card import Card
    from socialink.students.change import Change
    from socialink.students.classes import Classes
    from socialink.students.company import Company
    from socialink.students.status import Statuses
    from socialink.ties.accuracy.assessment import Accuracy
    from socialink.wifi.relationships import TypeModel
    from socialink.wifi.stays import Stays


def _period(data: Dataset, first: date | None, last: date | None, progress: Progress) -> Dataset:
    period = data.between(first, last)
    if data.span() and not period.span():
        raise InputError("There are no records between the chosen dates.")
    return period


def _joined(*tables: CheckIns, progress: Progress) -> CheckIns:
    return concatenate(tables)


@dataclass(frozen=True, eq=False)
class Study:
    """Runs analyses on demand and remembers their stages, so a change repeats only what it affects."""

    data: Dataset
    settings: Settings = field(default_factory=Settings)
    progress: Progress = field(default_factory=lambda: Progress(cache=StageCache()))

    def using(self, *groups: Parameters) -> Self:
        """The same data and remembered stages, with these groups of parameters replaced."""
        return replace(self, settings=self.settings.using(*groups))

    def watched(self, progress: Progress) -> Self:
        """The same study, reporting to `progress` and stopping when that is cancelled."""
        return replace(self, progress=progress.with_cache(self.progress.cache))

    def get(self, group: type[Group]) -> Group:
        return self.settings.get(group)

    def run(self, stage: Callable[..., Result], *arguments: Hashable, keep: int = 2) -> Result:
        return self.progress.reuse(stage, *arguments, keep=keep)

    def period(self) -> Dataset:
        """The data within the date filter."""
        return self.run(_period, self.data, *self.get(Scope).days(), keep=3)

    def stays(self) -> "Stays":
        """The cleaned Wi-Fi log."""
        from socialink.wifi.cleaning import clean_stays
        from socialink.wifi.parameters import CleaningParameters

        data = self.period()
        if data.wifi is None:
            raise MissingData("This needs a Wi-Fi log: student or device, start time and access point.")
        return self.run(clean_stays, data.wifi, data.places, self.get(CleaningParameters))

    def checkins(self) -> CheckIns:
        """Card check-ins, together with the start of each Wi-Fi stay."""
        data = self.period()
        if data.wifi is None:
            if data.checkins is None:
                raise MissingData("This needs a card or Wi-Fi log: student, time and place.")
            return data.checkins
        from socialink.wifi.cleaning import stays_as_checkins

        arrivals = self.run(stays_as_checkins, self.stays())
        return arrivals if data.checkins is None else self.run(_joined, data.checkins, arrivals)

    def log(self) -> CheckIns | Contacts:
        """What ties are found in: check-ins if there are any, else contacts, else children seen close by."""
        data = self.period()
        if not data.has_places:
            if data.contacts is not None:
                return data.contacts
            if data.positions is not None:
                from socialink.schoolyard.nearby import contacts_from_positions
                from socialink.schoolyard.parameters import ProximityParameters

                return self.run(
                    contacts_from_positions, data.positions, self.get(ProximityParameters).distance
                )
        return self.checkins()

    def ties(self, method: str = "") -> Ties:
        """The ties by `method`, or else by the method in the settings."""
        parameters = self.get(TieParameters)
        parameters = replace(parameters, method=method or parameters.method)
        if parameters.method == "masts":
            return self._masts(self.data.survey, parameters.all_pairs)
        from socialink.ties.methods import find_ties

        return self.run(find_ties, self.log(), parameters, self.data.students)

    def _masts(self, survey: Survey | None, all_pairs: bool) -> Ties:
        """With no Wi-Fi log, check-ins are read as one that has no end times."""
        from socialink.wifi.cleaning import checkins_as_log, clean_stays
        from socialink.wifi.closeness import masts_ties
        from socialink.wifi.parameters import CleaningParameters, ClosenessParameters

        data = self.period()
        if data.wifi is None and data.checkins is not None:
            # A card used at only one place is still a student, unlike a device that never moves.
            cleaning = replace(self.get(CleaningParameters), fixed_days=0)
            stays = self.run(clean_stays, self.run(checkins_as_log, data.checkins), None, cleaning)
        else:
            stays = self.stays()
        return self.run(masts_ties, stays, self.get(ClosenessParameters), survey, all_pairs)

    def network(self) -> "Network":
        """The clear ties, or for a method with no test, the ties above the threshold."""
        from socialink.network.graph import build_network

        return self.run(build_network, self.ties(), self.data.students, self.get(NetworkParameters).threshold)

    def groups(self) -> "Groups":
        from socialink.network.groups import find_groups

        return self.run(find_groups, self.network(), self.get(NetworkParameters).resolution)

    def betweenness(self) -> pd.Series:
        from socialink.network.betweenness import betweenness

        return self.run(betweenness, self.network())

    def members(self) -> pd.DataFrame:
        """Each student of the network: group, number of ties, betweenness and the list's attributes."""
        network = self.network()
        table = self.groups().table(self.get(NetworkParameters).level)
        table = table.assign(ties=network.degrees(), betweenness=self.betweenness().to_numpy())
        for name in self.attributes():
            table[f"{name} (list)" if name in table else name] = self.attribute(name, network.students).array
        return table

    def write_network(self, path: str | Path) -> None:
        """Write the network within the class filter as GraphML or GEXF, with the columns of `members`."""
        from socialink.network.export import write_network

        keep = self.shown(self.network().students)
        write_network(self.network().among(keep), self.members()[keep].drop(columns="student"), path)

    def company(self) -> "Company":
        """Each student's company, day by day. It does not depend on the tie method."""
        from socialink.students.roster import find_company

        data = self.period()
        heard = data.positions if data.sightings is None and data.contacts is None else data.sightings
        return self.run(find_company, self.log(), self.get(TieParameters).gamma, data.students, heard)

    def statuses(self) -> "Statuses":
        """Who is connected, who has few ties seen, and for whom we cannot tell."""
        from socialink.students.parameters import StatusParameters
        from socialink.students.status import find_statuses

        return self.run(find_statuses, self.company(), self.data, self.get(StatusParameters))

    def students(self) -> pd.DataFrame:
        """A row per student: status, clear ties, amount of data, betweenness and group."""
        from socialink.students.roster import with_network

        return with_network(self.statuses().table, self.members())

    def card(self, student: str) -> "Card":
        from socialink.students.card import make_card

        return self.run(make_card, self.log(), self.get(TieParameters).gamma, self.company(), student)

    def change(self) -> "Change":
        from socialink.students.change import compare_periods
        from socialink.students.parameters import ChangeParameters

        return self.run(compare_periods, self.company(), self.get(ChangeParameters))

    def classes(self) -> "Classes":
        from socialink.students.classes import measure_classes

        if self.data.students is None or "class" not in self.data.students:
            raise MissingData("Measuring classes needs a student list with a class column.")
        return measure_classes(self.network(), self.students(), self.data.students, self.progress)

    def accuracy(self) -> "Accuracy":
        """Every method judged against the survey."""
        from socialink.ties.accuracy.assessment import assess
        from socialink.ties.accuracy.parameters import AccuracyParameters

        if self.data.survey is None:
            raise MissingData("This needs a survey: a file of pairs of students who are friends.")
        # MA-STS runs without the survey, which it would otherwise learn from.
        others = () if self.data.wifi is None else (self._masts(None, all_pairs=True),)
        parameters = replace(self.get(TieParameters), method="seba")
        choices = self.get(AccuracyParameters)
        return self.run(assess, self.log(), self.data.survey, parameters, choices, self.data.students, others)

    def type_model(self) -> "TypeModel":
        """The survey's relationship types, learnt from the Wi-Fi log."""
        from socialink.wifi.parameters import ClosenessParameters, PeriodParameters, TypeParameters
        from socialink.wifi.relationships import fit_types

        groups = (self.get(group) for group in (ClosenessParameters, PeriodParameters, TypeParameters))
        return self.run(fit_types, self.stays(), self.data.survey, self.data.students, *groups)

    def estimated_types(self) -> pd.DataFrame:
        """The estimated type of each close pair that has no label, within the class filter."""
        from socialink.wifi.relationships import estimate_types

        model, ties = self.type_model(), self.ties("masts")
        estimates, shown = self.run(estimate_types, model, ties), ties.students[self.shown(ties.students)]
        return estimates[estimates["student_a"].isin(shown) & estimates["student_b"].isin(shown)]

    def indicators(self, with_ties: bool = True) -> "Indicators":
        """Each student's behaviour indicators, from whichever tables there are."""
        from socialink.behaviour.indicators import Sources, find_indicators
        from socialink.behaviour.parameters import IndicatorParameters, PlaceParameters

        data, ties = self.period(), None
        checkins = self.checkins() if data.has_places else None
        stays = None if data.wifi is None else self.stays()
        if with_ties and self.get(IndicatorParameters).ties:
            # A log with no times of day has indicators but no ties.
            with suppress(InputError):
                ties = self.ties("evidence")
        sources = Sources(checkins, data.students, data.places, stays, ties)
        return self.run(find_indicators, sources, self.get(PlaceParameters), keep=3)

    def attributes(self) -> list[str]:
        """The student list's columns that sort students into kinds, such as class."""
        return [] if self.data.students is None else self.data.students.attributes()

    def attribute(self, column: str, students: pd.Index) -> pd.Series:
        """A column of the student list for each of `students`; empty where it is not known."""
        if self.data.students is None or column not in self.data.students:
            return pd.Series(None, index=students, dtype="str")
        return self.data.students.lookup(column, students)

    def shown(self, students: pd.Index) -> np.ndarray:
        """Which of `students` pass the class filter."""
        chosen = self.get(Scope).school_class
        if not chosen:
            return np.ones(len(students), bool)
        listed = self.data.students
        if listed is None or "class" not in listed:
            raise MissingData("Showing one class needs a student list with a class column.")
        if chosen not in listed.names("class"):
            raise InputError(f"The student list has no class {chosen!r}.")
        return (self.attribute("class", students) == chosen).to_numpy()

    def labels(self, students: pd.Index) -> list[str]:
        """What to call `students`. A class or student report numbers the others, in the order given."""
        scope = self.get(Scope)
        if not scope.mask_others:
            return list(students)
        named = students == scope.student if scope.student else self.shown(students)
        numbers = np.cumsum(~named)
        return [id_ if keep else f"Other {n}" for id_, keep, n in zip(students, named, numbers, strict=True)]
