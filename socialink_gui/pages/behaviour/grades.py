"""Grade prediction: each student's range, how good the model is, and what it leaned on."""

import numpy as np
import pandas as pd

from socialink.behaviour.grades import predict_grades
from socialink.behaviour.parameters import PredictionParameters
from socialink.behaviour.prediction import Prediction
from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.actions import select_student
from socialink_gui.blocks import Block, Column, Note, Row, Table
from socialink_gui.cells import number_text
from socialink_gui.i18n import tr
from socialink_gui.pages.behaviour.common import model_names, score_table, student_table
from socialink_gui.plots.bars import Bars
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.heatmap import Heatmap
from socialink_gui.plots.xy import XY, Series

_MOST_BARS = 14


def _prediction(study: Study) -> Prediction:
    # Ties take a while to find, and without a student list there is nothing to predict.
    indicators = study.indicators(with_ties=study.data.students is not None)
    return study.run(predict_grades, indicators, study.get(PredictionParameters))


def _scores(prediction: Prediction) -> Table:
    scores = prediction.scores.assign(weight=prediction.scores["model"].map(prediction.weights))
    return score_table(
        tr("Each model, on students that it had not seen"), scores, model_names(tr("Naive guess")), height=170
    )


def _scatter(study: Study, target: str, rows: pd.DataFrame) -> XY:
    labels = study.labels(rows.index)

    def describe(row: int) -> str:
        low, high = (number_text(rows[end].iloc[row]) for end in ("low", "high"))
        return tr("{student}, range {low} to {high}", student=labels[row], low=low or "–", high=high or "–")

    ends = np.array([rows["predicted"].min(), rows["predicted"].max()])
    series = [
        Series(
            tr("Student"),
            rows["predicted"],
            rows["actual"],
            "dots",
            size=7 if len(rows) < 1000 else 4,
            describe=describe,
            on_click=lambda row: select_student(rows.index[row]),
        ),
        Series(tr("As predicted"), ends, ends, "dashed", colour=-1),
    ]
    if (student := study.get(Scope).student) in rows.index:
        own = rows.loc[student]
        series += [
            Series(tr("Range"), [own["predicted"]] * 2, [own["low"], own["high"]], colour=1),
            Series(student, [own["predicted"]], [own["actual"]], "dots", colour=1, size=12),
        ]
    return XY(
        title=tr("Predicted against actual"),
        caption=tr("One dot is one student. The nearer the dashed line, the better the prediction."),
        series=series,
        x_label=tr("Predicted {target}", target=target),
        y_label=tr("Actual {target}", target=target),
        height=350,
    )


def _confusion(target: str, rows: pd.DataFrame) -> Heatmap:
    names = sorted({*rows["actual"], *rows["predicted"]})
    counts = pd.crosstab(rows["actual"], rows["predicted"]).reindex(index=names, columns=names, fill_value=0)
    return Heatmap(
        title=tr("Predicted against actual"),
        caption=tr("Students on the diagonal were predicted rightly."),
        values=counts.to_numpy(),
        rows=names,
        columns=names,
        x_label=tr("Predicted {target}", target=target),
        y_label=tr("Actual {target}", target=target),
        value_label=tr("Students"),
        annotate=True,
        height=350,
    )


def _selected(study: Study, prediction: Prediction, formats: dict[str, str]) -> list[Block]:
    student = study.get(Scope).student
    if student not in prediction.rows.index:
        return []
    row = prediction.rows.loc[student].dropna()
    words = {name: formats.get(name, "{}").format(value) for name, value in row.items()}
    if "high" in words:
        text = tr("{student}: likely from {low} to {high}, around {predicted}.", student=student, **words)
    elif "probability" in words:
        text = tr("{student}: most likely {predicted} ({probability}).", student=student, **words)
    else:
        text = tr("{student}: around {predicted}.", student=student, **words)
    return [Note(text, "heading")]


def predictions(study: Study) -> list[Block]:
    prediction = _prediction(study)
    lead = Note(tr(prediction.verdict()), "lead")
    if not prediction.beats_naive:
        why = tr("These records say too little about it, or there are too few students to tell.")
        return [lead, Note(why, "muted"), _scores(prediction)]
    headers = {"actual": tr("Actual"), "predicted": tr("Predicted")}
    if prediction.is_number:
        headers |= {"low": tr("Low"), "high": tr("High")}
        spread = prediction.rows["predicted"].std()
        pattern = "{:,.0f}" if spread > 30 else "{:.1f}" if spread > 1 else "{:.2f}"
        formats = dict.fromkeys(headers, pattern)
    else:
        headers["probability"], formats = tr("Probability"), {"probability": "{:.0%}"}
    # A whole school's report would print the grades of whoever comes first by id.
    only = None if study.get(Scope).school_class else "screen"
    table = student_table(
        study, tr("Each student"), prediction.rows, headers, formats=formats, height=350, only=only
    )
    known = prediction.rows[study.shown(prediction.rows.index)].dropna(subset=["actual", "predicted"])
    charts: list[Chart] = []
    if len(known):
        target = prediction.target
        charts = [_scatter(study, target, known) if prediction.is_number else _confusion(target, known)]
    caution = tr(
        "A predicted grade shows how similar students did, not anyone's ability. Decide nothing on it alone."
    )
    notes = [Note(" ".join(map(tr, prediction.notes)), "muted")] if prediction.notes else []
    return [
        lead,
        *_selected(study, prediction, formats),
        Note(caution, "caution"),
        Row([*charts, table]),
        *notes,
    ]


def reasons(study: Study) -> list[Block]:
    prediction = _prediction(study)
    left_out = "; ".join(f"{name} ({tr(reason)})" for name, reason in prediction.left_out.items())
    footer = [Note(tr("Not used: {columns}.", columns=left_out), "muted")] if left_out else []
    if not prediction.beats_naive:
        return [Note(tr(prediction.verdict()), "lead"), _scores(prediction), *footer]
    top = prediction.importance.head(_MOST_BARS)
    top = top[top["importance"] >= min(0.002, top["importance"].max())]
    names = [tr(label) for label in top["label"]]
    directions = {
        tr("Goes with higher values"): top["correlation"] >= 0,
        tr("With lower values"): top["correlation"] < 0,
        tr("No direction"): top["correlation"].isna(),
    }
    series = {name: top["importance"].where(rows, 0) for name, rows in directions.items()}
    if top["correlation"].isna().all():
        series = {tr("Importance"): top["importance"]}
    elif top["correlation"].notna().all():
        series.popitem()
    bars = Bars(
        title=tr("What the model leaned on"),
        caption=tr(
            "How much worse it does when one indicator is shuffled. Alike indicators share their credit, "
            "and none is shown to be a cause."
        ),
        names=names,
        series=series,
        colours=dict(zip(directions, (0, 1, -1), strict=True)),
        stacked=True,
        x_label=tr("R² lost when shuffled"),
        y_label=tr("Indicator"),
        height=350,
    )
    comparisons = score_table(
        tr("The combined model on fewer indicators"),
        prediction.comparisons,
        {name: tr(name) for name in prediction.comparisons["predictors"]},
        height=150,
    )
    lead = tr("In predicting {target}, this mattered most: {name}.", name=names[0], target=prediction.target)
    return [
        Note(" ".join([lead, *map(tr, prediction.notes)]), "lead"),
        Row([bars, Column([_scores(prediction), comparisons])]),
        *footer,
    ]
