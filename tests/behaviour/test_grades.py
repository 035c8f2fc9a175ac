import numpy as np
import pandas as pd
import pytest

from socialink.behaviour.grades import predict_grades
from socialink.behaviour.indicators import Sources, find_indicators
from socialink.behaviour.parameters import PredictionParameters
from socialink.data.tables import DAY, CheckIns, StudentList
from socialink.errors import MissingData

COUNT = 80
IDS = [f"s{n:02}" for n in range(COUNT)]


def visits(days_each, first_day, term):
    rows = [
        (id_, (first_day + day) * DAY + 40_000)
        for id_, days in zip(IDS, days_each, strict=True)
        for day in range(days)
    ]
    return pd.DataFrame(rows, columns=["student", "time"]).assign(place="Library", term=term)


def indicators(checkins=None, **columns):
    return find_indicators(Sources(checkins, StudentList(pd.DataFrame({"student": IDS, **columns}))))


def test_nothing_that_gives_the_grade_away_is_used():
    random = np.random.default_rng(0)
    grade = random.normal(70, 10, COUNT)
    columns = {name: grade + random.normal(0, 4, COUNT) for name in ("grade_3", "maths_score", "pass_rate")}
    columns |= {"grade_2": grade, "xq": 2 * grade, "gender": np.where(grade > 70, "F", "M")}
    columns |= {"dormitory": np.where(grade > 70, "Oak", "Elm"), "card_no": grade.argsort().argsort() * 7}
    prediction = predict_grades(
        indicators(**columns, grade_1=random.normal(70, 10, COUNT)), PredictionParameters(target="grade_2")
    )
    assert set(prediction.left_out) == set(columns) - {"grade_2"}
    assert not prediction.beats_naive


def test_records_of_later_terms_are_not_used():
    random = np.random.default_rng(1)
    rank = random.permutation(COUNT) + 1
    terms = [visits(random.integers(1, 40, COUNT), 0, "1"), visits(rank // 2 + 1, 100, "2")]
    found = indicators(CheckIns(pd.concat(terms)), rank_1=rank, rank_2=rank + random.normal(0, 15, COUNT))
    first = predict_grades(found, PredictionParameters(target="rank_1"))
    assert not first.beats_naive and "Records after term 1 are left out" in first.notes[0]
    second = predict_grades(found)
    assert second.target == "rank_2" and second.beats_naive
    scores = second.comparisons.set_index("predictors")["spearman"]
    assert (
        list(scores.index) == ["Everything", "Earlier grades alone", "Behaviour alone"] and scores.min() > 0.7
    )
    assert "Behaviour adds nothing clear" in second.notes[0]


def test_a_missing_grade_column_is_named_as_the_cause():
    with pytest.raises(MissingData, match="Choose the column"):
        predict_grades(indicators(height=range(COUNT)))
    with pytest.raises(MissingData, match="student list"):
        predict_grades(find_indicators(Sources(CheckIns(visits([3] * COUNT, 0, "1")))))
