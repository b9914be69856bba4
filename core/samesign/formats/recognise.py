"""Each file goes to its reader by what it holds, never by its name."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Literal

import pandas as pd

from samesign.formats import headings, results
from samesign.formats.cls import Classes, is_cls, read_cls
from samesign.formats.delimited import frame_matrix, read_delimited, sort_columns
from samesign.formats.gct import is_gct, read_gct
from samesign.formats.gene_sets import holds_gene_sets
from samesign.formats.geo import is_geo, read_geo
from samesign.formats.h5ad import anndata_matrix, is_anndata, read_h5ad
from samesign.formats.layout import Layout, find_layout
from samesign.formats.matrix import Matrix
from samesign.formats.odf import is_odf, read_odf
from samesign.formats.refusal import MAX_FEATURES, check_size, refusal
from samesign.formats.res import is_res, read_res
from samesign.formats.table import Source, Table, fill_table, frame_table, read_table
from samesign.formats.text import HDF5, TextFile, signature, take_head

Kind = Literal["matrix", "results", "samples", "annotation", "gene sets", "study sheet"]

SAMPLE_HEADINGS = frozenset({*headings.SAMPLE_ID, *headings.GROUP, "file", "batch", "patient", "pair"})
_GENE_HEADINGS = frozenset(headings.GENE_ID + headings.SYMBOL)


def read_data(source: Source, samples: Collection[str] = (), *, as_results: bool = False) -> Matrix | Table:
    """A matrix, or a table of results. `samples` holds the keys of the sample names to expect."""
    if is_anndata(source):
        return anndata_matrix(source)
    if isinstance(source, pd.DataFrame):
        is_results = as_results or results.holds_results(map(str, source.columns))
        return frame_table(source) if is_results else frame_matrix(source)
    if signature(Path(source)) == HDF5:
        return read_h5ad(Path(source))
    text = TextFile(source)
    if is_cls(text):
        raise refusal(text.name, "This CLS file holds labels, not values.", "Give it under `samples`.")
    data = read_marked(text) or _read_plain(text, samples, as_results)
    if isinstance(data, Table) and is_geo(text):
        raise refusal(
            text.name,
            "This GEO file holds no expression values; for RNA-seq, GEO keeps them in a supplementary file.",
            "Give the table of counts under `data`. A series matrix can go under `samples`, "
            "and a platform table under `annotation`.",
        )
    return replace(data, notes=(*text.notes, *data.notes))


def read_marked(text: TextFile) -> Matrix | Table | None:
    """Read a file whose first line says what it is."""
    for fits, read in ((is_gct, read_gct), (is_res, read_res), (is_odf, read_odf), (is_geo, read_geo)):
        if fits(text):
            return read(text)
    return None


def _data_layout(text: TextFile, samples: Collection[str] = ()) -> Layout:
    known = {word for word in results.HEADINGS if len(word) > 2}
    known |= {word for word in samples if not word.isdecimal()}
    return results.with_galaxy_header(find_layout(text.rows(), text.name, known))


def plain_kind(text: TextFile) -> Kind:
    """What a file with no mark of its format holds, when no study sheet says."""
    layout = _data_layout(text)
    words = set(map(headings.key, layout.header))
    if {"study", "data"} <= words:
        return "study sheet"
    if results.holds_results(layout.header):
        return "results"
    labels, numeric = sort_columns(layout)
    of_samples = not words.isdisjoint(SAMPLE_HEADINGS - _GENE_HEADINGS) and words.isdisjoint(headings.SYMBOL)
    head = [row.cells for row in take_head(text.rows()) if not row.text.startswith("#")]
    if head and not of_samples and words.isdisjoint(_GENE_HEADINGS) and holds_gene_sets(head):
        return "gene sets"
    others = [at for at in labels[1:] if headings.key(layout.header[at]) not in headings.ABOUT_GENES]
    if of_samples:
        only_values = not others and len(numeric) > 1 and words.isdisjoint(headings.GROUP)
        return "matrix" if only_values or len(numeric) >= max(20, 5 * len(others)) else "samples"
    if len(numeric) > len(others) or (numeric and not layout.headed):
        return "matrix"
    return "annotation" if text.count_lines(200) > 200 or not words.isdisjoint(headings.SYMBOL) else "samples"


def _read_plain(text: TextFile, samples: Collection[str], as_results: bool) -> Matrix | Table:
    layout = _data_layout(text, samples)
    has_samples = sum(headings.key(heading) in samples for heading in layout.header) >= 4
    if not as_results and (has_samples or not results.holds_results(layout.header)):
        return read_delimited(text, layout, samples)
    check_size(text.name, features=text.count_lines(MAX_FEATURES + 1_000) - 1_000)
    table = fill_table(layout, text.name)
    check_size(text.name, features=len(table))
    return table


def read_samples(source: Source) -> Table | Classes:
    """A sample table or a CLS file. A series matrix gives what it says of its samples."""
    if isinstance(source, pd.DataFrame):
        return frame_table(source)
    text = TextFile(source)
    if is_cls(text):
        return read_cls(text)
    found = read_geo(text, values=False) if is_geo(text) else read_table(text, SAMPLE_HEADINGS)
    return found.columns if isinstance(found, Matrix) else found


def read_annotation(source: Source) -> Table:
    """A GPL, CHIP, gene_info or HGNC file, or any table that sets one kind of id beside another."""
    if isinstance(source, pd.DataFrame):
        return frame_table(source)
    text = TextFile(source)
    found = read_geo(text, probes=True) if is_geo(text) else read_table(text, _GENE_HEADINGS)
    table = found.rows if isinstance(found, Matrix) else found
    is_data = table.headed and len(table.columns) == 2 and not table.find(*_GENE_HEADINGS, "column 1")
    return table.without_header() if is_data and any(map(str.isdigit, next(iter(table.columns)))) else table
