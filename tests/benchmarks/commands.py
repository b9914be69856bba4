"""Whole commands as a user waits for them, start-up and figures included.

python tests/benchmarks/commands.py
"""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import SAMESIGN, SHARED, print_table, shared_tool, timed, timed_command

from samesign.genesets.by_study import p_in_each, sets_by_study
from samesign.genesets.scoring import score_sets, set_table
from samesign.jobs.gather import gather
from samesign.options.concord import ConcordOptions
from samesign.studies.gene_sets import load_gene_sets

LUNG = SHARED / "data/lung_gsea/studies.tsv"
KEGG = SHARED / "data/genesets/c2.cp.kegg.v4.0.symbols.gmt"


def z_file(folder, studies, genes):
    z, _ = shared_tool("scenarios").simulate("dropout", studies, genes, 77)
    table = pd.DataFrame(z.round(4)).rename(index="g{}".format, columns="study{}".format)
    table.to_csv(folder / f"z{studies}.tsv", sep="\t", index_label="gene")
    return folder / f"z{studies}.tsv"


def command_rows(folder):
    out = ["--out", folder / "run", "--force"]
    cache = {"NUMBA_CACHE_DIR": str(folder / "kernels"), "MPLCONFIGDIR": str(folder / "fonts")}
    paper = ["--model", "exchangeable", "--test", "student", "--min-measured", "all"]
    stability = ["stability", LUNG, "--replicates", 1000, "--gene-sets", KEGG, *out]
    jobs = [
        ("`--help`", ["--help"], 5),
        ("`concord`, lung, first run", ["concord", LUNG, *out], 1),
        ("`concord`, lung", ["concord", LUNG, *out], 3),
        ("`demo`", ["demo", *out], 2),
        ("`concord`, colorectal", ["concord", SHARED / "data/crc_rnaseq/studies.tsv", *out], 2),
        ("`concord`, TCGA, 11 studies", ["concord", SHARED / "data/tcga_paired/studies.tsv", *out], 1),
        ("`concord --z`, 10,000 x 12", ["concord", "--z", z_file(folder, 12, 10_000), *out], 1),
        ("`concord --z`, 10,000 x 100", ["concord", "--z", z_file(folder, 100, 10_000), *out], 1),
        ("`concord --z`, 60,000 x 50", ["concord", "--z", z_file(folder, 50, 60_000), *out], 1),
        ("`stability`, lung, 1,000 replicates, 186 sets", stability, 1),
        ("the same under the paper's options", [*stability, *paper], 1),
    ]
    for name, words, repeats in jobs:
        seconds, megabytes = min(timed_command([*SAMESIGN, *words], **cache) for _ in range(repeats))
        yield name, f"{seconds:.2f}", "" if words == ["--help"] else f"{megabytes:.0f}"  # it would be ours


def set_scoring():
    rng = np.random.default_rng(0)
    z = pd.DataFrame(rng.normal(size=(20_000, 5))).rename(index="g{}".format)
    genes, sizes = z.index.to_numpy(), np.geomspace(10, 500, 30_000).astype(int)
    sets = load_gene_sets(
        {f"s{n}": genes[rng.integers(len(z), size=size)] for n, size in enumerate(sizes)}, z.index
    )
    scores = rng.beta(0.1, 0.7, (2, len(z)))
    evidence, counted = gather(ConcordOptions(z=z)), np.ones(z.shape[1], bool)

    def table():
        by_study = sets_by_study(evidence, z, counted, sets)
        scored = score_sets(scores, sets, 3, p_in_each(by_study, counted, len(counted)))
        return set_table(scored, sets, scores, z, by_study, 0.05)

    seconds, _ = timed(table, repeats=2)
    return "scoring 30,000 sets of 10 to 500 genes, in Python", f"{seconds:.2f}", ""


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Job", "Seconds", "Peak MB"], [*command_rows(Path(scratch)), set_scoring()])
