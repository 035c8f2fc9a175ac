"""The results that the Schoolyard tabs share."""

from dataclasses import replace

import pandas as pd

from socialink.errors import InputError
from socialink.schoolyard.analysis import find_proximity, study_parts
from socialink.schoolyard.clusters import Clusters, Hierarchy, find_clusters
from socialink.schoolyard.parameters import ClusterParameters, ProximityParameters
from socialink.schoolyard.proximity import Proximity
from socialink.study import Study
from socialink_gui.blocks import Block, Note
from socialink_gui.i18n import tr
from socialink_gui.pages import Choices


def part_names(study: Study) -> list[str]:
    return list(study_parts(study.period(), study.get(ProximityParameters), study.progress))


def proximity_of(study: Study) -> Proximity:
    parameters = study.get(ProximityParameters)
    # The name chosen for days means nothing for breaks.
    if parameters.part not in part_names(study):
        parameters = replace(parameters, part="")
    return find_proximity(study.period(), parameters, study.progress)


def clusters_of(study: Study) -> Clusters:
    return study.run(find_clusters, proximity_of(study), study.get(ClusterParameters))


def hierarchy_of(clusters: Clusters) -> Hierarchy:
    if clusters.hierarchy is None:
        raise InputError(tr("Comparing children needs at least three who have a contact."))
    return clusters.hierarchy


def shown_children(study: Study) -> pd.DataFrame:
    children = proximity_of(study).children
    return children[study.shown(children.index)]


def about_part(study: Study, text: str) -> str:
    """A sentence, led by the day or break that it is about if there are several."""
    return f"{proximity_of(study).part.name} · {text}" if len(part_names(study)) > 1 else text


def other_parts(study: Study) -> list[Block]:
    """A report has no side panel to show that the study holds more."""
    name, count = proximity_of(study).part.name, len(part_names(study))
    text = tr("This covers {name} only, one of {count:,} parts of the study.", name=name, count=count)
    return [Note(text, "caution", only="report")] if count > 1 else []


def subjects(study: Study) -> dict[str, tuple[str, pd.Index]]:
    """What the map can shade: a label and the children, by key."""
    children = shown_children(study)
    found = {"everyone": (tr("Everyone"), children.index)}
    automatic = replace(study.get(ClusterParameters), measure="auto")
    has_measure = study.get(ClusterParameters).measure in proximity_of(study).matrices
    labels = clusters_of(study if has_measure else study.using(automatic)).labels
    for number, members in children.groupby(labels).groups.items():
        found[f"cluster:{number}"] = tr("Cluster {number}", number=number), members
    for name, members in children.groupby("group").groups.items() if "group" in children else ():
        found[f"group:{name}"] = tr("Class {name}", name=name), members
    return found


def choices(study: Study) -> Choices:
    names = part_names(study)
    parts = {"": names[0]} | {name: name for name in names[1:]}
    try:
        shades = {key: label for key, (label, _) in subjects(study).items()}
    except InputError:
        # The tab explains the problem; choosing another part may be the way out of it.
        shades = {}
    special = {"child": tr("The selected child"), "walking": tr("Walking groups")}
    return {"part": parts, "subject": {"": tr("Automatic"), **special, **shades}}
