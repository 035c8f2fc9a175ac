"""The offline guides under Help."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from socialink_gui.i18n import tr
from socialink_resources import resource

_PICTURE_WIDTH = 800


class _Reader(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if not (path := QUrl(name).path()).endswith(".png"):
            return super().loadResource(kind, name)
        image = QImage(str(resource("guide") / QUrl(path).fileName()))
        ratio = self.devicePixelRatioF()
        image = image.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(ratio)
        return image

    def space_paragraphs(self) -> None:
        block = self.document().begin()
        while block.isValid():
            style = block.blockFormat()
            style.setTopMargin(16 if style.headingLevel() else style.topMargin())
            style.setBottomMargin(max(style.bottomMargin(), 4))
            QTextCursor(block).setBlockFormat(style)
            block = block.next()


def show_guide(parent: QWidget, name: str) -> QDialog:
    dialog = QDialog(parent)
    dialog.setWindowTitle(tr("Socialink guide"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(_PICTURE_WIDTH + 80, 660)
    reader = _Reader()
    reader.document().setDocumentMargin(20)
    reader.sourceChanged.connect(reader.space_paragraphs)
    reader.setSource(QUrl.fromLocalFile(resource(f"guide/{name}.md")))
    QVBoxLayout(dialog).addWidget(reader)
    dialog.show()
    return dialog
