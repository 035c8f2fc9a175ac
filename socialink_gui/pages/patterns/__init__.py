"""Patterns: which students use the same places, and which places go together."""

from socialink.patterns.parameters import PatternParameters
from socialink_gui.pages import Page, Tab
from socialink_gui.pages.patterns.biclusters import biclusters_tab
from socialink_gui.pages.patterns.quality import quality_tab
from socialink_gui.pages.patterns.rule_charts import charts_tab
from socialink_gui.pages.patterns.rules import rules_tab
from socialink_gui.pages.patterns.suggestions import suggestions_tab

_COMMAND = "rules --like-window"
_SEARCH = ("about", "regular_share", "max_biclusters", "min_students", "agreement", "seed")
_FILTERS = ("min_lift", "hide_implied", "hide_chance")
_MINING = tuple(name for name in PatternParameters.declarations() if name not in _FILTERS)

PAGE = Page(
    [
        Tab(
            "Shared places",
            biclusters_tab,
            [(PatternParameters, _SEARCH)],
            f"{_COMMAND} --members members.csv --motifs motifs.csv",
            reports=("school",),
        ),
        Tab("Rules", rules_tab, [PatternParameters], _COMMAND, reports=("school",)),
        Tab("Rule charts", charts_tab, [PatternParameters], _COMMAND, ("school",), reported_by_default=False),
        Tab(
            "Rule quality",
            quality_tab,
            [(PatternParameters, _MINING)],
            f"{_COMMAND} --details",
            ("school",),
            reported_by_default=False,
        ),
        Tab(
            "Suggestions",
            suggestions_tab,
            [(PatternParameters, ("visits", *_SEARCH))],
            f"{_COMMAND} --suggestions suggestions.csv",
            ("student",),
            reported_by_default=False,
        ),
    ]
)
