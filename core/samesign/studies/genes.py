"""From a file's rows to one row a gene, counting every row that is lost."""

from collections import Counter
from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import pandas as pd

from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.notes import counted, listed
from samesign.studies.annotation import Annotation
from samesign.studies.identifiers import NO_ID, Texts, dates_among, id_kind, shuffled_rank, spell_all
from samesign.studies.log import Log, problem

UNLISTED = "not in the annotation"
NO_GENE = "no gene in the annotation"
NO_VALUES = "no values"
REPEATED = "another row stands for its gene"
AVERAGED = "averaged with another row of its gene"
SUMMED = "added to another row of its gene"


@dataclass(frozen=True, slots=True, eq=False)
class Naming:
    """Each row's gene; or '', with the reason."""

    genes: Texts
    reasons: Texts

    def without(self, rows: Bools, reason: str) -> "Naming":
        newly = rows & (self.reasons == "")
        return Naming(np.where(newly, "", self.genes), np.where(newly, reason, self.reasons))

    def lost(self) -> dict[str, int]:
        return dict(Counter(filter(None, self.reasons.tolist())).most_common())


def name_rows(cells: list[str], annotation: Annotation | None, log: Log) -> Naming:
    naming = Naming(*spell_all(cells))
    if dates := dates_among(cells):
        log.warn(
            f"A spreadsheet seems to have turned {counted(len(dates), 'gene symbol')} into dates: "
            f"{listed(dates)}. They match no real symbol, "
            "and those that could be either of two genes are left out.",
            "To keep them, use a copy of the file that no spreadsheet has saved.",
            "data",
        )
    if hidden := list(map(repr, filterfalse(str.isprintable, cells))):
        cause = f"An invisible character keeps {listed(hidden)} from matching the plain spelling."
        log.warn(cause, "Type the id again in the file.", "data")
    return naming if annotation is None else _annotated(naming, annotation, log)


def _annotated(naming: Naming, annotation: Annotation, log: Log) -> Naming:
    ids = naming.genes.tolist()
    heading, table = annotation.key_column(ids), annotation.table
    if heading == annotation.column:
        return naming  # they are genes already
    lookup = annotation.lookup(heading) if heading else {}
    named = list(filter(None, ids))
    found = sum(name in lookup for name in named)
    if found <= 0.02 * min(len(named), len(table)):
        theirs = listed((cells[0] for cells in table.columns.values() if 0 < len(cells[0]) < 30), 5)
        cause = f"It holds {found or 'none'} of the study's ids, such as {listed(named[:3])}"
        cause += f"; its first row has {theirs}."
        raise problem(cause, "Give the annotation of this study's platform.", "annotation", table.file)
    genes, reasons = spell_all([lookup.get(name, "") for name in ids])
    reasons[(reasons == NO_ID) | (genes == "NA")] = NO_GENE
    reasons[[name not in lookup for name in ids]] = UNLISTED
    reasons = np.where(naming.reasons != "", naming.reasons, reasons)
    log.info(
        f"Its ids were mapped from {heading!r} to {annotation.column!r} of {table.file}.", field="annotation"
    )
    if found < 0.5 * min(len(named), len(table)):
        cause = f"The annotation holds only {found:,} of the study's {len(named):,} ids."
        log.warn(cause, "Check that it is the one for this platform and species.", "annotation")
    return Naming(np.where(reasons == "", genes, ""), reasons)


def keep_best(naming: Naming, merit: Floats, ids: list[str], reason: str = REPEATED) -> Naming:
    """Of each gene's rows, keep the one of highest merit. Ties go by id, so the rows' order never matters."""
    repeated = np.flatnonzero(
        pd.Index(naming.genes, dtype=object).duplicated(keep=False) & (naming.genes != "")
    )
    ranked = repeated[np.lexsort((shuffled_rank([ids[at] for at in repeated]), -merit[repeated]))]
    dropped = np.zeros(len(ids), dtype=bool)
    dropped[ranked[pd.Index(naming.genes[ranked], dtype=object).duplicated()]] = True
    return naming.without(dropped, reason)


def add_repeats(naming: Naming, values: Floats) -> Naming:
    """Add each gene's later rows of counts to its first, in place."""
    first, later = _repeats(naming)
    np.add.at(values, first[later], values[later])
    return naming.without(later, SUMMED)


def average_repeats(naming: Naming, values: Floats) -> Naming:
    """Put the mean of each gene's rows in its first, in place.

    Probes differ in level, so where one is missing, the others' departures from their own levels stand in.
    """
    first, later = _repeats(naming)
    rows = np.flatnonzero(np.isin(first, first[later]))
    probes = pd.DataFrame(values[rows])
    level = probes.mean(axis=1)
    departures = probes.sub(level, axis=0).groupby(first[rows]).mean()
    values[departures.index] = departures.add(level.groupby(first[rows]).mean(), axis=0)
    return naming.without(later, AVERAGED)


def _repeats(naming: Naming) -> tuple[Ints, Bools]:
    """For each row, its gene's first row, and whether it is a later one."""
    codes = pd.factorize(naming.genes)[0]
    first = np.unique(codes, return_index=True)[1][codes]
    return first, (first != np.arange(len(codes))) & (naming.genes != "")


def finish(naming: Naming, rule: str, log: Log) -> tuple[Ints, pd.Index, str]:
    """The rows kept, their genes and the kind of those. `rule` says which of a gene's rows is kept."""
    rows, lost = np.flatnonzero(naming.genes != ""), naming.lost()
    reasons = "; ".join(f"{why}: {count:,}" for why, count in lost.items())
    if not len(rows):
        raise problem(f"None of its rows is a gene with values ({reasons}).", "Check the file.", "data")
    if lost:
        kept = f" Of a gene's rows, {rule} is kept." if REPEATED in lost else ""
        log.info(
            f"{len(naming.genes):,} rows gave {counted(len(rows), 'gene')} ({reasons}).{kept}", field="data"
        )
    genes = naming.genes[rows].tolist()
    return rows, pd.Index(genes, name="gene"), id_kind(genes)
