"""How quickly the desktop app answers. Each time runs from the action until the window is painted again.

xvfb-run -a -s "-noreset -screen 0 1920x1080x24" python tests/benchmarks/window_speed.py
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from samesign.options.merge import MergeOptions
from samesign.runs.result import Result
from samesign_gui.project.jobs import analyse
from samesign_gui.project.work import Run, Scored
from samesign_gui.window import Window

GENES, STUDIES, PER_GROUP = 60_000, 12, 10
APPEAR = """
import os
from PySide6.QtCore import QTimer
from samesign_gui import app, window
window.Window.paintEvent = lambda *_: QTimer.singleShot(0, lambda: os._exit(0))
app.main([])
"""
rng = np.random.default_rng(0)
rows = []


def measure(name, action, values):
    """CPU time is given too, since it does not depend on what else the machine is doing."""
    wall, cpu = [], []
    for value in values:
        start = time.perf_counter(), time.process_time()
        action(value)
        for _ in range(3):
            app.processEvents()
        wall.append(1000 * (time.perf_counter() - start[0]))
        cpu.append(1000 * (time.process_time() - start[1]))
    record(name, wall, cpu)


def record(name, wall, cpu):
    rows.append([name, *(f"{pick(times):.0f}" for times in (wall, cpu) for pick in (statistics.median, max))])


def appearing():
    wall, cpu = [], []
    for _ in range(5):
        start, used = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run([sys.executable, "-c", APPEAR], check=True)
        wall.append(1000 * (time.perf_counter() - start))
        cpu.append(1000 * (sum(os.times()[2:4]) - used))
    record("Start, until the window is painted", wall, cpu)


def large_studies():
    genes = pd.Index([f"G{number}" for number in rng.permutation(GENES)], name="gene")
    change = rng.choice([-1, 0, 1], GENES, p=[0.1, 0.8, 0.1]) * rng.gamma(3, 0.5, GENES)
    sheet = []
    for study in range(STUDIES):
        names = [f"s{study}_{number}" for number in range(2 * PER_GROUP)]
        values = rng.normal(8, 1, (GENES, 2 * PER_GROUP))
        values[:, :PER_GROUP] += change[:, None]
        samples = pd.DataFrame({"sample": names, "group": np.repeat(["case", "control"], PER_GROUP)})
        cells = {"study": f"study{study}", "data": pd.DataFrame(values, genes, names), "samples": samples}
        sheet.append(cells | {"case": "case", "control": "control", "scale": "log"})
    sets = {f"SET{number}": list(genes[rng.choice(GENES, 80)]) for number in range(1000)}
    return {"sheet": pd.DataFrame(sheet), "gene_sets": sets}


def shown(run):
    window.work.add_run(run)
    for _ in range(10):
        app.processEvents()
    return window.page("explore").explorer


def exploring(given):
    explorer = shown(analyse("concord", given, 0, Scored()))
    table, controls, names = explorer.gene_table(), explorer.thresholds, explorer.live.z.index
    header, box = table.view.horizontalHeader(), explorer.figure_view("zscore_pairs").plots[0].box
    measure("Select a gene", table.view.selectRow, range(1, 15))
    measure(
        "Sort by a column", lambda at: header.setSortIndicator(at, Qt.SortOrder.DescendingOrder), range(14)
    )
    measure("Search, letter by letter", table.search.setText, ["g", "g1", "g12", "g123", "g1234", ""])
    measure("Paste 200 genes", table.search.setText, ["\n".join(rng.choice(names, 200)) for _ in range(5)])
    measure("Select 5,000 genes in a box", box.boxed.emit, [names[at : at + 5000] for at in range(5)])
    table.show_all()
    measure("Move the FDR", controls.fdr.setValue, [1, 2, 3, 4, 5, 7, 10, 15, 20, 5])
    measure("Change the studies required", controls.required.setValue, [*range(11, 0, -1), 12])
    explorer.figure_tabs.choose("fdr_curves")
    explorer.table_tabs.choose("gene_sets")
    app.processEvents()
    measure("Drag the threshold, beside 1,000 gene sets", explorer.threshold_dragged, np.arange(1, 11) / 100)


def panning(genes=20_000, samples=2_000):
    names = pd.Index([f"s{number}" for number in range(samples)], name="sample")
    described = {
        "study": np.repeat(list("ABCD"), samples // 4),
        "group": ["case", "control"] * (samples // 2),
    }
    index = pd.Index([f"G{number}" for number in range(genes)], name="gene")
    matrix = pd.DataFrame(rng.standard_normal((genes, samples)), index, list(names))
    tables = {"merged_samples": pd.DataFrame(described, names), "merged": matrix}
    view = shown(Run(Result(options=MergeOptions("studies.tsv"), answer="", tables=tables), 0)).figure_view(
        "heat_map"
    )
    for share in (0.9, 0.1):
        (box := view.plots[0].box).zoom_to((0, share * samples), (0, share * genes))
        name = f"Pan a {genes:,} × {samples:,} heat map, {share:.0%} of each side in view"
        measure(name, lambda step, box=box: box.translateBy(x=step, y=10 * step), [3] * 40)


def cancelling(given):
    """The window is free at once; this is the time until the job's thread is free too."""
    wall, cpu = [], []
    for delay in (0.2, 1, 2, 3, 4, 6):
        window.runner.start("Fitting", lambda: analyse("concord", given, 0, Scored()), lambda _: None)
        time.sleep(delay)
        start = time.perf_counter(), time.process_time()
        window.runner.cancel()
        window.runner.start("Next", lambda: None, lambda _: None)
        while window.runner.busy:
            app.processEvents()
            time.sleep(0.002)
        wall.append(1000 * (time.perf_counter() - start[0]))
        cpu.append(1000 * (time.process_time() - start[1]))
    record("Cancel, until the job has stopped", wall, cpu)


if __name__ == "__main__":
    appearing()
    app = QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = Window(QSettings(str(Path(folder) / "settings.ini"), QSettings.Format.IniFormat))
        window.resize(1920, 1050)
        window.show()
        exploring(given := large_studies())
        panning()
        cancelling(given)
        window.runner.close()
    print_table(["Action", "Median, ms", "Slowest, ms", "Median CPU, ms", "Slowest CPU, ms"], rows)
