import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

from socialink.behaviour.parameters import PredictionParameters
from socialink.behaviour.prediction import predict_column
from socialink.behaviour.predictors import as_numbers, reason_to_leave_out
from socialink.behaviour.validation import class_scores, margins
from socialink.errors import InputError


def predict(table, target="grade", id_column=None, **parameters):
    return predict_column(table, PredictionParameters(target=target, **parameters), id_column)


def pupils(count, seed=0):
    random = np.random.default_rng(seed)
    hours, club = random.normal(10, 3, count), random.choice(["chess", "drama", "none"], count)
    grade = 30 + 3 * hours + 8 * (club == "chess") + random.normal(0, 3, count)
    return pd.DataFrame({"hours": hours, "club": club, "shoe": random.normal(40, 2, count), "grade": grade})


def test_numbers_are_predicted_through_gaps_and_text_with_honest_ranges():
    table = pupils(500)
    truth = table["grade"].copy()
    table.loc[::17, "hours"], table.loc[::13, "club"], table.loc[300:, "grade"] = np.nan, None, np.nan
    prediction = predict(table)
    assert list(prediction.scores["model"]) == ["naive", "boosting", "network", "kmeans", "combined"]
    assert prediction.beats_naive and prediction.scores["r2"].iloc[-1] > 0.8
    assert list(prediction.importance["predictor"]) == ["hours", "club", "shoe"]
    rows = prediction.rows
    width = rows["high"] - rows["low"]
    assert width[table["hours"].isna()].min() > 1.5 * width.median()
    assert 0.84 <= truth.between(rows["low"], rows["high"])[300:].mean() <= 0.96
    assert (rows["predicted"] - rows["actual"]).abs().mean() == pytest.approx(
        prediction.scores["mae"].iloc[-1]
    )


@pytest.mark.parametrize("classes", [False, True])
def test_noise_gets_no_forecast_for_individuals(classes):
    random = np.random.default_rng(3)
    table = pd.DataFrame(random.normal(size=(200, 12))).add_prefix("x")
    table["grade"] = random.choice(["a", "b", "c"], 200) if classes else random.normal(size=200)
    prediction = predict(table)
    naive, combined = prediction.scores["accuracy" if classes else "r2"].iloc[[0, -1]]
    assert combined < naive + 0.05
    assert not prediction.beats_naive and "no forecast" in prediction.verdict()
    assert set(prediction.rows["model"]) == {"naive"} and prediction.rows["predicted"].nunique() <= 5
    assert prediction.importance.empty


def test_classes_are_predicted_whatever_their_spelling_or_row_order():
    table = pupils(120)
    table["grade"] = np.where(table["grade"] > 62, "Pass", "Fail")
    table.loc[0, "grade"] = f" {table['grade'][0].upper()}"
    prediction = predict(table)
    assert list(prediction.scores) == ["model", "accuracy", "precision", "recall", "f1"]
    assert prediction.scores["accuracy"].iloc[-1] > 0.8 and set(prediction.rows["predicted"]) == {
        "Pass",
        "Fail",
    }
    shuffled = predict(table.sample(frac=1, random_state=0).iloc[:, ::-1])
    pd.testing.assert_frame_equal(shuffled.rows.sort_index(), prediction.rows)


def test_a_code_for_unknown_in_the_target_is_pointed_out():
    table = pupils(60)
    table.loc[3, "grade"] = 9999
    assert "holds 9999, far from the rest" in predict(table).notes[0]


def test_a_class_of_twenty_works():
    prediction = predict(pupils(20))
    assert prediction.beats_naive and prediction.rows[["predicted", "low", "high"]].notna().all(axis=None)


