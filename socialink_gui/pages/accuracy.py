"""Accuracy: how well each method finds the friendships in a survey."""

import numpy as np

from socialink.data.scope import Scope
from socialink.study import Study
from socialink.ties.accuracy.assessment import FITTED, NAMES, Accuracy
from socialink.ties.accuracy.parameters import AccuracyParameters
from socialink.ties.accuracy.ranking import BUCKET
from socialink.ties.parameters import TieParameters
from socialink_gui.actions import Action, Edit, Go
from socialink_gui.blocks import Block, Button, Column, Note, Numbers, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages import Page, Tab
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.heatmap import Heatmap
from socialink_gui.plots.xy import XY, Series

_FIT_TAB = 3
# With fewer friendships than this, the order of the methods is mostly luck.
_FEW_FRIENDS = 50
_WORTH_FITTING = 0.02


def _name(method: str) -> str:
    return tr("Above chance") if method == "evidence" else tr(NAMES[method])


def _names() -> dict[object, str]:
    return {method: _name(method) for method in NAMES}


def _basis(study: Study, accuracy: Accuracy) -> list[Block]:
    """Which pairs the figures are about."""
    comparison, scope = accuracy.comparison, study.get(AccuracyParameters).pairs
    pairs, friends = comparison.totals(scope)
    kinds = {"all": tr("pairs"), "classmates": tr("pairs of classmates"), "met": tr("pairs that met")}
    students = len(comparison.answers.students)
    text = "Judged on {pairs:,} {kind} among {students:,} surveyed students; {friends:,} pairs are friends."
    sentences = [tr(text, pairs=pairs, kind=kinds[scope], students=students, friends=friends)]
    if students < comparison.surveyed:
        sentences.append(tr("They are a random sample of {count:,} students.", count=comparison.surveyed))
    if comparison.answers.listed is not None:
        sentences.append(tr("Only the pairs that the survey lists count."))
    if study.get(Scope).school_class:
        sentences.append(tr("The class filter does not apply here."))
    if study.data.simulated:
        sentences.append(tr("The data are simulated."))
    caution = Note(tr("With so few friendships, differences between methods may be luck."), "caution")
    return [Note(" ".join(sentences), "muted"), *[caution] * (friends < _FEW_FRIENDS)]


def _methods(study: Study) -> list[Block]:
    accuracy = study.accuracy()
    summary = accuracy.summary.sort_values("average_precision", ascending=False, kind="stable")
    best = summary[~summary["method"].isin(FITTED)].iloc[0]
    lead = tr(
        "The method that best matches the survey is {method}. Its average precision is {score:.2f}, "
        "where 1 is perfect and guessing gives {guess:.2g}.",
        method=_name(best["method"]),
        score=best["average_precision"],
        guess=best["friends"] / best["pairs"],
    )
    curves = dict(list(accuracy.curves.groupby("method")))
    chart = XY(
        title=tr("Precision and recall"),
        caption=tr("Each line goes down one method's list from its strongest pair. Higher is better."),
        series=[
            Series(
                _name(method),
                # Steps: pairs with equal scores are all found at once, at the precision of the whole level.
                np.append(0, curves[method]["recall"]).repeat(2)[1:-1],
                curves[method]["precision"].to_numpy().repeat(2),
                "dashed" if method in FITTED else "line",
                colour=list(NAMES).index(method),
            )
            for method in summary["method"]
        ],
        x_label=tr("Friendships found (recall)"),
        y_label=tr("Pairs that are friends (precision)"),
        x_range=(0, 1),
        y_range=(0, 1),
        percent="xy",
        height=340,
    )
    table = Table(
        tr("Methods, best first"),
        summary.reset_index(drop=True),
        caption=tr("Above chance is Socialink's own method; the others are published ones. ")
        + tr("Fitted methods are judged only on pairs whose answers they did not see.")
        * summary["method"].isin(FITTED).any().item(),
        headers={"method": tr("Method"), "average_precision": tr("Avg. precision"), "roc_auc": tr("ROC AUC")},
        help={
            "average_precision": tr("The area under the method's line: 1 if all friends come first."),
            "roc_auc": tr("How often a pair of friends ranks above a pair who are not. Guessing gives 0.5."),
        },
        formats={"method": _names(), "average_precision": "{:.3f}", "roc_auc": "{:.3f}"},
    )
    beside: list[Block] = [table]
    for tested in summary.dropna(subset="clear_precision").itertuples():
        shares = {
            tr("of clear ties are friends"): tested.clear_precision,
            tr("of friends have a clear tie"): tested.clear_recall,
        }
        beside.append(Numbers({label: f"{share:.1%}" for label, share in shares.items()}))
    if not study.get(AccuracyParameters).fit:
        action: Action = [Edit(AccuracyParameters, {"fit": True}), Go("accuracy", _FIT_TAB)]
        beside.append(Row([Button(tr("Fit to my survey"), action)], only="screen"))
    return [Note(lead, "lead"), *_basis(study, accuracy), Row([chart, Column(beside)], [4, 3])]


