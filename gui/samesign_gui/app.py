"""Starting the app. Only Qt is imported before the window appears."""

import gc
import locale
import signal
import sys
from collections.abc import Sequence
from pathlib import Path


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        print(f"error: The desktop app needs Qt, which did not load: {error}.", file=sys.stderr)
        print(
            "Install samesign with its extra `gui`: from a checkout, pip install '.[gui]'.", file=sys.stderr
        )
        return 2
    from samesign_gui.project.files import jobs
    from samesign_gui.window import Window

    paths = sys.argv[1:] if arguments is None else arguments
    app = QApplication(sys.argv[:1])
    locale.setlocale(locale.LC_NUMERIC, "C")  # Qt sets the user's, which C libraries would parse numbers by
    app.setOrganizationName("samesign")
    app.setApplicationName("samesign")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl-C
    window = Window()
    sys.excepthook = lambda _kind, error, _trace: window.report(error)
    window.show()
    if paths:
        window.files.open([Path(path) for path in paths])
    else:  # once it is painted, the libraries load while the user looks for their files
        QTimer.singleShot(300, lambda: window.runner.start_in_background(jobs, lambda _: None, window.report))
    status = app.exec()
    gc.freeze()  # or Python scans every object once more on its way out
    return status
