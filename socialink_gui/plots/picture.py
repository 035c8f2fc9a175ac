"""A chart as a PNG, SVG or PDF file's bytes."""

import html
from typing import Any

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from socialink_gui.plots.chart import Chart
from socialink_gui.plots.surface import Surface
from socialink_gui.theme import LIGHT, app_font

PICTURE_FORMATS = ("png", "svg", "pdf")
PNG_SCALE = 2


def _device(kind: str, size: QSize, buffer: QBuffer) -> Any:
    if kind == "png":
        return QImage(size * PNG_SCALE, QImage.Format.Format_RGB32)
    if kind == "svg":
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setSize(size)
        drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
        drawing.setResolution(96)
        return drawing
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    page = QPageSize(QSizeF(size) * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    writer.setPageSize(page)
    writer.setPageMargins(QMarginsF())
    return writer


def _laid_out(chart: Chart, size: QSize, titled: bool) -> Surface:
    surface = Surface()
    surface.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    surface.resize(size)
    surface.show()
    surface.draw(chart, LIGHT)
    if titled:
        title = surface.ci.addLabel(html.escape(chart.title), row=0, col=0, color=LIGHT.text, size="11pt")
        title.item.setFont(app_font(15))
        title.setMaximumWidth(size.width() - 12)
    # Axes learn their widths by being painted, and the layout follows a pass later.
    for _ in range(2):
        for item in surface.scene().items():
            if isinstance(item, pg.AxisItem) and item.isVisible():
                scratch = QImage(1, 1, QImage.Format.Format_RGB32)
                with QPainter(scratch) as painter:
                    item.generateDrawSpecs(painter)
        surface.ci.layout.activate()
        for item in surface.scene().items():
            if isinstance(item, pg.PlotItem):
                item.layout.activate()
        surface.scene().prepareForPaint()
    return surface


def picture(
    chart: Chart, kind: str, width: int = 900, height: int | None = None, titled: bool = True
) -> bytes:
    """Draw `chart` in the light theme, at a size in pixels. Call this on the interface thread."""
    size = QSize(width, height or max(chart.height, width * 9 // 16))
    surface = _laid_out(chart, size, titled)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    device = _device(kind, size, buffer)
    area = QRectF(0, 0, size.width(), size.height())
    target = QRectF(device.rect()) if kind == "png" else area
    with QPainter(device) as painter:
        painter.setRenderHints(
            QPainter.RenderHint.LosslessImageRendering | QPainter.RenderHint.TextAntialiasing
        )
        painter.fillRect(target, LIGHT.card)
        for item in surface.scene().items():
            if hasattr(item, "setExportMode"):
                item.setExportMode(True, {"antialias": True, "painter": painter})
        if kind == "png":
            painter.end()
            device.setDevicePixelRatio(PNG_SCALE)
            painter.begin(device)
        surface.scene().render(painter, area, area)
    if kind == "png":
        device.save(buffer, "PNG")
    surface.wipe()
    surface.close()
    # Commands run no event loop, so a deferred delete would never happen.
    shiboken6.delete(surface)
    return bytes(buffer.data().data())
