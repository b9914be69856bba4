"""A result's tables in the formats that GenePattern's other modules read."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import pandas as pd

from samesign.formats.write_genepattern import write_cls, write_odf, write_rnk
from samesign.formats.write_matrix import write_gct
from samesign.runs.ranking import signed_scores

MATRICES = ("zscores", "merged")
CALLS = ("genes", "gene_sets", "combined", "tests", "gene_stability", "set_stability")


def exports(tables: Mapping[str, pd.DataFrame]) -> dict[str, Callable[[Path], None]]:
    """A writer for each file's name."""
    files: dict[str, Callable[[Path], None]] = {}
    for name, table in tables.items():
        if name in MATRICES:
            files[f"{name}.gct"] = partial(write_gct, table)
        if name in CALLS:
            files[f"{name}.odf"] = partial(write_odf, table.select_dtypes("number"), table["call"])
    for name, scores in signed_scores(tables).items():
        files[f"{name}.rnk"] = partial(write_rnk, scores)
    if (samples := tables.get("merged_samples")) is not None:
        files["merged.cls"] = partial(write_cls, samples["group"])
        files["merged.studies.cls"] = partial(write_cls, samples["study"])
    return files
