"""What a file holds, before any study sheet speaks of it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from samesign.formats.cls import Classes, is_cls, read_cls
from samesign.formats.delimited import QUANTIFIERS
from samesign.formats.gene_sets import read_gene_sets
from samesign.formats.geo import is_geo
from samesign.formats.h5ad import read_h5ad
from samesign.formats.headings import SAMPLE_ID
from samesign.formats.matrix import Matrix
from samesign.formats.recognise import Kind, plain_kind, read_annotation, read_data, read_marked, read_samples
from samesign.formats.results import tool_of
from samesign.formats.table import Table
from samesign.formats.text import HDF5, TextFile, signature
from samesign.runtime.notes import Note
from samesign.studies.groups import group_columns
from samesign.studies.identifiers import SUMMARY, id_kind, spell_all
from samesign.studies.labels import fold, tally
from samesign.studies.log import Log
from samesign.studies.measured import is_array
from samesign.studies.reported import id_columns
from samesign.studies.samples import orient
from samesign.studies.scale import guess_scale
from samesign.studies.strays import check_magnitude, lift_traits

Candidates = dict[str, dict[str, int]]  # heading -> label -> number of samples


@dataclass(frozen=True, slots=True, eq=False)
class FileSummary:
    path: Path
    format: str
    kind: Kind
    scale: str = ""  # a matrix's likely `scale`; "" if it is unclear
    id_kind: str = ""
    gene_count: int = 0  # its rows, before they are mapped to genes
    samples: tuple[str, ...] = ()  # none for a CLS file, which goes by position
    groups: Candidates = field(default_factory=dict)
    pairs: Candidates = field(default_factory=dict)
    covariates: Candidates = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    # A matrix without its values; a sample table, an annotation, or the id columns of a table of results.
    content: Matrix | Table | Classes | None = field(default=None, repr=False)


def describe_file(path: str | Path) -> FileSummary:
    """Raises InputError if the file cannot be read as anything."""
    path = Path(path)
    if signature(path) == HDF5:
        return _of_matrix(path, read_h5ad(path))
    text = TextFile(path)
    if is_cls(text):
        classes = read_cls(text)
        groups = {"group": tally(classes.names or classes.labels)}
        notes = (replace(classes.doubt, level="warning"),) if classes.doubt else ()
        return FileSummary(path, "CLS", "samples", groups=groups, notes=notes, content=classes)
    content: Matrix | Table | Classes | None = read_marked(text)
    if isinstance(content, Table) and is_geo(text):
        if "sample" in content.columns:
            return _of_samples(FileSummary(path, "GEO series matrix", "samples", content=content), content)
        return _of_ids(path, "GEO platform", "annotation", content)
    if content is None:
        match plain_kind(text):
            case "study sheet":
                return FileSummary(path, "table", "study sheet")
            case "gene sets":
                form, sets = read_gene_sets(text)
                members = sorted({member.strip() for _, members in sets for member in members} - {""})
                return FileSummary(path, form, "gene sets", id_kind=id_kind(members), gene_count=len(members))
            case "annotation":
                return _of_ids(path, "table", "annotation", read_annotation(path))
            case "samples":
                table = read_samples(path)
                assert isinstance(table, Table)
                return _of_samples(FileSummary(path, "table", "samples", content=table), table)
        content = read_data(path)
    if isinstance(content, Matrix):
        return _of_matrix(path, content)
    assert isinstance(content, Table)
    ids = id_columns(content, ())
    return _of_ids(path, tool_of(content), "results", replace(ids, notes=content.notes))


def _of_ids(path: Path, form: str, kind: Kind, table: Table) -> FileSummary:
    ids = next(iter(table.columns.values()))
    return FileSummary(
        path, form, kind, id_kind=id_kind(ids), gene_count=len(ids), notes=table.notes, content=table
    )


def _of_matrix(path: Path, matrix: Matrix) -> FileSummary:
    matrix = lift_traits(orient(matrix, None, "", Log()), (), Log())
    summaries = spell_all(matrix.row_names)[1] == SUMMARY
    matrix.values[summaries] = np.nan
    check_magnitude(matrix.values, matrix.row_names, matrix.file)
    summary = FileSummary(
        path,
        matrix.format,
        "matrix",
        "counts" if matrix.format in QUANTIFIERS else guess_scale(matrix.values, from_array=is_array(matrix)),
        id_kind(matrix.row_names),
        int((~summaries).sum()),
        notes=matrix.notes,
        content=replace(matrix, values=np.empty((0, 0))),
    )
    return _of_samples(summary, matrix.columns)


def _of_samples(summary: FileSummary, table: Table) -> FileSummary:
    names = table.columns[table.find(*SAMPLE_ID) or next(iter(table.columns))]
    groups, pairs, covariates = candidates(table)
    return replace(summary, samples=tuple(names), groups=groups, pairs=pairs, covariates=covariates)


def candidates(table: Table) -> tuple[Candidates, Candidates, Candidates]:
    """The columns that could hold a sample table's groups, its pairs and its covariates."""
    columns = group_columns(table)
    groups = {heading: tally(labels) for heading, labels in columns.items()}
    pairs, covariates = {}, {}
    for heading, cells in table.columns.items():
        counts = tally(cells)
        if 1 < len(counts) < sum(counts.values()) or (len(counts) > 1 and table.is_numeric(heading)):
            covariates[heading] = counts
        if len(counts) > 2 and any(_are_partners(cells, labels) for labels in columns.values()):
            pairs[heading] = counts
    return groups, pairs, covariates


def _are_partners(subjects: list[str], labels: list[str]) -> bool:
    """Whether most samples share their subject with others, never of their own group."""
    known = [
        (fold(one), fold(label))
        for one, label in zip(subjects, labels, strict=True)
        if fold(one) and fold(label)
    ]
    return len(set(known)) == len(known) and 0 < len({subject for subject, _ in known}) <= 0.7 * len(known)
