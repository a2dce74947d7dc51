"""The manual, read from the pages that ship with the app."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from genegui.bundled import manual_page
from genegui.figures.overrides import contained
from genegui.ui.widgets import row

PAGES = {
    "tutorial": "Tutorial",
    "formats": "File formats",
    "methods": "Methods",
    "results": "Reading the results",
    "accuracy": "Accuracy",
    "papers": "The two papers",
    "projects": "Projects and exports",
    "command-line": "Command line",
    "install": "Installing",
    "performance": "Performance",
    "architecture": "Architecture",
}
_IMAGE_WIDTH = 720


class Page(QTextBrowser):
    @contained()
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Screenshots are shrunk to fit the page, since Markdown cannot give them a size."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(str(manual_page(QUrl(name).path())))
        ratio = self.devicePixelRatioF()
        if not image.isNull():
            image = image.scaledToWidth(round(_IMAGE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(ratio)
        return image

    def show_markdown(self, text: str) -> None:
        self.setMarkdown(text)
        document = self.document()
        document.setDocumentMargin(20)
        block = document.begin()
        while block.isValid():
            style, cursor = block.blockFormat(), QTextCursor(block)
            if not (cursor.currentTable() or style.hasProperty(QTextFormat.Property.BlockCodeFence)):
                style.setTopMargin(20 if style.headingLevel() else 2 if cursor.currentList() else 9)
                style.setBottomMargin(2 if cursor.currentList() else 9)
                cursor.setBlockFormat(style)
            block = block.next()
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                grid = frame.format()
                grid.setCellPadding(5)
                grid.setBorderCollapse(True)
                grid.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                grid.setBorderBrush(self.palette().mid())
                frame.setFormat(grid)


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("GeneGUI manual")
        self.resize(QSize(1020, 660))
        self.contents = QListWidget()
        self.contents.setAccessibleName("Pages of the manual")
        self.contents.setFixedWidth(190)
        self.contents.addItems(list(PAGES.values()))
        self.page = Page(openLinks=False)
        self.page.setAccessibleName("Page of the manual")
        self.contents.currentRowChanged.connect(self._read)
        self.page.anchorClicked.connect(self._follow)
        self.setLayout(row(self.contents, self.page, margin=12, spacing=12))

    def turn_to(self, name: str) -> None:
        self.contents.setCurrentRow(list(PAGES).index(name))
        self.show()
        self.raise_()

    def _read(self, number: int) -> None:
        self.page.show_markdown(manual_page(f"{list(PAGES)[number]}.md").read_text(encoding="utf-8"))

    def _follow(self, link: QUrl) -> None:
        name = link.fileName().removesuffix(".md")
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif name in PAGES:
            self.turn_to(name)
