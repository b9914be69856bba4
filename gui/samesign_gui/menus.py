"""The menus, and with them the keyboard shortcuts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from samesign.version import __version__
from samesign_gui.theme import theme
from samesign_gui.widgets import as_caption

if TYPE_CHECKING:
    from samesign_gui.window import Window

ABOUT = f"""<h3>samesign {__version__}</h3>
<p>Finds the genes and pathways that move the same way in every expression study.</p>
<p>A gene <i>replicates</i> if it truly changes, with one sign, in each of the studies required.
The report of each analysis lists the papers to cite.</p>
<p>MIT licence. It uses Qt, under the LGPL.</p>"""


def add_menus(window: Window) -> None:
    files, bar = window.files, window.menuBar()
    menu = bar.addMenu("&File")
    _add(menu, "&New", "Ctrl+N", files.new)
    _add(menu, "&Open files or a study sheet…", "Ctrl+O", files.choose_files)
    _add(menu, "Open saved &results…", "Ctrl+Shift+O", files.choose_run)
    recent = menu.addMenu("Open re&cent")
    recent.aboutToShow.connect(lambda: _list_recent(recent, window))
    _add(menu, "Open the &example", "", files.open_example)
    menu.addSeparator()
    _add(menu, "&Save work", "Ctrl+S", files.save_work)
    _add(menu, "Save the study sheet &as…", "Ctrl+Shift+S", files.save_sheet)
    menu.addSeparator()
    _add(menu, "&Quit", "Ctrl+Q", window.close)

    menu = bar.addMenu("&Analysis")
    _add(menu, "&Run", "Ctrl+R", lambda: _run(window))
    _add(menu, "&Cancel", "Esc", window.runner.cancel)

    menu = bar.addMenu("&View")
    for number, step in enumerate(window.steps, 1):
        _add(menu, step.capitalize(), f"Ctrl+{number}", partial(window.go, step))
    menu.addSeparator()
    _add(menu, "&Find genes", "Ctrl+F", lambda: _find(window))
    dark = _add(menu, "&Dark theme", "Ctrl+D", lambda: window.set_dark(not theme.dark))
    dark.setCheckable(True)
    dark.setChecked(theme.dark)

    _add(bar.addMenu("&Help"), "&About samesign", "", lambda: QMessageBox.about(window, "About", ABOUT))


def _add(menu: QMenu, words: str, keys: str, action: Callable[[], object]) -> QAction:
    entry = menu.addAction(words)
    entry.setShortcut(QKeySequence(keys))
    entry.triggered.connect(lambda: action())
    return entry


def _list_recent(menu: QMenu, window: Window) -> None:
    menu.clear()
    for path in window.files.recent:
        _add(menu, as_caption(str(path)), "", partial(window.files.open, [path]))
    if menu.isEmpty():
        menu.addAction("Nothing yet").setEnabled(False)


def _run(window: Window) -> None:
    window.go("fit")
    window.page("fit").start()


def _find(window: Window) -> None:
    window.go("explore")
    if window.step == "explore" and (genes := window.page("explore").explorer.gene_table()):
        window.page("explore").explorer.table_tabs.choose(genes.model.name)
        genes.search.setFocus()
        genes.search.selectAll()
