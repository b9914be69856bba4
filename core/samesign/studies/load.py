"""A study sheet, made into checked studies."""

from collections.abc import Sequence
from itertools import islice, product
from pathlib import Path

import pandas as pd

from samesign.formats.headings import GENE_ID
from samesign.formats.matrix import Matrix
from samesign.formats.recognise import read_annotation
from samesign.formats.table import Source, Table
from samesign.runtime.notes import InputError, by_severity
from samesign.runtime.parallel import map_items
from samesign.studies.annotation import Annotation, symbol_column
from samesign.studies.copies import is_table_of, mark_copies
from samesign.studies.genes import Naming, name_rows
from samesign.studies.identifiers import are_row_numbers, id_kind
from samesign.studies.log import Log, problem
from samesign.studies.matching import match_genes
from samesign.studies.measured import make_study
from samesign.studies.reported import make_reported
from samesign.studies.sheet import Entry, read_sheet
from samesign.studies.sources import Sources, read_sources
from samesign.studies.study import Collection, ReportedStudy, Study


def load_collection(sheet: str | Path | pd.DataFrame, *, contrast: bool = True) -> Collection:
    """Read and check every study of a sheet. Problems become notes; a study with an error is left out.

    With `contrast=False` a study need not name its case and control, and then keeps all its samples; tables
    of results, which have none, are left out. Raises InputError only if the sheet itself cannot be used.
    """
    read = read_sheet(sheet)
    sources = map_items(_read, None, read.entries, stage="Reading studies")
    annotations = _annotations(sources)
    kinds = _fixed_kinds(sources, annotations)
    built = map_items(_build, (kinds, contrast), zip(sources, annotations, strict=True))

    in_use = tuple(dict.fromkeys(filter(None, annotations)))
    renamed = {old: new for annotation in in_use for old, new in annotation.renamed().items()}
    logs = [source.log for source, study in zip(sources, built, strict=True) if study]
    matched = mark_copies(match_genes([study for study in built if study], renamed, logs))
    _refuse_own_tables(matched, logs)
    notes = by_severity([*read.notes, *(note for source in sources for note in source.log.notes)])
    failed = {note.study for note in notes if note.level == "error"}
    files = [] if isinstance(sheet, pd.DataFrame) else [Path(sheet)]
    files += [path for source in sources for path in source.files]
    studies = tuple(study for study in matched if study.name not in failed)
    return Collection(studies, notes, tuple(dict.fromkeys(files)), in_use)


def _refuse_own_tables(studies: Sequence[Study | ReportedStudy], logs: Sequence[Log]) -> None:
    for (table, log), study in product(zip(studies, logs, strict=True), studies):
        if isinstance(table, ReportedStudy) and isinstance(study, Study) and is_table_of(table, study):
            cause = f"Its effects are too like those of {study.name} to come from other samples."
            log.error(cause, "One study counted twice fakes replication. Keep one of them.", "data")


def _read(_: None, entry: Entry) -> Sources:
    return read_sources(entry)


def _read_annotation(_: None, source: Source) -> Table | InputError:
    try:
        return read_annotation(source)
    except InputError as error:
        return error


def _annotations(sources: Sequence[Sources]) -> list[Annotation | None]:
    """Each study's annotation. A file that several share is read and indexed once."""

    def identity(source: object) -> object:
        return source if isinstance(source, Path) else id(source)

    given = {identity(found.entry.annotation): found.entry.annotation for found in sources}
    files = {name: source for name, source in given.items() if source is not None}
    tables = dict(zip(files, map_items(_read_annotation, None, files.values()), strict=True))
    shared: dict[tuple[int, str], Annotation] = {}
    annotations: list[Annotation | None] = [None] * len(sources)
    for at, found in enumerate(sources):
        table = tables.get(identity(found.entry.annotation))
        with found.log.attempt("annotation"):
            if isinstance(table, InputError):
                raise table
            if table is not None:
                found.log.add(table.notes, "annotation")
                ids = next(iter(found.ids.columns.values())) if found.ids else ()
                annotation = Annotation.of(table, found.entry.annotation_column, ids)
                annotations[at] = shared.setdefault((id(table), annotation.column), annotation)
    return annotations


