"""The effort groups: who they are, how large, and how they differ."""

from socialink.behaviour.effort import EffortGroups, find_effort_groups
from socialink.behaviour.indicators import Indicators
from socialink.behaviour.parameters import EffortParameters
from socialink.data.scope import Scope
from socialink.study import Study
from socialink_gui.blocks import Block, Note, Table
from socialink_gui.cells import number_text
from socialink_gui.i18n import tr
from socialink_gui.pages.behaviour.common import student_table
from socialink_gui.plots.heatmap import Heatmap


def _profiles(indicators: Indicators, groups: EffortGroups) -> Heatmap:
    profiles = groups.profiles.T
    labels = [tr(indicators.label(name)) for name in profiles.index]

    def describe(row: int, column: int) -> str:
        name, group = profiles.index[row], profiles.columns[column]
        return tr(
            "Group {group}: {description}\n{label}: typically {own} (everyone: {everyone})\n{meaning}",
            group=group,
            description=groups.descriptions[group],
            label=labels[row],
            own=number_text(groups.medians.loc[group, name]) or "–",
            everyone=number_text(indicators.table[name].median()),
            meaning=tr(indicators.about[name].explanation),
        )

    return Heatmap(
        title=tr("How each group differs from the middle of the school"),
        caption=tr("Above 0 is more or later than most students; under 0 is less or earlier."),
        values=profiles.to_numpy().round(1) + 0.0,
        rows=labels,
        columns=[str(group) for group in profiles.columns],
        x_label=tr("Group"),
        y_label=tr("Indicator"),
        value_label=tr("Standard deviations"),
        diverging=True,
        annotate=True,
        describe=describe,
        height=70 + 18 * len(labels),
    )


def build(study: Study) -> list[Block]:
    indicators = study.indicators(with_ties=False)
    groups = study.run(find_effort_groups, indicators, study.get(EffortParameters))
    summary = groups.summary(study.shown(groups.group.index))
    largest = summary.loc[summary["students"].idxmax()]
    student = study.get(Scope).student
    if group := groups.group.get(student):
        lead = tr(
            "{student} is in effort group {group}. Typical of that group: {words}.",
            student=student,
            group=group,
            words=groups.descriptions[group][0].lower() + groups.descriptions[group][1:],
        )
    elif student:
        lead = tr("There is too little data to put {student} in an effort group.", student=student)
    elif largest["students"]:
        lead = tr(
            "The largest effort group is number {group}, with {share:.0%} of students. {description}.",
            **largest,
        )
    else:
        lead = tr("There is too little data to put anyone in this class in an effort group.")
    shares = Table(
        tr("Effort groups"),
        summary,
        headers={
            "group": tr("Group"),
            "students": tr("Students"),
            "share": tr("Share"),
            "description": tr("What stands out"),
        },
        formats={"share": "{:.0%}"},
        height=40 + 24 * min(len(summary), 8),
    )
    members = student_table(
        study,
        tr("Each student's group"),
        groups.members(),
        {"effort_group": tr("Group"), "effort_description": tr("What stands out in the group")},
        only="screen",
    )
    return [
        Note(lead, "lead"),
        Note(tr(groups.caution()), "muted"),
        shares,
        _profiles(indicators, groups),
        members,
    ]