@pytest.mark.parametrize("id_column", [None, "who"])
def test_repeated_students_do_not_give_each_other_away(id_column):
    people = pupils(60).assign(
        grade=np.random.default_rng(1).normal(size=60), who=[f"p{n}" for n in range(60)]
    )
    table = pd.concat([people] * 4, ignore_index=True)
    if id_column:
        table["shoe"] += np.random.default_rng(2).normal(0, 0.01, 240)
    assert not predict(table, id_column=id_column).beats_naive


def test_gender_is_used_only_when_added():
    table = pupils(60).assign(Sex=["F", "M"] * 30)
    table["grade"] += 30 * (table["Sex"] == "F")
    assert predict(table).left_out == {"Sex": "a personal attribute"}
    added = predict(table, include=("sex",), exclude=("shoe",))
    assert added.left_out == {"shoe": "excluded"} and added.importance["predictor"][0] == "Sex"


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("7", ["男", "女"] * 20, "a personal attribute"),
        ("Ethnicity", ["a", "b"] * 20, "a personal attribute"),
        ("1", range(1, 41), "looks like an id"),
        ("CardNo", range(1000, 1400, 10), "looks like an id"),
        ("remark", [f"r{n}x" for n in range(40)], "looks like an id"),
        ("G3", range(40), "later than G2"),
        ("absences_3", [1, 2] * 20, "later than G2"),
        ("absences_2024", [1, 2] * 20, ""),
        ("sleep_7_days", [1, 2] * 20, ""),
        ("G1", range(40), ""),
        ("rank", range(40), ""),
        ("trace_minerals", [1, 2] * 20, ""),
        ("no_of_loans", [1, 2] * 20, ""),
    ],
)
def test_which_columns_are_left_out(name, values, reason):
    assert reason_to_leave_out(name, pd.Series(values), "G2") == reason


def test_words_among_numbers_are_gaps_but_class_names_are_text():
    assert as_numbers(pd.Series([*map(str, range(12)), "absent", " ", "inf"])).count() == 12
    assert as_numbers(pd.Series(["7", "8", "9", "10", "11", "12", "10A"] * 5)) is None


@pytest.mark.parametrize(
    ("table", "parameters", "message"),
    [
        (pupils(9), {}, "at least 15 known values, and it has 9"),
        (pupils(0), {}, "at least 15"),
        (pupils(30), {"target": "mark"}, "no column 'mark'"),
        (pupils(30), {"exclude": ("hats",)}, "no column 'hats'"),
        (pupils(30).assign(grade=5), {}, "same for everyone"),
        (pupils(30).assign(grade=[f"n{n}x" for n in range(30)]), {}, "too many"),
        (pupils(30), {"target": "club", "kind": "numbers"}, "holds text"),
        (pupils(30)[["grade"]].assign(school="A", gender=["F", "M"] * 15), {}, "No column is left"),
        (pupils(30), {"id_column": "club"}, "at least 5 different"),
        (pd.DataFrame({"grade": np.zeros(200_001)}), {}, "up to 200,000 rows"),
    ],
)
def test_what_cannot_be_predicted_gets_one_clear_line(table, parameters, message):
    with pytest.raises(InputError, match=message):
        predict(table, **parameters)


def test_margins_are_conformal_and_follow_the_prediction():
    assert margins(np.zeros(19), np.arange(1.0, 20), np.zeros(1), 0.9) == 18
    assert margins(np.zeros(5), np.ones(5), np.zeros(1), 0.9) == np.inf
    fitted = np.linspace(0, 1, 600)
    assert list(margins(fitted, np.where(fitted < 0.5, 1.0, 5.0), np.array([0.1, 0.9]), 0.9)) == [1, 5]


def test_class_scores_match_scikit_learns():
    actual, predicted = np.random.default_rng(0).choice([0, 1, 2, 4], (2, 40))
    predicted[predicted == 2] = 5
    expected = precision_recall_fscore_support(actual, predicted, average="macro", zero_division=0)[:3]
    assert list(class_scores(actual, predicted).values()) == pytest.approx(
        [(actual == predicted).mean(), *expected]
    )
