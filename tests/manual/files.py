"""Small synthetic files, under the names that the manual's commands use."""

import gzip
import shutil

import numpy as np
import pandas as pd
from scipy.stats import norm

from jobs.simulated import CHANGE, GENES, on_disk, sheet, study


def write_files(folder):
    for place in (folder, folder / "lung_gsea", folder / "my_files"):
        on_disk(sheet(*(study(name, seed, n=10) for seed, name in enumerate(["boston", "michigan"]))), place)
    (folder / "my_files" / "studies.tsv").unlink()
    on_disk(sheet(study("new", 2)), folder / "more")
    (folder / "new.tsv").write_text("study\tdata\tsamples\nnew\tmore/new.tsv\tmore/new.samples.tsv\n")

    rng = np.random.default_rng(0)
    z = pd.DataFrame(2 * CHANGE[:, None] + rng.normal(size=(len(GENES), 3)), GENES, list("ABC"))
    z.to_csv(folder / "zscores.tsv", sep="\t")
    sets = {"KEGG_APOPTOSIS": GENES[50:75], "RISING": GENES[:25], "IDLE": GENES[200:230]}
    (folder / "pathways.gmt").write_text("".join("\t".join([k, "na", *v]) + "\n" for k, v in sets.items()))
    shutil.copy(folder / "pathways.gmt", folder / "kegg.gmt")
    write_other_shapes(folder, z["A"], rng)


def write_other_shapes(folder, z, rng):
    """A GEO series with its platform, read counts, and a published table."""
    probes = pd.Index([f"{1000 + number}_at" for number in range(len(GENES))], name="ID_REF")
    values = study("GSM", 3)["data"].set_axis(probes).rename(columns=lambda name: name.replace("_", "1"))
    series = [
        "!Series_geo_accession\tGSE14520",
        "\t".join(["!Sample_geo_accession", *values.columns]),
        "\t".join(["!Sample_characteristics_ch1", *["group: tumour"] * 8, *["group: normal"] * 8]),
        "!series_matrix_table_begin",
        values.to_csv(sep="\t") + "!series_matrix_table_end\n",
    ]
    (folder / "GSE14520_series_matrix.txt.gz").write_bytes(gzip.compress("\n".join(series).encode()))
    pd.DataFrame({"ID": probes, "Gene Symbol": GENES}).to_csv(folder / "GPL96.txt.gz", sep="\t", index=False)

    reads = study("reads", 4)
    (2 ** reads["data"]).map(rng.poisson).to_csv(folder / "counts.tsv.gz", sep="\t")
    reads["samples"].to_csv(folder / "samples.tsv", sep="\t", index=False)
    results = {
        "baseMean": 100,
        "log2FoldChange": z / 2,
        "lfcSE": 0.5,
        "stat": z,
        "pvalue": 2 * norm.sf(abs(z)),
    }
    pd.DataFrame(results).to_csv(folder / "deseq2.csv")
