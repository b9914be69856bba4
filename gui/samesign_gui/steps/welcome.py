"""The empty window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QWidget

from samesign_gui.project.files import Files
from samesign_gui.theme import ASSETS
from samesign_gui.widgets import button, column, empty, holder, label, row

TAKES = (
    "GEO series matrices, count tables, GCT and CLS files, h5ad, or published DESeq2, edgeR and limma "
    "results, just as you downloaded them. Add any sample tables, annotations and gene sets too."
)


class Welcome(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files, self._recent = files, column(gap=0)
        icon = label()
        icon.setPixmap(QIcon(str(ASSETS / "icon.svg")).pixmap(64, 64))
        self.example = button("Try the example", files.open_example, tip="Four simulated studies of tumours")
        actions = row(None, button("Choose files…", files.choose_files, "primary"), self.example, None)
        drop = holder(
            column(label("Drop your studies here", "title"), label(TAKES, "quiet"), actions, gap=14),
            "drop",
            40,
        )
        hero = label("Which genes move the same way in every study?", "hero")
        saved = row(None, button("Open saved results…", files.choose_run, "link"), None)
        middle = holder(column(icon, hero, drop, saved, self._recent, gap=14))
        middle.setFixedWidth(780)
        for words in middle.findChildren(QLabel):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, row(None, middle, None), None))

    def enter(self) -> None:
        empty(self._recent)
        for path in self._files.recent[:4]:
            again = button(
                f"{path.parent.name} / {path.name}",
                partial(self._files.open, [path]),
                "link",
                str(path),
            )
            self._recent.addWidget(
                holder(row(None, label("Recent:", "quiet", wrap=False), again, None, gap=2))
            )
