"""Draw the pictures of the tutorial and of the pages on choosing and on results. It needs Chromium.

python tests/manual/pictures.py
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from matplotlib.figure import Figure

import samesign

sys.path.insert(0, str(Path(__file__).parents[1]))
from jobs import six_studies
from manual.pages import ROOT, follow
from samesign.jobs.example import example

IMAGES = ROOT / "docs" / "images"


def keep(figures):
    for name, path in figures.items():
        shutil.copyfile(path, IMAGES / f"{name}.png")


def tutorial():
    follow(ROOT / "docs/tutorial.md")
    browser = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--hide-scrollbars",
    ]
    view = ["--user-data-dir=browser", "--window-size=1200,660", "--screenshot=report.png"]
    subprocess.run(
        [*browser, *view, Path("results/report.html").resolve().as_uri()], check=True, capture_output=True
    )
    keep(
        {
            "tutorial-samples": "checked/figures/pca.png",
            "tutorial-report": "report.png",
            "tutorial-pairs": "results/figures/zscore_pairs.png",
            "tutorial-reversed": "swapped/figures/agreement.png",
        }
    )


def six():
    six_studies.build(ROOT.parent / "shared/data", Path("six")).unlink()
    follow(ROOT / "docs/six-studies.md")
    names = {"six-agreement": "agreement", "results-fdr": "fdr_curves", "results-set": "set_members"}
    keep({picture: f"results/figures/{name}.png" for picture, name in names.items()})


def choosing():
    sheet, _, truth = example()
    calls = {
        "concord": samesign.concord(sheet).genes["call"],
        "concord --model exchangeable": samesign.concord(sheet, model="exchangeable").genes["call"],
    }
    for method in ("max-p", "random-effects", "fisher"):
        calls[f"combine --method {method}"] = samesign.combine(sheet, method=method).combined["call"]
    in_all = samesign.zscores(sheet).zscores.dropna().index
    made = [each[(each != "none") & each.index.isin(in_all)] for each in calls.values()]
    true = [(each == truth[each.index]).sum() for each in made]
    other = [len(each) - count for each, count in zip(made, true, strict=True)]

    figure = Figure(figsize=(8, 2.9), layout="constrained")
    axes = figure.subplots()
    for counts, left, colour, ink, label in (
        (true, 0, "#0072b2", "white", "changes in all four studies"),
        (other, true, "#e69f00", "black", "does not"),
    ):
        bars = axes.barh(list(calls), counts, left=left, color=colour, label=label)
        axes.bar_label(bars, label_type="center", color=ink, fontsize=9)
    axes.invert_yaxis()
    axes.set_xlabel("genes called at 5% FDR, of those that all four studies measured")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(IMAGES / "choosing.png", dpi=130)


if __name__ == "__main__":
    for draw in (tutorial, six, choosing):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            draw()
