"""Retake the pictures of the README and the staff guide: `python -m docs.pictures`."""

import os
import tempfile

from socialink.data.scope import Scope
from socialink_gui.actions import Edit
from socialink_gui.pages import load_page
from socialink_resources import resource
from tests.driving import closed, opened_window, settle, show

# File name: page, tab title and class.
PICTURES = {
    "school": ("groups", "Groups", ""),
    "students": ("students", "Who seems alone?", "7B"),
    "groups": ("groups", "Groups", "7B"),
    "why": ("ties", "Why this tie?", "7B"),
    "change": ("students", "Change", ""),
    "report": ("report", "Report", "7B"),
}


def main() -> None:
    window = opened_window()
    window.choose_theme("light")
    window.open_sample("campus")
    settle(window)
    for name, (page, title, school_class) in PICTURES.items():
        window.session.apply(Edit(Scope, {"school_class": school_class}))
        show(window, page=page, tab=[tab.title for tab in load_page(page).tabs].index(title))
        window.grab().save(str(resource("guide") / f"{name}.png"))
    closed(window)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"SOCIALINK_HOME": folder, "QT_QPA_PLATFORM": "offscreen"}
        main()