def _id_columns(found: Sources) -> dict[str, str]:
    """The headings of the file's own columns of ids, by kind; that of its row names first."""
    if found.ids is None:
        return {}
    ids = found.ids
    first = next(iter(ids.columns))
    if column := found.entry.annotation_column:
        heading = ids.find(column) or first
        return {id_kind(ids.columns[heading]): heading}
    named = filter(None, map(ids.find, GENE_ID))
    genes = (heading for heading in (first, *named) if not are_row_numbers(ids.columns[heading]))
    columns = {id_kind(ids.columns[heading]): heading for heading in islice(genes, 1)}
    for other in filter(None, (ids.find(word) for word in GENE_ID if "entrez" in word or "ensembl" in word)):
        columns.setdefault(id_kind(ids.columns[other]), other)
    if symbols := symbol_column(ids, described="symbol" not in columns):
        columns["symbol"] = symbols
    return columns


def _fixed_kinds(sources: Sequence[Sources], annotations: Sequence[Annotation | None]) -> set[str]:
    """The kinds of id of the studies that have no choice, which the others should then use."""
    kinds = set()
    for found, annotation in zip(sources, annotations, strict=True):
        if annotation:
            kinds.add(id_kind(annotation.table.columns[annotation.column]))
        elif len(own := _id_columns(found)) == 1:
            kinds.update(own)
    return kinds


def _name_rows(found: Sources, ids: Table, annotation: Annotation | None, kinds: set[str]) -> Naming:
    first = heading = next(iter(ids.columns))
    if found.entry.annotation is None and found.entry.annotation_column:
        heading = ids.require(found.entry.annotation_column, "annotation_column")
    elif found.entry.annotation is None:
        own = _id_columns(found)
        if not own:
            remedy = "Add a column of gene ids, or give the platform's table under `annotation`. "
            remedy += f"If all studies number their genes alike, write {first} under `annotation_column`."
            raise problem("Its rows are numbered, and no column names the genes.", remedy, "data", ids.file)
        fitting = [kind for kind in own if kind in kinds] or list(own)
        heading = own["symbol" if "symbol" in fitting else fitting[0]]
    elif annotation and are_row_numbers(ids.columns[first]):
        heading = _numbered_rows(found, ids, annotation)
    if heading != first:
        found.log.info(f"Its genes are named by its column {heading!r}.", field="annotation_column")
    return name_rows(ids.columns[heading], annotation, found.log)


def _numbered_rows(found: Sources, ids: Table, annotation: Annotation) -> str:
    """The column to look up. Numbers mean something only to a table that numbers the same probes."""
    first, table = next(iter(ids.columns)), annotation.table
    key_column = annotation.key_column(ids.columns[first])
    is_other = ids.platform and table.platform and ids.platform != table.platform
    if key_column and are_row_numbers(table.columns[key_column]) and not is_other:
        return first
    if own := _id_columns(found):
        return next(iter(own.values()))
    theirs = f"is of {table.platform}, not {ids.platform}" if is_other else "does not list numbered probes"
    remedy = "Add a column of gene ids, or give the table of this study's own platform."
    raise problem(f"Its rows are numbered, and {table.file} {theirs}.", remedy, "annotation", ids.file)


def _build(
    shared: tuple[set[str], bool], item: tuple[Sources, Annotation | None]
) -> Study | ReportedStudy | None:
    (kinds, contrast), (found, annotation) = shared, item
    entry, log, data, ids = found.entry, found.log, found.data, found.ids
    found.data = None  # a matrix is freed as soon as its study no longer needs it
    if data is None or ids is None:
        return None
    if isinstance(data, Table) and not contrast:
        log.warn("It is a table of results, with no samples, and so is left out.", field="data")
        return None
    naming = None
    with log.attempt("annotation"):
        naming = _name_rows(found, ids, annotation, kinds)
    with log.attempt("data"):
        if not isinstance(data, Matrix):
            return make_reported(entry, data, ids, found.roles, naming, log)
        if found.samples:
            return make_study(entry, data, found.samples, naming, log, contrast=contrast)
    return None
