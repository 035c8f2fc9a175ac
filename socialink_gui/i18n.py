"""The one door through which the window's strings pass, so that they can be translated."""

from PySide6.QtCore import QCoreApplication


def tr(text: str, **values: object) -> str:
    """Translate `text`, then fill its `{fields}` from `values`."""
    # The bundled font sets an ellipsis at mid-height, as Chinese does.
    translated = QCoreApplication.translate("socialink", text).replace("…", "...")
    return translated.format(**values) if values else translated
