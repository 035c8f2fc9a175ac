"""MA-STS and FA-STS against the labels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from socialink.errors import MissingData
from socialink.study import Study
from socialink.wifi.labels import labelled_pairs
from socialink.wifi.parameters import ClosenessParameters
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Note, Row
from socialink_gui.i18n import tr
from socialink_gui.pages.wifi.view import angle_names
from socialink_gui.plots.xy import XY, Marker, Series

if TYPE_CHECKING:
    from socialink.wifi.evaluation import Evaluation

_HEIGHT = 190
_MOST_DOTS = 1500


def _roc(test: Evaluation) -> XY:
    areas = test.scores.set_index("method")["roc_auc"]
    curves = [
        Series(f"{method} ({areas[method]:.2f})", curve["false_positive_rate"], curve["true_positive_rate"])
        for method, curve in test.roc.groupby("method", sort=False)
    ]
    return XY(
        title=tr("ROC curve"),
        caption=tr("Nearer the top left is better. The area under each curve is in brackets."),
        series=[*curves, Series(tr("Chance"), [0, 1], [0, 1], "dashed", -1)],
        x_label=tr("Other pairs taken for close"),
        y_label=tr("Close pairs found"),
        percent="xy",
        height=_HEIGHT,
    )


def _by_tolerance(test: Evaluation, tolerance: float) -> XY:
    table = test.by_tolerance.set_index("tolerance")
    most = ClosenessParameters.declarations()["tolerance"].high

    def moved(minutes: float) -> Edit:
        return Edit(ClosenessParameters, {"tolerance": min(max(round(minutes * 2) / 2, 0), most)})

    return XY(
        title=tr("Accuracy against the time tolerance"),
        caption=tr("FA-STS uses only arrivals together; MA-STS adds time and places."),
        series=[Series(method, table.index, table[method], "marked") for method in table],
        markers=[Marker(tr("In use"), tolerance, moved)],
        x_label=tr("Arriving together (min)"),
        y_label=tr("Accuracy"),
        percent="y",
        height=_HEIGHT,
    )


def _loss(test: Evaluation) -> XY:
    return XY(
        title=tr("Loss while learning"),
        caption=tr("A held-out line far above the training line means too few labels."),
        series=[
            Series(tr("Training pairs"), test.loss["round"], test.loss["training"], colour=2),
            Series(tr("Held-out pairs"), test.loss["round"], test.loss["held_out"], "dashed", 3),
        ],
        x_label=tr("AdaBoost round"),
        y_label=tr("Cross-entropy"),
        height=_HEIGHT,
    )


def _labelled(test: Evaluation) -> XY:
    pairs = test.pairs.sample(min(len(test.pairs), _MOST_DOTS), random_state=0)
    kinds = [(tr("Not close"), pairs[~pairs["close"]], -1), (tr("Close"), pairs[pairs["close"]], 0)]
    return XY(
        title=tr("Labelled pairs"),
        caption=tr("The less the two kinds mix, the better they can be told apart."),
        series=[
            Series(name, rows["order"], rows["spread"], "dots", colour, size=5)
            for name, rows, colour in kinds
        ],
        x_label=angle_names()["order"],
        y_label=tr("Places shared"),
        percent="xy",
        height=_HEIGHT,
    )


def accuracy_tab(study: Study) -> list[Block]:
    stays, survey, closeness = study.stays(), study.data.survey, study.get(ClosenessParameters)
    if survey is None:
        raise MissingData(
            tr("Testing closeness needs a survey: pairs of students who are known to be close.")
        )
    from socialink.wifi.evaluation import evaluate_closeness

    test, labelled = (
        study.run(evaluate_closeness, stays, survey, closeness),
        study.run(labelled_pairs, stays, survey),
    )
    ours, theirs, guess = test.scores["accuracy"]
    lead = tr(
        "MA-STS is right for {ours:.1%} of {count:,} labelled pairs, "
        "FA-STS for {theirs:.1%}, and guessing for {guess:.1%}.",
        ours=ours,
        theirs=theirs,
        guess=guess,
        count=len(test.pairs),
    )
    remarks = [tr("For the whole school; each pair is scored by a model that was not fitted on it.")]
    if study.data.simulated:
        remarks.append(tr("The data are simulated."))
    if labelled.assumed:
        remarks.append(
            tr(
                "{count:,} [pair|pairs] not in the survey [is|are] taken as not close.",
                count=labelled.assumed,
            )
        )
    if labelled.unseen:
        remarks.append(
            tr(
                "{count:,} [pair is|pairs are] left out because a student has no stays.",
                count=labelled.unseen,
            )
        )
    return [
        Note(lead, "lead"),
        Row([_roc(test), _by_tolerance(test, closeness.tolerance)]),
        Row([_labelled(test), _loss(test)]),
        Note(" ".join(remarks), "muted"),
    ]
