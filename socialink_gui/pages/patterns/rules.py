"""The table of rules, each as a sentence."""

import numpy as np
import pandas as pd

from socialink.patterns.analysis import Patterns, as_text
from socialink.progress import Progress
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.patterns.common import no_rules, patterns_of, rule_notes, sentence

_MOST_ROWS = 20_000


def leading_rules(patterns: Patterns, most: int) -> pd.DataFrame:
    """At most `most` rules: the first of each bicluster and of all students, in turn."""
    rank = patterns.rules.groupby("bicluster").cumcount()
    return patterns.rules.iloc[np.sort(np.argsort(rank.to_numpy(), kind="stable")[:most])]


def _frame(patterns: Patterns, progress: Progress) -> pd.DataFrame:
    rules = leading_rules(patterns, _MOST_ROWS)
    sentences = [sentence(patterns, rule) for rule in rules.to_dict("records")]
    progress.check()
    return as_text(rules).assign(rule=sentences).reset_index(drop=True)


def rules_tab(study: Study) -> list[Block]:
    patterns = patterns_of(study)
    if patterns.rules.empty:
        return no_rules(patterns)
    frame = study.run(_frame, patterns)
    first = frame.iloc[0]
    if first["clear"]:
        lead = tr(
            "Top rule: {rule} That is {lift:.1f} times the usual share.",
            rule=first["rule"],
            lift=first["lift"],
        )
    else:
        lead = tr("Some of these rules could be chance: the last column says which.")
    caption = tr(
        "Rules shown: {shown:,}. Hidden as weak, implied or possibly chance: {hidden:,}. "
        "A rule says what goes together, not why.",
        shown=len(frame),
        hidden=len(patterns.all_rules) - len(patterns.rules),
    )
    notes = rule_notes(study, patterns)
    if len(frame) < len(patterns.rules):
        text = "This table holds the leading {shown:,} of {count:,} rules. Copy as command writes them all."
        notes.append(Note(tr(text, shown=len(frame), count=len(patterns.rules)), "caution"))
    headers = {
        "rule": tr("Rule"),
        "confidence": tr("Confidence"),
        "lift": tr("Lift"),
        "support": tr("Support"),
    }
    if not patterns.parameters.hide_chance:
        headers["clear"] = tr("Test")
    table = Table(
        tr("Rules"),
        frame,
        caption,
        headers,
        help={
            "confidence": tr("Of the students that the rule is about, the share for whom it is true."),
            "lift": tr(
                "The confidence, as a multiple of the share among all students (or in the bicluster)."
            ),
            "support": tr("The share of all students (or of the bicluster) for whom both sides are true."),
            "clear": tr("Whether luck could give such a rule, allowing for how many were tried."),
        },
        formats={
            "confidence": "{:.0%}",
            "lift": "{:.2f}",
            "support": "{:.1%}",
            "clear": {True: tr("Above chance"), False: tr("Could be chance")},
        },
        height=420,
        report_rows=15,
    )
    return [Note(lead, "lead"), *notes, table]
