"""Files that ship with the app: icon, font, report template, sample floor plan and guide."""

from importlib.resources import files
from pathlib import Path

FONT_FAMILY = "WenQuanYi Micro Hei"


def resource(name: str) -> Path:
    return Path(str(files(__name__) / name))
