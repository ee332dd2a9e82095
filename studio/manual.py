"""The manual, read offline in a window of its own."""

from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QWidget

from ..widgets.controls import column, row, tool

CONTENTS = "index.md"
PICTURE_WIDTH = 860


def page_path(page: str) -> Path:
    return Path(str(files("fuzzystudio.manual") / page))


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual – Fuzzy Studio")
        self.browser = QTextBrowser()
        self.browser.setOpenExternalLinks(True)
        self.browser.document().setDocumentMargin(16)
        self.back = tool("arrow-left", "The page before", self.browser.backward, "Back")
        self.contents = tool("table-of-contents", "All pages", lambda: self.open(CONTENTS), "Contents")
        self.setLayout(column(row(self.back, self.contents, None), (self.browser, 1), margin=6))
        self.browser.sourceChanged.connect(self._fit_pictures)
        self.resize(940, 680)

    def open(self, page: str) -> None:
        self.browser.setSource(
            QUrl.fromLocalFile(str(page_path(page))), QTextDocument.ResourceType.MarkdownResource
        )
        self.show()
        self.raise_()

    def _fit_pictures(self) -> None:
        cursor = QTextCursor(document := self.browser.document())
        while not (cursor := document.find("\ufffc", cursor)).isNull():
            picture = cursor.charFormat().toImageFormat()
            picture.setWidth(PICTURE_WIDTH)
            cursor.setCharFormat(picture)
