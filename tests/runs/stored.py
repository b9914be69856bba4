"""Store a small synthetic run in today's format, with its study sheet and inputs. From `tests`:

    python -m runs.stored

Do it once, when FORMAT_VERSION rises. The folders of earlier versions are never changed.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind

import samesign
from samesign.runs.record import FORMAT_VERSION

FORMATS = Path(__file__).parent / "formats"
LATEST = FORMATS / str(FORMAT_VERSION)
GENES = pd.Index([f"G{number}" for number in range(150)], name="gene")
CHANGE = np.repeat([2.5, -2.5, 0.0], [20, 15, 115])
SHEET = """\
study,data,samples,case,control,positive,pair,scale
arrays,arrays.tsv,samples.tsv,tumour,normal,,,log
paired,paired.tsv,samples.tsv,tumour,normal,,patient,log
published,published.tsv,,tumour,normal,tumour,,
"""


def write_inputs(folder):
    rng = np.random.default_rng(1)
    samples = pd.DataFrame({"group": ["tumour"] * 5 + ["normal"] * 5, "patient": list("abcde") * 2})
    samples = samples.rename(index="s{}".format).rename_axis("sample")

    def values():
        means = rng.normal(8, 1, (len(GENES), 1)) + np.outer(CHANGE, samples["group"] == "tumour")
        return pd.DataFrame(rng.normal(means, 0.6), GENES, samples.index).round(2)

    cases, controls = np.hsplit(values().to_numpy(), 2)
    published = {
        "logFC": (cases - controls).mean(axis=1),
        "pvalue": ttest_ind(cases, controls, axis=1).pvalue,
    }
    tables = {"arrays": values(), "paired": values(), "published": pd.DataFrame(published, GENES)}
    for name, table in (tables | {"samples": samples}).items():
        table.to_csv(folder / f"{name}.tsv", sep="\t", float_format="%.4g")
    (folder / "studies.csv").write_text(SHEET)
    sets = {"rising": GENES[:12], "idle": GENES[50:70]}
    (folder / "sets.gmt").write_text("".join("\t".join([k, "na", *v]) + "\n" for k, v in sets.items()))


def store(folder):
    """With one figure, no report, and the paths of another machine."""
    folder.mkdir(parents=True)
    write_inputs(folder)
    result = samesign.concord(folder / "studies.csv", gene_sets=folder / "sets.gmt", fdr=0.1, seed=3)
    run = folder / "run"
    replace(result, figures=tuple(each for each in result.figures if each.name == "agreement")).save(run)
    record = json.loads((run / "run.json").read_text().replace(str(folder.resolve()), "/elsewhere"))
    for name in ("report.html", "figures/agreement.svg"):
        (run / name).unlink()
        record["outputs"].remove(name)
    (run / "run.json").write_text(json.dumps(record, indent=2) + "\n")


if __name__ == "__main__":
    if LATEST.exists():
        sys.exit(f"{LATEST} is already stored.")
    store(LATEST)