def _buckets(study: Study) -> list[Block]:
    accuracy, method = study.accuracy(), study.get(TieParameters).method
    judged = accuracy.summary["method"].tolist()
    method = method if method in judged else judged[0]
    buckets = accuracy.buckets[accuracy.buckets["method"] == method]
    pairs, friends = accuracy.comparison.totals(study.get(AccuracyParameters).pairs)
    # Past three times the number of friendships, the bars are all near zero.
    buckets = buckets.head(max(3 * friends // BUCKET, 20))
    lead = tr(
        "{method}: {top:.0%} of the {count} strongest pairs are friends, against {rest:.1%} of all pairs.",
        method=_name(method),
        top=buckets["friend_share"].iloc[0],
        count=min(BUCKET, pairs),
        rest=friends / pairs,
    )
    by_rank = XY(
        title=tr("Friends in each bucket of 20 pairs"),
        caption=tr("Pairs in order of strength. The bars should stay high, then fall."),
        series=[Series(_name(method), buckets["bucket"], buckets["friend_share"], "bars")],
        x_label=tr("Bucket (1 holds the strongest pairs)"),
        y_label=tr("Pairs that are friends"),
        y_range=(0, 1),
        percent="y",
    )
    by_strength = XY(
        title=tr("What a strength means"),
        caption=tr("The same buckets by their mean strength: read off where pairs start to be friends."),
        series=[Series(tr("Bucket of 20 pairs"), buckets["strength"], buckets["friend_share"], "dots")],
        x_label=tr("Strength ÷ the highest strength"),
        y_label=tr("Pairs that are friends"),
        x_range=(0, 1),
        y_range=(0, 1),
        percent="y",
    )
    return [Note(lead, "lead"), *_basis(study, accuracy), Row([by_rank, by_strength])]


def _error_table(accuracy: Accuracy, truth: str, title: str, caption: str) -> Table:
    errors = accuracy.errors[accuracy.errors["truth"] == truth].sort_values("bottom_share", kind="stable")
    return Table(
        title,
        errors.reset_index(drop=True),
        caption=caption,
        headers={
            "method": tr("Method"),
            "bottom_share": tr("Bottom"),
            "mse": tr("MSE"),
            "mae": tr("MAE"),
            "r2": tr("R²"),
        },
        help={"bottom_share": tr("The share of the weakest pairs that is used, beside the strongest 10%.")},
        formats={
            "method": _names(),
            "bottom_share": "{:.0%}",
            **dict.fromkeys(["mse", "mae", "r2"], "{:.3f}"),
        },
    )


def _errors(study: Study) -> list[Block]:
    accuracy = study.accuracy()
    lead = tr(
        "How far strength ÷ its maximum is from 1 for friends and 0 for others, over the top 10% of pairs "
        "and the bottom 10 to 40%. Lower MSE and MAE, and higher R², are better."
    )
    by_survey = _error_table(
        accuracy,
        "survey",
        tr("Against the survey"),
        tr("These errors depend on the scale of a score, so choose a method by its average precision."),
    )
    by_ranking = _error_table(
        accuracy,
        "ranking",
        tr("Against the method's own order"),
        tr("The S-EBA paper's Table 3. It takes the top 10% to be friends, so a wrong method can do well."),
    )
    return [Note(lead, "lead"), *_basis(study, accuracy), Row([by_survey, by_ranking])]


def _fit(study: Study) -> list[Block]:
    accuracy = study.accuracy()
    if not study.get(AccuracyParameters).fit:
        text = (
            "It tunes S-EBA to your school, and learns a blend of all methods to show how much more the log "
            "could tell. Each pair is judged by a fit that never saw its answer. No setting is changed."
        )
        button = Button(tr("Fit to my survey"), Edit(AccuracyParameters, {"fit": True}), primary=True)
        return [
            Note(tr("Fitting learns from your survey."), "lead"),
            Note(tr(text)),
            Row([button], only="screen"),
        ]
    scores = accuracy.summary.set_index("method")["average_precision"]
    unfitted = [Note(accuracy.unfitted, "caution")] if accuracy.unfitted else []
    if "blend" not in scores:
        return [Note(tr("Nothing could be fitted."), "lead"), *unfitted]
    best = scores.drop(list(FITTED), errors="ignore").idxmax()
    winner = scores[scores.index.isin(FITTED)].idxmax()
    verdict = (
        tr("Fitting helps.")
        if scores[winner] >= scores[best] + _WORTH_FITTING
        else tr("Fitting does not clearly help.")
    )
    lead = tr(
        "{verdict} The best fit has an average precision of {fitted:.2f}; {method}, unfitted, {best:.2f}.",
        verdict=verdict,
        fitted=scores[winner],
        method=_name(best),
        best=scores[best],
    )
    shown = scores[scores.index.isin([best, "seba", *FITTED])].sort_values(ascending=False)
    bars = Bars(
        title=tr("With and without fitting"),
        caption=tr("Fitted methods are judged only on pairs whose answers they did not see."),
        names=[f"{_name(method)} ({score:.3f})" for method, score in shown.items()],
        series={tr("Average precision"): shown.to_numpy()},
        x_label=tr("Average precision"),
        y_label=tr("Method"),
    )
    if accuracy.fit is None:
        return [Note(lead, "lead"), *_basis(study, accuracy), *unfitted, bars]
    grid, fitted = (
        accuracy.fit.search.pivot(index="p", columns="q", values="average_precision"),
        accuracy.fit.parameters,
    )
    search = Heatmap(
        title=tr("S-EBA for each q and p"),
        caption=tr("Among pairs that met, with α, β and δ fitted each time. The box marks the best."),
        rows=[f"{p:g}" for p in grid.index],
        columns=[f"{q:g}" for q in grid.columns],
        values=grid.to_numpy(),
        value_label=tr("Average precision"),
        x_label=tr("Weight of repeats q"),
        y_label=tr("Time slot p (min)"),
        outlines=[(grid.index.get_loc(fitted.p), grid.columns.get_loc(fitted.q), 1, 1)],
        annotate=True,
    )
    values = {name: getattr(fitted, name) for name in ("alpha", "beta", "behaviour_weight", "q", "p")}
    declared = TieParameters.declarations()
    blocks: list[Block] = [
        Note(lead, "lead"),
        *_basis(study, accuracy),
        Row([bars, search]),
        Note(tr("S-EBA's settings, fitted to the whole survey"), "heading"),
        Numbers({tr(declared[name].label): declared[name].text(value) for name, value in values.items()}),
    ]
    if fitted.activity_weights:
        blocks.append(
            Note(tr("δ by activity: {weights}", weights=", ".join(fitted.activity_weights)), "muted")
        )
    use = Edit(TieParameters, {**values, "method": "seba", "activity_weights": fitted.activity_weights})
    offer: list[Block] = [Button(tr("Use S-EBA with these settings"), [use, Go("ties")])]
    if scores["seba_fitted"] < scores[best]:
        offer.append(Note(tr("Even fitted, it does worse here than {method}.", method=_name(best)), "muted"))
    return [*blocks, Row(offer, only="screen")]


_PANEL = (AccuracyParameters, TieParameters)
PAGE = Page(
    [
        Tab("Which method", _methods, _PANEL, "accuracy", ("school",), reported_by_default=False),
        Tab("Strength and friendship", _buckets, _PANEL, "accuracy", ("school",), reported_by_default=False),
        Tab("Errors", _errors, _PANEL, "accuracy", ("school",), reported_by_default=False),
        Tab("Fit to my survey", _fit, _PANEL, "accuracy", ("school",), reported_by_default=False),
    ]
)
