"""A run's genes, cut down to what Galaxy's Volcano Plot, fgsea and heatmap2 tools read."""

import re
import sys
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.runs.ranking import GENE_TABLES, signed_scores

MOST_IN_HEAT_MAP = 50
SMALLEST = 1e-300


def volcano(table: pd.DataFrame, score: pd.Series) -> str:
    """Label, effect, the p-value that sets a point's height, and the FDR that sets its colour."""
    if "fdr_up" in table:  # concord has no p-values, and a low FDR is not enough for a call
        up = table["call"].eq("up") | (table["call"].ne("down") & score.ge(0))
        fdr = table["fdr_up"].where(up, table["fdr_down"])
        columns = {"fdr": fdr, "fdr_if_called": fdr.where(table["call"] != "none", 1.0)}
    else:
        columns = {"p": table["p"], "fdr": table["fdr"]}
    for name, values in columns.items():  # the plot takes logarithms
        columns[name] = values.clip(lower=np.fmax(values[values > 0].min(), SMALLEST))
    return table[["effect"]].assign(**columns).dropna().to_csv(sep="\t")


def ranks(table: pd.DataFrame, score: pd.Series) -> str:
    """fgsea's R script splits at spaces, takes ' for a quote and # for a remark, and NA for no name."""

    def quoted(gene: str) -> str:
        return '"' + gene.replace('"', r"\"") + '"' if re.search(r"""[\s'"#]""", gene) else gene

    ranked = score[np.isfinite(score) & (score.index != "NA")].sort_values(ascending=False, kind="stable")
    return "".join(["gene\tscore\n", *(f"{quoted(gene)}\t{value}\n" for gene, value in ranked.items())])


def heatmap(table: pd.DataFrame, score: pd.Series) -> str:
    """The z-scores of the best genes that every study measured."""
    z = table.filter(regex="^z_in_").rename(columns=lambda name: name.removeprefix("z_in_"))
    return z.dropna().head(MOST_IN_HEAT_MAP).to_csv(sep="\t")


SHAPES = {"volcano": volcano, "ranks": ranks, "heatmap": heatmap}


def write_for_other_tools(results: Path, wanted: Collection[str]) -> None:
    """Write NAME.tsv in the working folder, for each wanted name in SHAPES."""
    paths = (results / f"{name}.tsv" for name in (*GENE_TABLES, "merged_samples"))
    tables = {path.stem: _read(path) for path in paths if path.exists()}
    scores = signed_scores(tables)
    if not scores:
        print("warning: The tables for other tools are empty: they need two groups.", file=sys.stderr)
    for shape in wanted:
        text = "".join(SHAPES[shape](tables[name], score) for name, score in scores.items())
        Path(f"{shape}.tsv").write_text(text, encoding="utf-8")


def _read(path: Path) -> pd.DataFrame:
    texts = {"gene": str, "group": str}
    return pd.read_csv(path, sep="\t", index_col=0, dtype=texts, keep_default_na=False, na_values=[""])
