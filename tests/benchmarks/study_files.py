"""Synthetic studies as files, at three sizes. A new seed gives inputs that nothing was tuned to."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from samesign.formats.write import write_table


class Size(NamedTuple):
    studies: int
    genes: int
    samples: int  # in each study

    def __str__(self):
        return f"{self.studies} studies of {self.genes:,} genes x {self.samples} samples"


SIZES = {"small": Size(3, 2000, 20), "usual": Size(6, 20_000, 60), "large": Size(12, 40_000, 150)}
MODULES = 30
GENES_A_SET = 20  # the number of gene sets is that of the genes over this


def write_studies(folder, size, seed):
    """Write studies.tsv, the files that it names, and sets.gmt. Every third study is read counts.

    A fifth of the genes change, each with a one in ten chance of not doing so in a given study. Genes move
    together in modules, and each study lacks a twentieth of them.
    """
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(seed)
    genes = pd.Index([f"GENE{number}" for number in range(size.genes)], name="gene")
    level = rng.normal(7, 1.8, size.genes)
    effect = rng.laplace(0, 0.6, size.genes) * (rng.random(size.genes) < 0.2)
    module, case = rng.integers(MODULES, size=size.genes), np.arange(size.samples) % 2
    rows = []
    for number in range(1, size.studies + 1):
        name = f"study{number}"
        own = effect * rng.uniform(0.6, 1.3) * (rng.random(size.genes) < 0.9)
        values = rng.normal(size=(size.genes, size.samples)) * rng.gamma(8, 0.06, (size.genes, 1))
        values += 0.2 * rng.normal(size=(MODULES, size.samples))[module] + np.outer(own, case)
        values += (level + rng.normal(0, 0.7, size.genes))[:, None]
        if number % 3:
            values = values.round(4)
        else:
            values = rng.poisson(2**values * rng.uniform(0.6, 1.6, size.samples))
        samples = [f"{name}_{sample}" for sample in range(size.samples)]
        write_table(
            pd.DataFrame(values, genes, samples)[rng.random(size.genes) < 0.95], folder / f"{name}.tsv"
        )
        groups = pd.DataFrame({"sample": samples, "group": np.where(case, "tumour", "normal")})
        write_table(groups, folder / f"{name}.samples.tsv")
        rows.append([name, f"{name}.tsv", f"{name}.samples.tsv", "tumour", "normal"])
    write_table(
        pd.DataFrame(rows, columns=["study", "data", "samples", "case", "control"]), folder / "studies.tsv"
    )
    members = (rng.choice(genes, n, replace=False) for n in rng.integers(15, 101, size.genes // GENES_A_SET))
    (folder / "sets.gmt").write_text(
        "".join("\t".join([f"SET{n}", "", *m]) + "\n" for n, m in enumerate(members))
    )
    return folder / "studies.tsv"
