"""AnnData, in memory or as h5ad of any age: the matrix X, with `obs` as samples and `var` as genes."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samesign.formats.matrix import Matrix
from samesign.formats.refusal import check_size, refusal
from samesign.formats.table import Table, cell_text, distinct_headings
from samesign.runtime.arrays import Floats

_IN_MEMORY = "the AnnData object"  # stands for a file's name in messages


def is_anndata(source: object) -> bool:
    return not isinstance(source, pd.DataFrame) and all(hasattr(source, part) for part in ("obs", "var", "X"))


def anndata_matrix(data: Any) -> Matrix:
    """The matrix that the object's h5ad file would give."""
    if data.X is None:
        raise refusal(_IN_MEMORY, "It has no matrix X.", "Put the expression values in X.")
    check_size(_IN_MEMORY, features=len(data.var), samples=len(data.obs))
    x = data.X.to_memory() if hasattr(data.X, "to_memory") else data.X  # sparse and backed by a file
    values = np.array((x.toarray() if hasattr(x, "toarray") else np.asarray(x)).T, np.float64, order="C")

    def table(frame: pd.DataFrame, heading: str) -> Table:
        columns = (frame.index, *(cells for _, cells in frame.items()))
        texts = [list(map(cell_text, cells.tolist())) for cells in columns]
        return _table(_IN_MEMORY, [heading, *map(cell_text, frame.columns)], texts)

    return Matrix("h5ad", values, table(data.var, "gene"), table(data.obs, "sample"))


def read_h5ad(path: Path) -> Matrix:
    import h5py

    file = str(path)
    try:
        with h5py.File(path, "r") as store:
            if not {"X", "obs", "var"} <= set(store) or store["X"].attrs.get("encoding-type") == "null":
                remedy = "Save it as AnnData with the expression values in X."
                raise refusal(file, "This HDF5 file has no matrix X with its obs and var.", remedy)
            x = store["X"]
            samples, genes = x.shape if _is_array(x) else x.attrs.get("shape", x.attrs.get("h5sparse_shape"))
            check_size(file, features=genes, samples=samples)
            rows, columns = _frame(store, "var", "gene", file), _frame(store, "obs", "sample", file)
            for table, size in ((rows, genes), (columns, samples)):
                if not size or any(len(cells) != size for cells in table.columns.values()):
                    raise ValueError("X is empty, or differs in size from obs or var")
            return Matrix("h5ad", _values(x, (samples, genes)), rows, columns)
    except (OSError, KeyError, ValueError, TypeError, IndexError, RuntimeError, MemoryError) as error:
        raise refusal(file, f"It cannot be read as h5ad: {error}.", "Save or download it again.") from None


def _is_array(node: Any) -> bool:
    return hasattr(node, "dtype")


def _values(x: Any, shape: tuple[int, int]) -> Floats:
    if _is_array(x):
        return np.ascontiguousarray(x[()].T, dtype=np.float64)
    from scipy import sparse

    by_row = cell_text(x.attrs.get("encoding-type", x.attrs.get("h5sparse_format"))).startswith("csr")
    parts = (x["data"][()].astype(np.float64), x["indices"][()], x["indptr"][()])
    matrix = (sparse.csr_array if by_row else sparse.csc_array)(parts, shape=shape)
    matrix.check_format()
    return matrix.T.toarray(order="C")


def _frame(store: Any, name: str, heading: str, file: str) -> Table:
    node = store[name]
    if _is_array(node):  # before anndata 0.7: a record array, with its categories in `uns`
        records, uns = node[()], store.get("uns", {})
        fields = list(node.dtype.names)
        columns = [_decoded(records[field], uns.get(f"{field}_categories")) for field in fields]
    elif "df:shape" in node.attrs:  # from encoding 0.3.0 on, columns are stored by their places
        names, index = _column(node, "columns"), int(node.attrs["df:index"])
        places = sorted(range(len(names)), key=lambda at: at != index)
        fields, columns = [names[at] for at in places], [_column(node, f"column_{at}") for at in places]
    else:
        stored = [node.attrs["_index"], *node.attrs.get("column-order", ())]
        fields, columns = list(map(cell_text, stored)), [_column(node, field) for field in stored]
    return _table(file, [heading, *fields[1:]], columns)


def _table(file: str, headings: list[str], columns: list[list[str]]) -> Table:
    return Table(file, dict(zip(distinct_headings(headings), columns, strict=True)))


def _column(frame: Any, field: str) -> list[str]:
    node = frame[field]
    if _is_array(node):
        return _decoded(node[()], frame.get(f"__categories/{cell_text(field)}"))
    if "codes" in node:
        return _labelled(node["codes"][()], _column(node, "categories"))
    cells = _decoded(node["values"][()], None)
    return ["" if masked else cell for cell, masked in zip(cells, node["mask"][()], strict=True)]


def _decoded(values: np.ndarray, categories: Any) -> list[str]:
    if categories is None:
        return [cell_text(value) for value in values.tolist()]
    return _labelled(values, _decoded(np.atleast_1d(categories[()]), None))


def _labelled(codes: np.ndarray, labels: list[str]) -> list[str]:
    return [labels[code] if code >= 0 else "" for code in codes.tolist()]
