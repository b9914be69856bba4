"""What a study's files hold, and what its row of the sheet then means."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from samesign.formats.cls import Classes
from samesign.formats.matrix import Matrix
from samesign.formats.recognise import read_samples
from samesign.formats.table import Table, distinct_headings, frame_table
from samesign.formats.text import TextFile
from samesign.runtime.notes import InputError, Note
from samesign.studies.describe import Candidates, FileSummary, candidates, describe_file
from samesign.studies.groups import assign_groups, in_subset, named_groups
from samesign.studies.log import Log
from samesign.studies.origin import Origin, Sample
from samesign.studies.samples import Samples, join_samples, orient
from samesign.studies.sheet import COLUMNS, Entry
from samesign_gui.project.sheet import Row, is_set
from samesign_gui.project.work import version_of, versions_of

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 40


@dataclass(frozen=True, eq=False)
class Facts:
    data: FileSummary | None = None
    preview: pd.DataFrame = field(default_factory=pd.DataFrame)
    samples: Samples | None = None
    groups: Candidates = field(default_factory=dict)
    pairs: Candidates = field(default_factory=dict)
    covariates: Candidates = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    versions: dict[Path, int] = field(default_factory=dict)  # of the files read; none until they are

    @property
    def is_results(self) -> bool:
        return self.data is not None and self.data.kind == "results"


def described(path: Path) -> FileSummary:
    """Each version of a file is read once."""
    return _described(path, version_of(path))


@lru_cache(maxsize=64)
def _described(path: Path, _version: int) -> FileSummary:
    return describe_file(path)


def read_facts(row: Row) -> Facts:
    files = [cell for cell in (row["data"], row["samples"]) if isinstance(cell, Path)]
    facts, reading = Facts(versions=versions_of(files)), "data"
    try:
        if row["data"] and not row["data"].is_dir():  # a folder holds one count file a sample
            data = described(row["data"])
            facts = replace(facts, data=data, preview=_preview(data))
        reading = "samples"
        if samples := _samples(row, facts.data):
            groups, pairs, covariates = candidates(samples.table)
            return replace(facts, samples=samples, groups=groups, pairs=pairs, covariates=covariates)
    except InputError as error:
        return replace(facts, notes=tuple(replace(note, field=reading) for note in error.notes))
    return facts


def contrast(row: Row, facts: Facts) -> tuple[str, tuple[Note, ...]]:
    """What "up" means in this study, or else what stands in the way."""
    entry = Entry(**{name: row[name] for name in COLUMNS if is_set(row[name])})
    if facts.notes:
        return "", facts.notes
    try:
        if not (groups := named_groups(entry)):
            return "", ()
        if facts.samples is None:
            return Origin(entry.study, groups).contrast if entry.positive else "", ()
        kept = in_subset(entry, facts.samples.table, Log())
        groups, places = assign_groups(entry, facts.samples, kept, Log())
    except InputError as error:
        return "", error.notes
    samples = tuple(Sample("", groups[place], "") for place in places if place >= 0)
    return Origin(entry.study, groups, samples).contrast, ()


def _samples(row: Row, data: FileSummary | None) -> Samples | None:
    given: Table | Classes | None = None
    if isinstance(row["samples"], pd.DataFrame):
        given = frame_table(row["samples"])
    elif row["samples"]:
        given = read_samples(row["samples"])
    if data and isinstance(data.content, Matrix):
        return join_samples(orient(data.content, given, row["group"], Log()), given, Log())
    if data is None and isinstance(given, Table):  # one count file a sample
        return Samples(np.arange(len(given)), next(iter(given.columns.values())), given)
    return None


def _preview(data: FileSummary) -> pd.DataFrame:
    """The top left of the file, below any remarks."""
    if data.format == "h5ad":
        return pd.DataFrame()
    lines = (line.cells for line in TextFile(data.path).rows())
    rows = list(islice((cells for cells in lines if cells and cells[0][:1] not in ("!", "#")), PREVIEW_ROWS))
    width = max(map(len, rows), default=0)
    rows = [([""] * (width - len(cells)) + cells) for cells in rows if len(cells) >= width - 1]
    if not rows:
        return pd.DataFrame()
    return pd.DataFrame(rows[1:], columns=distinct_headings(rows[0])).iloc[:, :PREVIEW_COLUMNS]
