"""A matrix of genes x samples written as GCT or as AnnData's h5ad."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.formats.h5ad import anndata_matrix
from samesign.formats.write import write_rows

GAP = b"NaN"  # GenePattern's Java reader refuses a row that ends in a blank


def write_gct(matrix: pd.DataFrame, path: Path) -> None:
    """Version 1.2, which every GenePattern module reads."""
    table = matrix.rename_axis("Name")
    table.insert(0, "Description", "na", allow_duplicates=True)
    with path.open("wb") as file:
        file.write(b"#1.2\n%d\t%d\n" % matrix.shape)
        write_rows(table, file, missing=GAP)


def write_h5ad(
    matrix: pd.DataFrame,
    samples: pd.DataFrame,
    layers: Mapping[str, pd.DataFrame],
    path: Path,
    genes: pd.DataFrame | None = None,
) -> None:
    """Samples are the observations. Their columns of text become categories, with '' as missing."""
    import h5py

    with h5py.File(path, "w") as store:
        _encoded(store, "anndata", "0.1.0")
        _array(store, "X", matrix.to_numpy().T)
        _frame(store, "obs", samples)
        _frame(store, "var", pd.DataFrame(index=matrix.index) if genes is None else genes)
        for name in ("layers", "obsm", "obsp", "uns", "varm", "varp"):
            _encoded(store.create_group(name), "dict", "0.1.0")
        for name, layer in layers.items():
            _array(store["layers"], name, layer.to_numpy().T)


def write_anndata(data: Any, path: Path) -> None:
    """All that samesign reads of an AnnData object."""
    matrix = anndata_matrix(data)
    genes = pd.DataFrame(matrix.rows.columns).set_index("gene")
    samples = pd.DataFrame(matrix.columns.columns).set_index("sample")
    write_h5ad(pd.DataFrame(matrix.values, copy=False), samples, {}, path, genes)


def _encoded(node: Any, kind: str, version: str = "0.2.0") -> Any:
    node.attrs.update({"encoding-type": kind, "encoding-version": version})
    return node


def _array(parent: Any, name: str, values: np.ndarray) -> None:
    _encoded(parent.create_dataset(name, data=values), "array")


def _text(names: pd.Index) -> np.ndarray:
    import h5py

    return np.array(names.tolist(), dtype=h5py.string_dtype())


def _frame(store: Any, name: str, table: pd.DataFrame) -> None:
    frame = _encoded(store.create_group(name), "dataframe")
    frame.attrs.update({"_index": table.index.name, "column-order": _text(table.columns)})
    _encoded(frame.create_dataset(table.index.name, data=_text(table.index)), "string-array")
    for heading, cells in table.items():
        codes, categories = pd.factorize(cells.where(cells != ""))
        column = _encoded(frame.create_group(heading), "categorical")
        column.attrs["ordered"] = False
        _array(column, "codes", codes.astype(np.int32))
        _encoded(column.create_dataset("categories", data=_text(categories)), "string-array")
