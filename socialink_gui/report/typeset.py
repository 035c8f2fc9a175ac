"""A report as PDF or as page pictures. Users' text reaches the template as JSON, never as markup."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from typing import Any

import typst

from socialink.progress import Progress
from socialink_gui.blocks import Block, Note, Numbers, Table
from socialink_gui.cells import cell_text, is_numeric, shown_headers
from socialink_gui.i18n import tr
from socialink_gui.launch import application
from socialink_gui.plots.chart import Chart
from socialink_gui.plots.picture import picture
from socialink_gui.report.content import Report
from socialink_gui.report.frame import first_page, last_page
from socialink_gui.report.parameters import ReportParameters
from socialink_resources import FONT_FAMILY, resource

FIGURE_WIDTH = 720
_TALLEST_FIGURE = 820
_LONGEST_CELL = 700
# Runs a function on the thread that may draw.
Drawer = Callable[[Callable[[], bytes]], bytes]


@cache
def _fonts() -> typst.Fonts:
    """The bundled font, and the system's for scripts that it lacks."""
    return typst.Fonts(font_paths=[str(resource("fonts"))])


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "..."


def _width(header: str, cells: list[str]) -> int:
    """A column's share of the page, in letters. Headers and long cells wrap."""
    return min(max(map(len, [*header.split(), *cells]), default=0), 60) + 4


def _table(table: Table) -> dict[str, Any]:
    headers, rows = shown_headers(table), table.frame.head(table.report_rows)
    columns = [
        [_shortened(cell_text(value, table.formats.get(name))) for value in rows[name]] for name in headers
    ]
    caption = table.caption
    if len(rows) < len(table.frame):
        caption += " " + tr("The first {shown} of {count:,} rows.", shown=len(rows), count=len(table.frame))
    return {
        "kind": "table",
        "title": table.title,
        "caption": caption.strip() if len(rows) else tr("None."),
        "headers": list(headers.values()),
        "numeric": [is_numeric(rows[name]) for name in headers],
        "widths": [_width(header, column) for header, column in zip(headers.values(), columns, strict=True)],
        "rows": list(zip(*columns, strict=True)),
        "help": [(header, table.help[name]) for name, header in headers.items() if table.help.get(name)],
    }


@dataclass(frozen=True)
class Document:
    """A report with its figures drawn, ready to be set."""

    content: str

    def _compile(self, **options: Any) -> Any:
        template = resource("report.typ").read_bytes()
        return typst.compile(template, font_paths=_fonts(), sys_inputs={"report": self.content}, **options)

    def pdf(self) -> bytes:
        return self._compile(format="pdf")

    def pages(self, dots_per_inch: float) -> list[bytes]:
        """Each page as a PNG."""
        pictures = self._compile(format="png", ppi=dots_per_inch)
        return pictures if isinstance(pictures, list) else [pictures]


def prepare(report: Report, progress: Progress, draw: Drawer | None = None) -> Document:
    if draw is None:
        application(on_screen=False)
    drawn = count()
    charts = sum(isinstance(block, Chart) for section in report.sections for block in section.blocks)

    def item(block: Block) -> dict[str, Any]:
        if isinstance(block, Note):
            return {"kind": "note", "look": block.look, "text": block.text}
        if isinstance(block, Numbers):
            return {"kind": "numbers", "values": list(block.values.items())}
        if isinstance(block, Table):
            return _table(block)
        assert isinstance(block, Chart)
        progress.report("Drawing figures", next(drawn) / charts)
        height = min(max(block.height, 230), _TALLEST_FIGURE)
        job = partial(picture, block, "pdf", FIGURE_WIDTH, height, titled=False)
        # As numbers in the JSON, so that no figure is ever written to a temporary file.
        pdf = list(draw(job) if draw else job())
        return {"kind": "figure", "title": block.title, "caption": block.caption, "pdf": pdf}

    content = {
        "font": FONT_FAMILY,
        "paper": report.study.get(ReportParameters).paper,
        "words": {"figure": tr("Figure"), "table": tr("Table"), "page": tr("Page"), "of": tr("of")},
        "first": first_page(report),
        "sections": [
            {"title": each.title, "items": list(map(item, each.blocks))} for each in report.sections
        ],
        "last": last_page(report),
    }
    progress.report("Setting the pages")
    return Document(json.dumps(content, separators=(",", ":")))
