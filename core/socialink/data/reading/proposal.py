"""Deciding a sheet's layout from the user's options and what the sheet suggests."""

from dataclasses import replace

from socialink.data.reading.headed import kind_from_header, roles_from_header
from socialink.data.reading.headerless import without_header
from socialink.data.reading.layout import Layout, Origin, Roles, find_column, listed_header
from socialink.data.reading.options import CONSTANT, FILE_NAME, FOLDER_NAME, ImportOptions
from socialink.data.reading.sheet import Sheet
from socialink.data.reading.vocabulary import KINDS, header_roles, repeatable
from socialink.errors import InputError

_OTHER_NAMES = {
    "start": "time",
    "access_point": "place",
    "lat": "latitude",
    "lon": "longitude",
    "tag": "student",
}


def _is_matrix(sheet: Sheet) -> bool:
    """A square table of results, with the same ids along the top and down the side."""
    return bool(sheet.header_row) and list(sheet.header[1:4]) == sheet.values(0)[:3] != []


def _lists_students(sheet: Sheet) -> bool:
    """Whether groups come as a student and their group on each row, not as a row for each group."""
    if sheet.header_row:
        return {"student", "class"} <= {role for name in sheet.header for role in header_roles(name)}
    return len(sheet.header) == 2 and len(set(sheet.values(1))) <= len(sheet.sample) / 2


def _origin(sheet: Sheet, name: str) -> Origin:
    fixed = name in (FILE_NAME, FOLDER_NAME) or (name.startswith(CONSTANT) and name not in sheet.header)
    return name if fixed else find_column(sheet, name)


def _given_roles(sheet: Sheet, options: ImportOptions) -> Roles:
    roles = {}
    for role, names in options.columns.items():
        listed = names if isinstance(names, list | tuple) else [names]
        roles[_OTHER_NAMES.get(role, role)] = [_origin(sheet, str(name)) for name in listed if name != ""]
    return roles


def _kind_with(stated: Roles, suggested: str) -> str:
    """The suggested kind if it has the stated roles, else the kind that they fit best."""
    fitting = [kind for kind in KINDS if set(stated) <= set(KINDS[kind].roles)]
    if not fitting:
        known = dict.fromkeys(role for kind in KINDS.values() for role in kind.roles)
        raise InputError(
            f"No kind of table has the roles {', '.join(stated)}. The roles are {', '.join(known)}."
        )
    if suggested in fitting or not stated:
        return suggested
    return min(fitting, key=lambda kind: len(Layout(kind, stated).missing()))


def propose(sheet: Sheet, options: ImportOptions) -> Layout:
    """The layout that `options` states, completed from the sheet. It may still lack a kind or a role."""
    if options.kind not in ("", *KINDS):
        raise InputError(f"The kind of table must be one of {', '.join(KINDS)}, not {options.kind!r}.")
    given = _given_roles(sheet, options)
    stated = {role: origins for role, origins in given.items() if origins}
    guess = Layout() if sheet.header_row else without_header(sheet, options.kind)
    kind = options.kind or _kind_with(
        stated, kind_from_header(sheet, stated) if sheet.header_row else guess.kind
    )
    if kind == "groups" and not stated and _lists_students(sheet):
        return propose(sheet, replace(options, kind="students"))
    if not kind or (_is_matrix(sheet) and not stated and not options.kind):
        return Layout()
    for role, origins in stated.items():
        if role not in KINDS[kind].roles:
            raise InputError(
                f"{KINDS[kind].title}: there is no role {role}, only {', '.join(KINDS[kind].roles)}."
            )
        if len(origins) > 1 and not repeatable(kind, role):
            raise InputError(f"Only one column can have the role {role}.")
    if sheet.header_row:
        roles = roles_from_header(sheet, kind, given)
    else:
        # Once the user has named the columns that are needed, no other column is guessed.
        taken, complete = Layout(kind, stated).columns(), not Layout(kind, stated).missing()
        guessed = {
            role: origins
            for role, origins in guess.roles.items()
            if role in KINDS[kind].roles
            and (isinstance(origins[0], str) or not (complete or taken & set(origins)))
        }
        roles = {**guessed, **given}
    return Layout(
        kind,
        {role: origins for role, origins in roles.items() if origins},
        guess.time_format if guess.kind == kind else "",
    )


def check_layout(sheet: Sheet, layout: Layout) -> None:
    found = f"Its columns are {listed_header(sheet)}."
    if not layout.kind:
        raise InputError(
            f"{sheet.name}: cannot tell what kind of table this is. {found} "
            "Name them, as in --columns student=1,time=2,place=3."
        )
    if missing := layout.missing():
        example = ",".join(f"{role}=COLUMN" for role in missing)
        constant = ", or give all rows one place with --columns place==Library" * ("place" in missing)
        raise InputError(
            f"{sheet.name}: found no column for {' or '.join(missing)}. {found} "
            f"Name it with --columns {example}{constant}."
        )
