"""The one door through which the window's strings pass, so that they can be translated."""

import re

from PySide6.QtCore import QCoreApplication


def tr(text: str, **values: object) -> str:
    """Translate `text`, then fill its `{fields}` from `values`.

    `[one|many]` agrees with the nearest field before it: "{count} [pair is|pairs are] clear".
    """
    # The bundled font sets an ellipsis at mid-height, as Chinese does.
    translated = QCoreApplication.translate("socialink", text).replace("…", "...")
    if not values:
        return translated

    def agreed(forms: re.Match[str]) -> str:
        field = re.findall(r"\{(\w+)", translated[: forms.start()])[-1]
        return forms[1] if values[field] == 1 else forms[2]

    return re.sub(r"\[([^][|]*)\|([^][|]*)\]", agreed, translated).format(**values)


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts 7B before 10A."""
    return [(len(part), part) if part.isdigit() else (1000, part) for part in re.findall(r"\d+|\D+", name)]
