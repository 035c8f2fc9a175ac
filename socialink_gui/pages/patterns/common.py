"""What the Patterns tabs share: their results and their words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from socialink.data.scope import Scope
from socialink.patterns.analysis import EVERYONE, Patterns, find_patterns
from socialink.patterns.parameters import PatternParameters
from socialink.study import Study
from socialink_gui.actions import Edit
from socialink_gui.blocks import Block, Button, Note, Row
from socialink_gui.i18n import tr

_VERBS = {
    ("place", "regular"): ("regularly visit", "also regularly visit"),
    ("place", "ever"): ("have visited", "have also visited"),
    ("activity", "regular"): ("regularly log", "also regularly log"),
    ("activity", "ever"): ("have logged", "have also logged"),
}


def patterns_of(study: Study) -> Patterns:
    return study.run(find_patterns, study.checkins(), study.get(PatternParameters))


def biclusters_of(study: Study) -> Patterns:
    """For tabs that show no rules, so that thresholds which give too many cannot get in their way."""
    few_rules = replace(study.get(PatternParameters), biclusters=True, min_support=0, max_items=2)
    return study.run(find_patterns, study.checkins(), few_rules, keep=3)


def item_words(patterns: Patterns) -> tuple[str, str]:
    """What the columns are called: as a heading, and in a sentence."""
    about_places = patterns.matrix.about == "place"
    return (tr("Place"), tr("places")) if about_places else (tr("Activity"), tr("activities"))


def _verbs(patterns: Patterns) -> tuple[str, str]:
    return _VERBS[patterns.matrix.about, patterns.parameters.visits]


def verb(patterns: Patterns) -> str:
    """What students do, as in "students who ... the Library"."""
    return tr(_verbs(patterns)[0])


def scope_name(bicluster: str | int) -> str:
    return tr("All students") if bicluster == EVERYONE else tr("Bicluster {number}", number=bicluster)


def listed(names: Sequence[str]) -> str:
    return (
        names[0] if len(names) == 1 else tr("{some} and {last}", some=", ".join(names[:-1]), last=names[-1])
    )


def sentence(patterns: Patterns, rule: Any) -> str:
    """`rule` is a row of `patterns.rules`, as a mapping."""
    return tr(
        "{students:,} of {cases:,} who {verb} {left} {also} {right}."
        if rule["bicluster"] == EVERYONE
        else "In bicluster {number}, {students:,} of {cases:,} who {verb} {left} {also} {right}.",
        number=rule["bicluster"],
        students=rule["students"],
        cases=rule["cases"],
        verb=verb(patterns),
        also=tr(_verbs(patterns)[1]),
        left=listed(rule["if"]),
        right=listed(rule["then"]),
    )


def rule_notes(study: Study, patterns: Patterns) -> list[Block]:
    """What the reader must know before trusting the list to be whole, or to be about one class."""
    notes: list[Block] = []
    if len(short := patterns.shortened()):
        text = "Too many rules to keep, so the longest or rarest were left out for: {names}."
        notes.append(Note(tr(text, names=", ".join(map(scope_name, short["bicluster"]))), "caution"))
    if study.get(Scope).school_class:
        notes.append(Note(tr("Rules come from the whole school, whichever class is shown."), "muted"))
    return notes


def no_rules(patterns: Patterns) -> list[Block]:
    """Why there is nothing to show, and the settings that would show more."""
    given, hidden = patterns.parameters, len(patterns.all_rules)
    text = tr("No rule meets the minimum support and confidence.")
    offers = []
    if hidden:
        text = tr(
            "No rule stands out: the {count:,} that were found are weak, implied or could be chance.",
            count=hidden,
        )
        everything = {"min_lift": 0, "hide_implied": False, "hide_chance": False}
        offers.append(Button(tr("Show them anyway"), Edit(PatternParameters, everything)))
    if given.visits == "regular":
        offers.append(Button(tr("Count single visits too"), Edit(PatternParameters, {"visits": "ever"})))
    return [Note(text, "lead"), *([Row(offers, only="screen")] if offers else [])]
