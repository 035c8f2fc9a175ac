import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from socialink.data.tables import CheckIns
from socialink.errors import Cancelled, InputError
from socialink.progress import Progress
from socialink.ties import sweep as sweeping
from socialink.ties.sweep import sweep
from socialink.ties.visits import find_cells, find_visits
from tests.ties import reference


def listed(visits, batches):
    found = {}
    for batch in batches:
        for a, b, first, last in zip(batch.a, batch.b, batch.start[:-1], batch.start[1:], strict=True):
            mine, theirs, delta = (column[first:last] for column in batch[3:])
            assert (visits.student[mine] == a).all() and (visits.student[theirs] == b).all()
            assert (visits.time[theirs] - visits.time[mine] == delta).all()
            later = np.maximum(mine, theirs)
            pair = visits.students[a], visits.students[b]
            assert pair not in found
            columns = visits.time[later], abs(delta), visits.places[visits.place[later]], visits.local[later]
            found[pair] = list(zip(*columns, strict=True))
    return found


def crowd(students):
    return CheckIns(pd.DataFrame({"student": range(students), "time": 0, "place": "gate"}))


@given(reference.logs, st.sampled_from([5, 0, 4.1, 60]))
def test_meetings_and_their_order_match_the_definition(log, gamma):
    visits = find_visits(log, gamma)
    expected = reference.meetings_by_pair(reference.visits_of(log, gamma), round(gamma * 60))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweeping, "BATCH_VISITS_SEEN", 40)
        assert listed(visits, sweep(visits, lambda batch: batch)) == expected


@given(reference.logs, st.sampled_from([15, 7.5, 1440]))
def test_cell_entropy_matches_the_definition(log, p):
    visits = find_visits(log, 5)
    cells = find_cells(visits, p)
    found = dict(zip(zip(visits.places[cells.place], cells.slot, strict=True), cells.entropy, strict=True))
    assert found == pytest.approx(reference.entropies(reference.visits_of(log, 5), p), abs=1e-12)


def test_a_chain_of_swipes_is_one_visit():
    log = CheckIns(pd.DataFrame({"student": "a", "place": "x", "time": [0, 246, 492, 739]}))
    assert find_visits(log, 4.1).time.tolist() == [0, 739]


def test_a_crowd_is_swept_in_small_batches_and_can_be_cancelled(monkeypatch):
    monkeypatch.setenv("SOCIALINK_THREADS", "2")
    visits = find_visits(crowd(3000), 5)
    sizes = sweep(visits, lambda batch: len(batch.mine))
    assert sum(sizes) == 3000 * 2999 // 2 and max(sizes) <= sweeping.BATCH_VISITS_SEEN + 3000
    progress, threads = Progress(), []

    def cancel(batch):
        threads.append(threading.get_ident())
        progress.cancel()

    with pytest.raises(Cancelled):
        sweep(visits, cancel, progress)
    assert len(threads) <= 2


def test_too_many_meetings_or_students_are_refused_before_sweeping(monkeypatch):
    with pytest.raises(InputError, match="31,249,875,000 meetings"):
        sweep(find_visits(crowd(250_000), 5), pytest.fail)
    monkeypatch.setattr(sweeping, "MAX_STUDENTS", 9)
    with pytest.raises(InputError, match="10 students"):
        sweep(find_visits(crowd(10), 5), pytest.fail)
