"""CLS, ODF and RNK files, written as GenePattern's and GSEA's readers need them."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.formats.write import write_rows
from samesign.formats.write_matrix import GAP

UNLABELLED = "unlabelled"


def write_cls(labels: Iterable[str], path: Path) -> None:
    """Classes are numbered from 0 in the order met: the one way that GenePattern and GSEA read alike."""
    codes, classes = pd.factorize(pd.Series(list(labels), dtype=str).fillna(""))
    names = _plain_names((name or UNLABELLED for name in classes), r"[\s#]+")
    lines = [f"{len(codes)} {len(names)} 1", f"# {' '.join(names)}", " ".join(map(str, codes))]
    path.write_bytes("\n".join([*lines, ""]).encode())


def write_rnk(scores: pd.Series, path: Path) -> None:
    """Highest first, with no header, and without the genes that have no finite score."""
    ranked = scores[np.isfinite(scores)].sort_values(ascending=False, kind="stable")
    with path.open("wb") as file:
        write_rows(ranked.rename_axis("gene").to_frame(), file, header=False)


def write_odf(numbers: pd.DataFrame, descriptions: pd.Series, path: Path) -> None:
    """A Dataset: each row's name and description, and then its numbers."""
    names = _plain_names(["Name", "Description", *numbers.columns], r"[\t\r\n=:]+")
    header = [
        "COLUMN_NAMES:" + "\t".join(names),
        "COLUMN_TYPES:" + "\t".join(["String", "String", *["float"] * numbers.shape[1]]),
        "COLUMN_DESCRIPTIONS:" + "\t".join(names),  # GenePattern's reader of datasets insists on the line
        "Model=Dataset",
        "RowNamesColumn=0",
        "RowDescriptionsColumn=1",
        f"DataLines={len(numbers)}",
    ]
    table = numbers.rename_axis("Name")
    table.insert(0, "Description", descriptions.to_numpy(), allow_duplicates=True)
    with path.open("wb") as file:
        file.write("\n".join(["ODF 1.0", f"HeaderLines={len(header)}", *header, ""]).encode())
        write_rows(table, file, header=False, missing=GAP)


def _plain_names(names: Iterable[str], separators: str) -> list[str]:
    """Names free of the format's separators, and still all different."""
    plain: list[str] = []
    for name in names:
        name = re.sub(separators, "_", name)
        while name in plain:
            name += "_"
        plain.append(name)
    return plain
