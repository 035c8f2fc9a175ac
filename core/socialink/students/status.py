"""Each student's status: connected, few ties seen, or cannot tell."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.data.dataset import Dataset
from socialink.progress import SILENT, Progress
from socialink.students.company import Company, totals
from socialink.students.parameters import StatusParameters
from socialink.students.regularity import Regularity, in_contacts, in_visits
from socialink.students.shifts import stopped_from

STATUSES = ("connected", "few_ties_seen", "cannot_tell")
_STATUS_OF_REASON = {"company_seen": "connected", "little_company": "few_ties_seen"}

# Below this share of the typical student's records, nothing is said either way.
_FEWEST_RECORDS = 0.25
# The most doubt allowed for one student, and for the log's typical student.
_MOST_DOUBT, _MOST_TYPICAL_DOUBT = 1 / 3, 0.1
# Past either share, the log is taken not to cover the students' friends or their time together.
_FEWEST_CONNECTED, _MOST_LISTED = 0.25, 0.28
# A log below this share of the length that is usually wanted lists nobody.
_SHORTEST = 0.5
_DEFAULTS = StatusParameters()


@dataclass(frozen=True, eq=False)
class Statuses:
    """`table` has `student`, `status`, `reason`, `class` if known, `company_share`, `stopped_from` (about
    when company all but stopped, if it did), `clear_ties`, their summed `strength`, `records` (visits, or
    minutes present) and the `days` with any.

    `weakness` says why the log cannot show that anyone is alone: "short", "few_connected", "faint" or "".
    """

    table: pd.DataFrame
    weakness: str
    fewest_records: float
    typical_share: float


def _weakness(found: Regularity, enough: np.ndarray) -> str:
    if found.length < _SHORTEST or not enough.any():
        return "short"
    few_connected = (
        found.connected[enough].mean() < _FEWEST_CONNECTED or found.little[enough].mean() > _MOST_LISTED
    )
    if not few_connected and np.median(found.doubt[enough]) <= _MOST_TYPICAL_DOUBT:
        return ""
    return "short" if found.length < 1 else "few_connected" if few_connected else "faint"


def _table(company: Company, data: Dataset, found: pd.DataFrame) -> pd.DataFrame:
    ends, count = company.pairs.ravel(), len(company.students)
    counts = {
        "clear_ties": np.bincount(ends, minlength=count),
        "strength": np.bincount(ends, company.ties.table()["strength"].to_numpy().repeat(2), count).astype(
            float
        ),
        "records": totals(company.seen).round().astype(int),
        "days": np.diff(company.seen.indptr),
    }
    everyone = data.people().union(company.students).rename("student")
    table = found[counts["days"] > 0].reindex(everyone).fillna({"reason": "not_in_log"})
    table = table.join(pd.DataFrame(counts, company.students).reindex(everyone, fill_value=0))
    table.insert(0, "status", table["reason"].map(_STATUS_OF_REASON).fillna("cannot_tell").astype("str"))
    if data.students is not None and "class" in data.students:
        table.insert(2, "class", data.students.lookup("class", everyone))
    return table.reset_index()


def find_statuses(
    company: Company, data: Dataset, parameters: StatusParameters = _DEFAULTS, progress: Progress = SILENT
) -> Statuses:
    """Test everyone in `data` for regular company. Those whom the log lacks are "cannot_tell".

    A student has "few_ties_seen" only if little company was seen and, judging by this log, regular company
    would have shown in as many records as they have. One whose company has stopped is "cannot_tell": they
    were connected, but may not be now.
    """
    progress.report("Testing each student")
    records = totals(company.seen)
    share = np.clip(totals(company.accompanied.value) / np.where(records > 0, records, np.nan), 0, 1)
    # The typical student is found by records, so that a crowd of visitors does not lower the bar.
    ranked = np.sort(records)
    typical = ranked[np.searchsorted(ranked.cumsum(), ranked.sum() / 4)] if len(ranked) else 0
    fewest = _FEWEST_RECORDS * typical
    enough = (records >= fewest) & (records > 0)
    typical_share = float(np.median(share[enough])) if enough.any() else 0.0
    if company.hints is None:
        found = in_contacts(company, share, enough)
    else:
        found = in_visits(company, company.hints, enough, parameters.regular_days)
    weakness = _weakness(found, enough)
    stopped = np.where(enough & found.connected, stopped_from(company), np.nan)
    # The first that applies is the reason.
    reasons = [
        ("few_records", ~enough),
        ("log_too_weak" if weakness else "company_stopped", np.isfinite(stopped)),
        ("company_seen", found.connected),
        ("log_too_weak", np.full(len(records), bool(weakness))),
        ("little_but_tied", np.broadcast_to(found.little_but_tied, len(records))),
        ("some_company", ~found.little),
        ("few_records", found.doubt > _MOST_DOUBT),
    ]
    columns = {
        "reason": np.select([where for _, where in reasons], [name for name, _ in reasons], "little_company"),
        "company_share": share,
        "stopped_from": pd.to_datetime(np.where(bool(weakness), np.nan, stopped), unit="D"),
    }
    return Statuses(
        _table(company, data, pd.DataFrame(columns, company.students)), weakness, fewest, typical_share
    )
