"""A floor plan's file as a picture of bounded size. This may run off the interface thread."""

import base64
import binascii
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from PySide6.QtCore import QBuffer, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from socialink.data.reading.limits import PICTURE_BYTES
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink_gui.i18n import tr

MOST_PIXELS = 60_000_000
# Drawing an SVG takes some fifty times its size in memory.
MOST_SVG_BYTES = 10 << 20
LONGEST_SIDE = 2000
_PDF_PICTURE = re.compile(rb"(?s)/(?:Width|Height)\s+(\d{1,9}).{0,400}?/(?:Width|Height)\s+(\d{1,9})")
_SVG_PICTURE = re.compile(rb";base64,([^\"')]+)")
# The first page or the drawing, scaled so that its longer side is LONGEST_SIDE points.
_PAGE = """#set page(width: auto, height: auto, margin: 0pt)
#context {
  let plan = image.with(read("plan", encoding: none), format: sys.inputs.format)
  let size = measure(plan())
  let side = int(sys.inputs.side) * 1pt
  if size.width >= size.height { plan(width: side) } else { plan(height: side) }
}"""


def check_plan_size(name: str, size: int) -> None:
    most = MOST_SVG_BYTES if name.lower().endswith(".svg") else PICTURE_BYTES
    if size > most:
        raise InputError(
            tr(
                "A floor plan of this kind may be at most {size} MB. Save it as a smaller PNG.",
                size=most >> 20,
            )
        )


def _check_pixels(size: QSize) -> None:
    if size.width() * size.height() > MOST_PIXELS:
        raise InputError(
            tr(
                "A floor plan may have at most {most} million pixels, and this has {width:,} × {height:,}. "
                "Save it smaller.",
                most=MOST_PIXELS // 1_000_000,
                width=size.width(),
                height=size.height(),
            )
        )


def _inner_sizes(content: bytes, kind: str) -> Iterator[QSize]:
    """The sizes of the pictures inside a drawing, such as a scan in a PDF, without unpacking them."""
    if kind == "pdf":
        for one, other in _PDF_PICTURE.findall(content):
            yield QSize(int(one), int(other))
        return
    for encoded in _SVG_PICTURE.findall(content):
        buffer = QBuffer()
        with suppress(binascii.Error):
            buffer.setData(base64.b64decode(re.sub(rb"&#\w+;", b"", encoded) + b"=="))
        yield QImageReader(buffer).size()


def _rendered(content: bytes, kind: str) -> bytes:
    import typst

    if content.startswith(b"\x1f\x8b"):
        raise InputError(tr("The floor plan is compressed. Save it as plain SVG."))
    for size in _inner_sizes(content, kind):
        _check_pixels(size)
    # Typst can read only inside its root, so a drawing cannot pull in other files.
    with tempfile.TemporaryDirectory(prefix="socialink-") as folder:
        Path(folder, "plan").write_bytes(content)
        Path(folder, "page.typ").write_text(_PAGE, encoding="utf-8")
        try:
            png = typst.compile(
                str(Path(folder, "page.typ")),
                root=folder,
                format="png",
                ppi=72,
                sys_inputs={"format": kind, "side": str(LONGEST_SIDE)},
            )
        except typst.TypstError as error:
            cause = str(error).splitlines()[0]
            raise InputError(tr("The floor plan cannot be read: {cause}.", cause=cause)) from error
    assert isinstance(png, bytes)
    return png


def plan_picture(name: str, content: bytes, progress: Progress = SILENT) -> QImage:
    """A PNG, JPEG, SVG or the first page of a PDF, on white and at most `LONGEST_SIDE` pixels a side."""
    progress.report("Opening the floor plan")
    check_plan_size(name, len(content))
    kind = PurePath(name).suffix.lower().lstrip(".")
    buffer = QBuffer()
    buffer.setData(_rendered(content, kind) if kind in ("svg", "pdf") else content)
    reader = QImageReader(buffer)
    reader.setAutoTransform(True)
    size, largest = reader.size(), QSize(LONGEST_SIDE, LONGEST_SIDE)
    _check_pixels(size)
    if max(size.width(), size.height()) > LONGEST_SIDE:
        reader.setScaledSize(size.scaled(largest, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1)))
    picture = reader.read()
    if picture.isNull():
        raise InputError(tr("The floor plan cannot be read. Save it as PNG, JPEG, SVG or PDF."))
    paper = QImage(picture.size(), QImage.Format.Format_RGB32)
    paper.fill("white")
    with QPainter(paper) as painter:
        painter.drawImage(paper.rect(), picture)
    return paper
