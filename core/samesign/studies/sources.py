"""Reading the files of one row of the sheet."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from os.path import isdir, isfile
from pathlib import Path

from samesign.formats.cls import Classes
from samesign.formats.headings import SAMPLE_ID, key
from samesign.formats.matrix import Matrix
from samesign.formats.recognise import read_data, read_samples
from samesign.formats.table import Table
from samesign.studies.count_files import count_paths, gather_counts
from samesign.studies.log import Log, problem
from samesign.studies.reported import one_comparison, split_results
from samesign.studies.samples import Samples, join_samples, orient
from samesign.studies.sheet import Entry
from samesign.studies.strays import lift_traits


@dataclass(slots=True, eq=False)
class Sources:
    """What could be read of a study. Whatever is missing has an error in the log."""

    entry: Entry
    log: Log
    files: list[Path] = field(default_factory=list)
    data: Matrix | Table | None = None
    ids: Table | None = None  # the columns that name the rows, the main one first
    samples: Samples | None = None  # of a matrix
    roles: dict[str, str] = field(default_factory=dict)  # of a table of results


def read_sources(entry: Entry) -> Sources:
    log = Log(entry.study)
    given = (entry.data, entry.samples, entry.annotation)
    found = Sources(entry, log, _existing(path for path in given if isinstance(path, Path)))
    described = None
    with log.attempt("samples"):
        described = None if entry.samples is None else read_samples(entry.samples)
        log.add(described.notes if isinstance(described, Table) else (), "samples")
    samples_read = not log.failed
    with log.attempt("data"):
        if entry.data is None and not samples_read:
            return found
        data = _read_data(entry, described, found.files)
        log.add(data.notes, "data")
        if isinstance(data, Table):
            data = one_comparison(entry, data, log)
            found.ids, found.roles = split_results(data, entry.columns)
            found.data = data
        elif samples_read:
            matrix = orient(data, described, entry.group, log)
            found.data = matrix = lift_traits(matrix, _named_columns(entry, described), log)
            found.ids = matrix.rows
            found.samples = join_samples(matrix, described, log)
    return found


def _existing(paths: Iterable[Path]) -> list[Path]:
    return list(filter(isfile, paths))  # Path's own test raises on a long name or a closed folder


def _read_data(entry: Entry, described: Table | Classes | None, files: list[Path]) -> Matrix | Table:
    is_folder = isinstance(entry.data, Path) and isdir(entry.data)  # noqa: PTH112  (see _existing)
    no_matrix = (
        entry.data is None or is_folder or (isinstance(entry.data, Path) and entry.data == entry.samples)
    )
    if isinstance(described, Table) and described.find("file") and no_matrix:
        beside = entry.samples.parent if isinstance(entry.samples, Path) else Path()
        paths = count_paths(described, Path(str(entry.data)) if is_folder else beside)
        files += _existing(paths)
        return gather_counts(described, paths)
    if entry.data is None:
        remedy = (
            "Give a matrix or a table of results, or a sample table whose column 'file' names count files."
        )
        raise problem("The sheet gives no `data`.", remedy)
    as_results = bool(entry.columns or (entry.positive and described is None and not entry.group))
    return read_data(entry.data, _sample_keys(described), as_results=as_results)


def _named_columns(entry: Entry, described: Table | Classes | None) -> list[str]:
    """The columns that the sheet names, where only the matrix can have them."""
    text = ",".join([entry.group, entry.pair, entry.covariates])
    return [] if isinstance(described, Table) else re.split("[,;()]", text)


def _sample_keys(described: Table | Classes | None) -> Collection[str]:
    if not isinstance(described, Table):
        return ()
    names = described.columns[described.find(*SAMPLE_ID) or next(iter(described.columns))]
    return set(map(key, names))
