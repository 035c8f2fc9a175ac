"""Whether mining within biclusters gave better rules than mining everyone."""

from socialink.patterns.analysis import EVERYONE, MEASURES, Patterns
from socialink.patterns.parameters import PatternParameters
from socialink.study import Study
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Button, Note, Row, Table
from socialink_gui.i18n import tr
from socialink_gui.pages.patterns.common import patterns_of, rule_notes, scope_name
from socialink_gui.plots.bars import Bars


def _verdict(patterns: Patterns) -> str:
    """Only a clear rule that mining everyone did not give counts as a gain: small sets inflate confidence."""
    gained = len(patterns.gained())
    if gained:
        return tr(
            "Biclustering helped. Clear rules that only show within a bicluster: {count:,}.", count=gained
        )
    return tr("Biclustering gave no better rules: it found no clear rule that mining all students missed.")


def _comparison(patterns: Patterns) -> list[Block]:
    rules = patterns.all_rules[~patterns.all_rules["implied"]]
    means = rules[MEASURES].groupby(rules["bicluster"] != EVERYONE).mean().reindex([False, True])
    labels = dict(zip(MEASURES, (tr("Mean support"), tr("Mean confidence"), tr("Mean lift")), strict=True))
    captions = {
        "support": tr("Tends to rise in any smaller set."),
        "confidence": tr("Small sets raise it by luck alone."),
        "lift": tr("1 means no link at all."),
    }
    return [
        Bars(
            title=label,
            caption=captions[measure],
            names=[tr("All students"), tr("Biclusters")],
            series={label: means[measure].to_numpy()},
            percent=measure != "lift",
            x_label=label,
            y_label=tr("Rules of"),
            height=150,
        )
        for measure, label in labels.items()
    ]


def _table(patterns: Patterns) -> Table:
    frame = patterns.quality().assign(min_support=patterns.searches["min_support"])
    return Table(
        tr("Rules found, before hiding weak and chance ones"),
        frame,
        tr("The last three columns are means. Implied rules are not counted, here or in the charts."),
        headers={
            "bicluster": tr("Rules of"),
            "students": tr("Students"),
            "min_support": tr("Minimum support"),
            "rules": tr("Rules"),
            "clear": tr("Above chance"),
            "support": tr("Support"),
            "confidence": tr("Confidence"),
            "lift": tr("Lift"),
        },
        formats={
            "bicluster": {name: scope_name(name) for name in frame["bicluster"]},
            "min_support": "{:.1%}",
            "support": "{:.0%}",
            "confidence": "{:.0%}",
            "lift": "{:.2f}",
        },
        height=200,
    )


def quality_tab(study: Study) -> list[Block]:
    patterns = patterns_of(study)
    if not patterns.parameters.biclusters:
        turn_on = Button(tr("Find biclusters"), Edit(PatternParameters, {"biclusters": True}))
        return [Note(tr("Biclustering is off, so there is nothing to compare."), "lead"), turn_on]
    if not patterns.biclusters:
        return [Note(tr("No bicluster was found, so there is nothing to compare."), "lead"), _table(patterns)]
    return [
        Note(_verdict(patterns), "lead"),
        *rule_notes(study, patterns),
        Row(_comparison(patterns)),
        _table(patterns),
    ]
