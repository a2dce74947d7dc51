"""The first screen: the ways to open a study."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit

from genegui.data.example import EXAMPLE_CREDIT
from genegui.ui.panes.pane import View
from genegui.ui.session import Session
from genegui.ui.widgets import Chooser, Text, button, card, column, empty, holder, row

_FORMATS = (
    "CSV, TSV, Excel, GEO, GCT, ARFF, featureCounts or HTSeq; plain or compressed.\n"
    "Sample sheets and gene annotation can come along too, in any order."
)


class StartView(View):
    def __init__(self, session: Session, go_back: Callable[[], object]) -> None:
        super().__init__(session)
        self._listed: list[Path] | None = None
        self.choose = button("Choose files…", session.choose_files, "primary")
        self.back = button("Keep the study that is loaded", go_back, "link")
        self.example = button("Open the example", session.loader.open_example)
        self.accession = QLineEdit(placeholderText="Such as GSE14520")
        self.accession.setAccessibleName("GEO accession")
        self.accession.returnPressed.connect(self._fetch)
        self.download = button("Download", self._fetch)
        self.platform = Chooser("Platform", lambda _: None)
        self.use_platform = button("Use this platform", self._fetch_platform, "primary")
        self._platforms = holder(row(self.platform, self.use_platform, grow=self.platform))
        self.recent = column(spacing=0)
        ways = row(spacing=12)
        for way in (
            card(Text("Try it first", "heading"), Text(EXAMPLE_CREDIT, "muted"), None, row(self.example, None)),
            card(
                Text("Fetch a public study", "heading"),
                Text("Type a GEO accession (GSE or GDS). It is downloaded from NCBI, with its gene symbols.", "muted"),
                None,
                row(self.accession, self.download),
                self._platforms,
            ),
            card(Text("Recent projects", "heading"), self.recent, None),
        ):
            ways.addWidget(way, 1)
        self._invitation = Text(role="title")
        self.zone = self._drop_zone()
        self.setLayout(column(self.zone, ways, grow=self.zone, spacing=12))

    def refresh(self) -> None:
        failed = self.session.loader.failed
        platforms = failed.platforms if failed else ()
        asking = bool(platforms) and self._platforms.isHidden()
        self._platforms.setVisible(bool(platforms))
        if asking:
            self.platform.setFocus()
        chosen = self.platform.value if self.platform.value in platforms else next(iter(platforms), None)
        self.platform.offer([(name, name) for name in platforms], chosen)
        self.back.setVisible(self.session.study.resolved is not None)
        self._list_projects(self.session.preferences.recent_projects)

    def show_progress(self) -> None:
        task = self.session.tasks.running("load")
        self._invitation.setText(f"{task.stage}…" if task else "Drop your expression matrix here")

    def _drop_zone(self) -> QFrame:
        zone = QFrame()
        zone.setProperty("role", "drop")
        words = self._invitation, Text(_FORMATS, "muted")
        for text in words:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(None, self.choose, None), row(None, self.back, None)
        zone.setLayout(column(None, *words, *buttons, None, margin=16, spacing=12))
        return zone

    def _list_projects(self, paths: list[Path]) -> None:
        if paths == self._listed:
            return
        self._listed = paths
        empty(self.recent)
        for path in paths:
            name = self.fontMetrics().elidedText(path.stem, Qt.TextElideMode.ElideMiddle, 220)
            link = button(name, partial(self.session.open, [path]), "link", str(path))
            self.recent.addWidget(link, 0, Qt.AlignmentFlag.AlignLeft)
        if not paths:
            self.recent.addWidget(Text("Projects that you save will be listed here.", "muted"))

    def _fetch(self) -> None:
        if accession := self.accession.text().strip():
            self.session.loader.fetch(accession)
        else:
            self.session.loader.fail("Type a GEO accession first, such as GSE14520 or GDS507.")
            self.accession.setFocus()

    def _fetch_platform(self) -> None:
        if failed := self.session.loader.failed:
            self.session.loader.fetch(failed.accession, self.platform.value)
