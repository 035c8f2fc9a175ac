from benchmarks.bench_seba import check_same
from benchmarks.seba_sql import score
from socialink.data.campus.files import write_campus
from socialink.data.campus.simulator import simulate_campus
from socialink_gui.cli import main


def test_the_sql_peer_writes_the_same_ties(tmp_path):
    write_campus(simulate_campus(300, 20).dataset, tmp_path)
    log, ours, theirs = (tmp_path / name for name in ("checkins.csv", "ours.csv", "theirs.csv"))
    assert main(["ties", str(log), "--method", "seba", "--out", str(ours)]) == 0
    score(str(log), str(theirs))
    check_same(ours, theirs)
    assert 10_000 < len(ours.read_bytes().splitlines()) < 13_000
