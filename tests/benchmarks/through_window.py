"""One analysis through the desktop app, off screen, for its time and memory to be taken from outside.

    python tests/benchmarks/through_window.py concord studies.tsv '{"fdr": 0.01}'

It opens the sheet, fills in the form, presses Run, and prints the answer once the results are painted.
The exit status is 2 if the window shows an error, and 3 if it has no way to do what is asked.
"""

import gc
import json
import os
import sys
import tempfile
import traceback
from pathlib import Path

from PySide6.QtCore import QEventLoop, QSettings
from PySide6.QtWidgets import QApplication, QMessageBox

from samesign.options.commands import COMMANDS
from samesign_gui.window import Window

FAILED, NO_WAY = 2, 3


def stop(status, words):
    print(words, file=sys.stderr)
    sys.exit(status)


def fault(_kind, error, _trace):
    """Qt would print an exception in a slot, and carry on."""
    traceback.print_exception(error)
    os._exit(1)


def wait(window):
    """Until the job in hand is over, and what it made is on screen."""
    while window.runner.busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    for _ in range(3):  # a layout, then pyqtgraph's own, then the painting
        QApplication.processEvents()
    for box in window.findChildren(QMessageBox):
        stop(FAILED, box.text() + box.detailedText())


def check(window, options):
    if options:
        stop(NO_WAY, "The Check step has no options.")
    window.steps["check"].click()
    wait(window)
    return window.page("check").explorer


def analyse(window, command, options):
    window.steps["fit"].click()
    fit = window.page("fit")
    if command not in fit.commands:
        stop(NO_WAY, f"The window has no {command}.")
    fit.list.setCurrentRow(fit.commands.index(command))
    if lacking := set(options) - set(fit.form.fields):
        stop(NO_WAY, f"The form has no field for {sorted(lacking)}.")
    kinds = {each.name: each.kind for each in COMMANDS[command].declared()}
    fit.form.fill({name: kinds[name].parse(value) for name, value in options.items()})
    fit.run.click()
    wait(window)
    return window.page("explore").explorer if window.step == "explore" else None


def main(command, sheet, options="{}"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    sys.excepthook = fault
    QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = Window(QSettings(str(Path(folder) / "settings.ini"), QSettings.Format.IniFormat))
        window.resize(1500, 920)
        window.show()
        window.files.open([Path(sheet)])
        wait(window)
        given = json.loads(options)
        shown = check(window, given) if command == "check" else analyse(window, command, given)
        if errors := [note for note in window.work.project.problems if note.level == "error"]:
            stop(FAILED, "\n".join(map(str, errors)))
        window.runner.close()
        print(shown.answer.text())
    gc.freeze()  # as the app does


if __name__ == "__main__":
    main(*sys.argv[1:])
