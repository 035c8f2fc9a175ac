"""Patterns: frequent sets, rules, biclusters and suggestions.

Each miner starts from its own form of the data in memory and ends with its own form of the result: arrays
for Socialink, a list of tuples for pyfim's `eclat`, a DataFrame for the faster of mlxtend's `apriori` and
`fpgrowth`, which is given only the frequent columns. The second table takes that difference away from
both sides: pyfim only counts its sets, or Socialink also makes a Python tuple of each.

Planted biclusters are simulated: 4 blocks of 40 students × 8 places in a 400 × 60 matrix whose cells flip
at the given rate, over 10 seeds that were not used in development. Recovery is the mean Jaccard overlap of
cells. Suggestions learn from the first 80% of the real Gowalla New York check-ins; a hit is a place among
the ten suggested that the user first visits in the last 20%. Their weights were chosen within the 80%,
after a first choice had been scored once on the last 20%.
"""

import tempfile
from pathlib import Path

import fim
import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori, fpgrowth
from mlxtend.frequent_patterns import association_rules as mlxtend_rules

from benchmarks.harness import SHARED_DATA, SOCIALINK, best_time, run_process
from benchmarks.inputs import campus_files
from benchmarks.itemsets import as_frame, as_matrix, read_baskets
from benchmarks.planted_biclusters import planted, recovery
from socialink.data.reading.files import read
from socialink.patterns.analysis import find_patterns
from socialink.patterns.frequent import frequent_sets, least_count
from socialink.patterns.parameters import PatternParameters
from socialink.patterns.recommend import METHODS, held_out_hits
from socialink.patterns.rules import association_rules

GOWALLA = SHARED_DATA / "gowalla-nyc" / "checkins.csv.gz"
FIMI = [("chess.dat", 0.7), ("mushroom.dat", 0.2), ("retail.dat.gz", 0.01), ("retail.dat.gz", 0.001)]
# apriori holds rows × candidate pairs in memory.
_MOST_APRIORI_COLUMNS = 100


def _mining(name: str, support: float) -> tuple[dict, dict]:
    baskets = read_baskets(SHARED_DATA / "fimi" / name)
    matrix = as_matrix(baskets)
    columns = np.flatnonzero(matrix.sum(axis=0) >= least_count(support, len(baskets)))
    frame, names = as_frame(matrix[:, columns]), np.arange(matrix.shape[1])
    results: list[pd.DataFrame] = []
    mlxtend = min(
        best_time(lambda miner=miner: results.append(miner(frame, min_support=support)), 1)
        for miner in ([fpgrowth, apriori] if len(columns) <= _MOST_APRIORI_COLUMNS else [fpgrowth])
    )
    theirs = {
        tuple(columns[sorted(items)]): round(share * len(baskets))
        for share, items in results[0].itertuples(index=False)
    }
    ours = best_time(lambda: frequent_sets(matrix, support), 15)
    every_set = np.arange(1, len(theirs) + 1)
    named = best_time(lambda: frequent_sets(matrix, support).members(every_set, names), 5)
    pyfim = best_time(lambda: fim.eclat(baskets, supp=100 * support), 5)
    counting = best_time(lambda: fim.eclat(baskets, supp=100 * support, report="#"), 5)
    label = {"Data": f"{name.partition('.')[0]} at {support:.1%}"}
    return label | {
        "Sets": len(theirs),
        "Same as mlxtend": frequent_sets(matrix, support).counts(names) == theirs,
        "Socialink (ms)": 1000 * ours,
        "pyfim (ms)": 1000 * pyfim,
        "mlxtend (ms)": 1000 * mlxtend,
        "× pyfim": pyfim / ours,
        "× mlxtend": mlxtend / ours,
    }, label | {
        "× pyfim, neither making tuples": counting / ours,
        "× pyfim, both making tuples": pyfim / named,
    }


def _rules() -> pd.DataFrame:
    baskets = read_baskets(SHARED_DATA / "fimi" / "chess.dat")
    matrix, measures = as_matrix(baskets), ["support", "confidence", "lift"]

    def mine() -> pd.DataFrame:
        return association_rules(frequent_sets(matrix, 0.8), 0.9).table(range(matrix.shape[1]))

    def peer() -> pd.DataFrame:
        sets = apriori(as_frame(matrix), min_support=0.8)
        return mlxtend_rules(sets, len(baskets), min_threshold=0.9, return_metrics=measures)

    ours, theirs = best_time(mine), best_time(peer, 1)
    row = {"Rules": len(mine()), "Socialink (s)": ours, "mlxtend (s)": theirs, "× mlxtend": theirs / ours}
    return pd.DataFrame([row])


def _planted(noise: float, blocks: int) -> dict:
    runs = [planted(noise, seed, blocks) for seed in range(100, 110)]
    found = [find_patterns(log, PatternParameters(visits="ever")) for log, _ in runs]
    overlaps = [
        recovery(truth, each.biclusters) for (_, truth), each in zip(runs, found, strict=True) if truth
    ]
    return {
        "Cells flipped": f"{noise:.0%}",
        "Planted": blocks,
        "Found": np.mean([len(each.biclusters) for each in found]),
        "Recovery": np.mean(overlaps) if overlaps else np.nan,
        "Runs that show a rule within a bicluster (none is real)": sum(
            int((each.rules["bicluster"] != "all").any()) for each in found
        ),
    }


def _commands() -> pd.DataFrame:
    runs = {
        "Gowalla New York, defaults": [GOWALLA],
        "Gowalla New York, support 0.01, confidence 0.3": [
            GOWALLA,
            "--min-support=0.01",
            "--min-confidence=0.3",
        ],
        "Simulated campus of 9,353 students, defaults": [campus_files().checkins],
    }
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "rules.csv"
        for name, words in runs.items():
            usages = [run_process(*SOCIALINK, "rules", *words, "--out", out) for _ in range(2)]
            usage = min(usages, key=lambda each: each.seconds)
            rows.append((name, len(pd.read_csv(out, dtype=str)), usage.seconds, usage.gigabytes))
    return pd.DataFrame(rows, columns=["Log", "Rules", "Seconds", "GB"])


def _suggestions() -> pd.DataFrame:
    hits, rows = held_out_hits(read(GOWALLA, timezone="America/New_York").checkins), []
    for users, part in (("All", hits), ("In a bicluster", hits[hits["bicluster_number"] > 0])):
        for method in METHODS:
            gain = (part[method] > 0).astype(int) - (part["popular"] > 0)
            over = "" if method == "popular" else f"{gain.mean():+.3f} ± {1.96 * gain.sem():.3f}"
            rows.append((users, len(part), method, (part[method] > 0).mean(), over, part[method].mean() / 10))
    columns = ["Users", "Tested", "Method", "Hit rate", "Over popular (95% interval)", "Precision"]
    return pd.DataFrame(rows, columns=columns)


def run() -> dict[str, pd.DataFrame]:
    mining, alike = zip(*(_mining(*each) for each in FIMI), strict=True)
    recovered = [_planted(noise, 4) for noise in (0, 0.05, 0.1, 0.15, 0.2)] + [_planted(0.2, 0)]
    return {
        "Frequent sets": pd.DataFrame(mining),
        "Frequent sets, with results in the same form": pd.DataFrame(alike),
        "A table of rules: chess at 80% support and 90% confidence": _rules(),
        "`socialink rules`, from file to file": _commands(),
        "Planted biclusters (simulated)": pd.DataFrame(recovered),
        "Ten suggestions per user, on held-out Gowalla check-ins": _suggestions(),
    }
