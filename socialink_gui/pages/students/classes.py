"""Each class's cohesion, mixing and bridges."""

import pandas as pd

from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.actions import Edit, Go
from socialink_gui.blocks import Block, Button, Note, Numbers, Row, Table
from socialink_gui.i18n import natural_order, tr
from socialink_gui.pages.network_view import method_caution
from socialink_gui.pages.students import words
from socialink_gui.plots.bars import Bars

# Column: (header, meaning).
_MEASURES = {
    "cohesion": ("Cohesion", "the share of pairs of classmates who have a tie"),
    "linked": ("Linked", "the share of the class in its largest chain of ties"),
    "inward": ("Inward", "the share of their ties that stay in the class, counted for each student"),
    "mixing_gender": ("Gender mix", "ties across gender; 100% is as many as at random"),
    "mixing_dormitory": ("Dormitory mix", "ties across dormitories; 100% is as many as at random"),
}
_MOST_BRIDGES = 8


def _measures(table: pd.DataFrame) -> dict[str, tuple[str, str]]:
    return {name: (tr(header), tr(text)) for name, (header, text) in _MEASURES.items() if name in table}


def _key(table: pd.DataFrame) -> str:
    return " ".join(f"{header}: {text}." for header, text in _measures(table).values())


def _cautions(study: Study) -> list[Block]:
    if cautions := method_caution(study):
        return list(cautions)
    if study.statuses().weakness:
        text = "This log is short or shows little company, so it misses many ties and understates cohesion."
        return [Note(tr(text), "caution")]
    text = "Only ties that show in the log count. Compare classes with each other, not with an ideal."
    return [Note(tr(text), "muted")]


def _all_classes(study: Study, table: pd.DataFrame) -> list[Block]:
    table = table.iloc[sorted(range(len(table)), key=lambda row: natural_order(table["class"].iloc[row]))]
    known = table.dropna(subset="cohesion")
    lead = tr("Too few ties were seen to measure the classes.")
    if known["cohesion"].any():
        lead = tr(
            "In a typical class, {share:.1%} of pairs of classmates have a tie.",
            share=known["cohesion"].median(),
        )
        if "mixing_gender" in known and known["mixing_gender"].notna().mean() >= 0.5:
            text = " Ties cross gender {share:.0%} as often as random pairs do."
            lead += tr(text, share=known["mixing_gender"].median())
    measures = _measures(table)
    headers = {"class": tr("Class"), "students": tr("Students"), "few_ties_seen": tr("Few ties")}
    headers |= {name: header for name, (header, _) in measures.items()} | {"bridges": tr("Bridges")}
    listing = Table(
        tr("All classes"),
        table,
        _key(table) + " " + tr("Bridges: the students with ties into most other groups."),
        headers=headers,
        formats=dict.fromkeys(measures, "{:.0%}") | {"cohesion": "{:.1%}"},
        on_select=lambda row: Edit(Scope, {"school_class": table["class"].iloc[row]}),
    )
    hint = Note(tr("Choose a row to look at that class."), "muted", only="screen")
    return [Note(lead, "lead"), *_cautions(study), listing, hint]


def _one_class(study: Study, name: str) -> list[Block]:
    classes = study.classes()
    table, measures = classes.table, _measures(classes.table)
    row = table[table["class"] == name].iloc[0]
    bridges = classes.bridges[classes.bridges["class"] == name]
    lead = tr("Too few ties were seen to measure class {name}.", name=name)
    if row["ties_inside"] or row["ties_outside"]:
        text = "Class {name} has {count:,} [tie|ties] between classmates and {outside:,} with others."
        lead = tr(text, name=name, count=row["ties_inside"], outside=row["ties_outside"])
    if row["bridges"]:
        lead += tr(" Groups are bridged most by {names}.", names=row["bridges"])
    known = [column for column in measures if pd.notna(row[column])]
    series = {
        tr("Class {name}", name=name): row[known].astype(float),
        tr("Typical class"): table[known].median(),
    }
    comparison = Bars(
        title=tr("Cohesion and mixing"),
        caption=_key(table[known]),
        names=[measures[column][0] for column in known],
        series=series,
        colours=dict(zip(series, (0, -1), strict=True)),
        percent=True,
        x_label=tr("Share"),
        y_label=tr("Measure"),
        height=220,
    )
    headers = {
        "student": tr("Student"),
        "group": tr("Group"),
        "other_groups": tr("Other groups"),
        "ties_to_them": tr("Ties"),
    }
    bridging = Table(
        tr("Students who bridge groups"),
        bridges,
        tr("How many groups besides their own they have ties into, and by how many ties."),
        headers=headers,
        formats={"group": "{}"},
        on_select=lambda at: words.open_card(bridges["student"].iloc[at]),
        report_rows=_MOST_BRIDGES,
    )
    figures = {
        tr("Students"): f"{row['students']:,}",
        tr("Groups"): f"{row['groups']:,}",
        **{
            measures[column][0]: format(row[column], ".1%" if column == "cohesion" else ".0%")
            for column in known
        },
    }
    panels: list[Block] = [*([comparison] if known else []), *([bridging] if len(bridges) else [])]
    buttons = [
        Button(tr("Show its groups"), Go("groups")),
        Button(tr("Compare all classes"), Edit(Scope, {"school_class": ""})),
    ]
    return [Note(lead, "lead"), *_cautions(study), Numbers(figures), Row(panels), Row(buttons, only="screen")]


def classes(study: Study) -> list[Block]:
    table, name = study.classes().table, study.get(Scope).school_class
    study.shown(study.network().students)  # Refuses a class that is not on the list.
    return _one_class(study, name) if name else _all_classes(study, table)
