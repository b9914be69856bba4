"""A study's design: its samples with their groups, pairs and covariates, checked so that it can be fitted."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from samesign.formats.numbers import is_number
from samesign.formats.table import Table
from samesign.runtime.arrays import Bools, Floats, Ints
from samesign.runtime.notes import counted, listed
from samesign.studies.groups import all_groups, assign_groups, in_subset
from samesign.studies.labels import fold, tally
from samesign.studies.log import Log, problem
from samesign.studies.samples import Samples
from samesign.studies.sheet import Entry

# Numbers under these headings are names, not amounts.
_CATEGORY = re.compile(
    r"batch|plate|lane|run|site|cent(re|er)|chip|slide|flowcell|cohort|donor|patient|subject|individual|litter"
    r"|replicate|block|cluster|race|ethnic|type|(^|[\W_])id$",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"(?<![a-z])(age|rin|pmi|bmi)|weight|time|score|dose", re.IGNORECASE)
_WITH_UNIT = re.compile(r"([\d.]+) ?([a-z%][a-z/ .]*)")
_MOST_CODES = 12
_NEGLIGIBLE = 1e-7
_DECLARED = re.compile(r"(factor|number)\((.+)\)", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Design:
    kept: Ints  # places among the joined samples
    groups: tuple[str, ...]
    group: Ints
    pair: Ints | None = None
    covariates: Floats | None = None
    named: bool = True  # whether the sheet names the groups


def make_design(entry: Entry, samples: Samples, log: Log, *, contrast: bool) -> Design:
    table = _without_units(samples.table)
    chosen = in_subset(entry, samples.table, log)
    if not (contrast or entry.case or entry.control or entry.order):
        groups, group = all_groups(entry, samples, chosen)
        return Design(np.flatnonzero(chosen), groups, group[chosen], named=False)
    groups, group = assign_groups(entry, samples, chosen, log)
    covariates = _covariate_kinds(entry.covariates, table)
    chosen = group >= 0
    for heading in covariates:
        lacking = chosen & np.array([not fold(cell) for cell in table.columns[heading]])
        chosen = _without(chosen, lacking, samples, f"with no {heading!r}", "covariates", log)
    pair = None
    if entry.pair:
        chosen, pair = _pairs(table.require(entry.pair, "pair"), samples, chosen, groups, group, log)
    kept = np.flatnonzero(chosen)
    group = group[kept]
    _check_sizes(groups, group, paired=pair is not None)
    columns = _covariate_columns(table.take(kept.tolist()), covariates, groups, group, pair, log)
    return Design(kept, groups, group, pair, columns)


def _without(chosen: Bools, dropped: Bools, samples: Samples, why: str, field: str, log: Log) -> Bools:
    if dropped.any():
        names = [samples.names[at] for at in np.flatnonzero(dropped)]
        remedy = f"To keep them, complete the sample table or empty `{field}` in the sheet."
        log.warn(f"Left out {counted(len(names), 'sample')} {why}: {listed(names, 10)}.", remedy, field)
    return chosen & ~dropped


def _pairs(
    heading: str, samples: Samples, chosen: Bools, groups: tuple[str, ...], group: Ints, log: Log
) -> tuple[Bools, Ints]:
    """The samples whose subject has one sample of each group, and their subjects."""
    cells = samples.table.columns[heading]
    subject = pd.factorize(np.array([fold(cell) for cell in cells], dtype=object))[0]
    named = chosen & np.array([bool(fold(cell)) for cell in cells])
    counts = np.zeros((len(cells), len(groups)), dtype=np.int64)
    np.add.at(counts, (subject[named], group[named]), 1)
    if (counts > 1).any():
        who, where = np.argwhere(counts > 1)[0]
        places = np.flatnonzero(named & (subject == who) & (group == where))
        raise problem(
            f"{heading} {cells[places[0]]!r} has {len(places)} samples in the group {groups[where]!r}: "
            f"{listed(samples.names[at] for at in places)}.",
            f"A pair has one sample of each group. Keep one, or give {heading!r} under `covariates` instead.",
            "pair",
            samples.table.file,
        )
    whole = named & (counts.min(axis=1) > 0)[subject]
    if not whole.any():
        cause = f"No {heading!r} has a sample in each group."
        raise problem(
            cause, "Name the column that partners share, or empty `pair`.", "pair", samples.table.file
        )
    chosen = _without(chosen, chosen & ~whole, samples, "with no partner", "pair", log)
    return chosen, pd.factorize(subject[chosen])[0].astype(np.int64)


def _check_sizes(groups: tuple[str, ...], group: Ints, *, paired: bool) -> None:
    sizes = np.bincount(group, minlength=len(groups))
    if sizes.min() < 2:
        found = listed(f"{size} in {name!r}" for name, size in zip(groups, sizes, strict=True))
        need = "two whole pairs" if paired else "two samples in each group"
        raise problem(f"It has too few samples: {found}.", f"A test needs at least {need}.", "samples")


def _covariate_kinds(text: str, table: Table) -> dict[str, bool]:
    """Each covariate's heading, and whether it is an amount rather than a category."""
    kinds = {}
    for name in [text] if table.find(text) and text else filter(None, map(str.strip, re.split("[,;]", text))):
        declared = _DECLARED.fullmatch(name)
        heading = table.require(declared[2].strip() if declared else name, "covariates")
        kinds[heading] = declared[1].lower() == "number" if declared else _is_amount(table, heading)
    return kinds


def _is_amount(table: Table, heading: str) -> bool:
    """A few whole numbers, each repeated, may be codes. As a category they fit whichever they are."""
    cells = list(filter(None, map(fold, table.columns[heading])))
    levels = set(cells)
    # One cell such as "unknown" or "90+" among many ages is a fault to name, not a category.
    if not (all(map(is_number, levels)) or (table.is_numeric(heading) and len(levels) > 8)):
        return False
    are_codes = all(map(str.isdecimal, levels)) and len(levels) <= min(_MOST_CODES, len(cells) / 2)
    return bool(_AMOUNT.search(heading)) or not (are_codes or _CATEGORY.search(heading))


def _without_units(table: Table) -> Table:
    """The table with '45 years' as '45', where a column of amounts has one unit throughout."""
    columns = dict(table.columns)
    for heading in filter(_AMOUNT.search, table.columns):
        parts = {cell: _WITH_UNIT.fullmatch(fold(cell)) for cell in columns[heading] if fold(cell)}
        if len({part and part[2].rstrip("s.") for part in parts.values()}) == 1:
            columns[heading] = [part[1] if (part := parts.get(cell)) else cell for cell in columns[heading]]
    return replace(table, columns=columns)


def _covariate_columns(
    table: Table, kinds: dict[str, bool], groups: tuple[str, ...], group: Ints, pair: Ints | None, log: Log
) -> Floats | None:
    """Columns that add to the design's rank. One that would take the groups' place is an error."""
    effects = _centred(np.eye(len(groups))[group][:, 1:], pair)
    kept = basis = np.empty((len(group), 0))  # `basis` is orthonormal, and spans what `kept` adds
    for heading, is_amount in kinds.items():
        columns = _encoded(table, heading, is_amount)
        before = kept.shape[1]
        for column, centred in zip(columns.T, _centred(columns, pair).T, strict=True):
            new = _beyond(basis, centred)
            if (size := np.linalg.norm(new)) > _NEGLIGIBLE:
                kept, basis = np.column_stack([kept, column]), np.column_stack([basis, new / size])
        if np.linalg.matrix_rank(_beyond(basis, effects), tol=_NEGLIGIBLE) < effects.shape[1]:
            raise _confounded(table, heading, groups, group)
        if kept.shape[1] == before:
            reason = (
                "the pairs or the other covariates account for it" if columns.any() else "it never varies"
            )
            log.info(f"The covariate {heading!r} changes nothing: {reason}.", field="covariates")
        else:
            kind = "a number" if is_amount else f"a category with {columns.shape[1] + 1} levels"
            other = f"{'factor' if is_amount else 'number'}({heading})"
            remedy = f"Write {other} for the other reading." if table.is_numeric(heading) else ""
            log.info(f"The covariate {heading!r} is fitted as {kind}.", remedy, "covariates")
    baselines = 1 if pair is None else pair.max() + 1
    if len(group) <= baselines + effects.shape[1] + kept.shape[1]:
        cause = (
            f"Its {len(group)} samples are too few for these covariates: none is left to measure the noise."
        )
        raise problem(cause, "Name fewer covariates.", "covariates")
    return np.ascontiguousarray(kept) if kept.size else None


def _encoded(table: Table, heading: str, is_amount: bool) -> Floats:
    if is_amount:
        values = table.numbers(heading)
        if not np.isfinite(values).all():
            where = table.place(int(np.argmin(np.isfinite(values))), heading)
            raise problem(
                f"There is no number at {where}.", "Give one, or write NA.", "covariates", table.file
            )
        return ((values - values.mean()) / (values.std() or 1) * (np.ptp(values) > 0))[:, None]
    levels, codes = np.unique([fold(cell) for cell in table.columns[heading]], return_inverse=True)
    return (codes[:, None] == np.arange(1, len(levels))).astype(np.float64)


def _centred(columns: Floats, pair: Ints | None) -> Floats:
    """What is left of the columns once the mean, or each subject's mean, is taken out."""
    if pair is None:
        return columns - columns.mean(axis=0)
    sums = np.zeros((pair.max() + 1, columns.shape[1]))
    np.add.at(sums, pair, columns)
    return columns - (sums / np.bincount(pair)[:, None])[pair]


def _beyond(basis: Floats, columns: Floats) -> Floats:
    """The part of the columns that the basis does not span."""
    return columns - basis @ (basis.T @ columns)


def _confounded(table: Table, heading: str, groups: tuple[str, ...], group: Ints) -> Exception:
    cells = np.array(table.columns[heading], dtype=object)
    levels = (
        listed(tally(cells[group == at].tolist()), 4).replace(" and ", " or ") for at in range(len(groups))
    )
    spread = listed(
        f"every {name!r} sample has {heading} {held}" for name, held in zip(groups, levels, strict=True)
    )
    return problem(
        f"The covariate {heading!r} is confounded with the groups, alone or with those before it: {spread}, "
        "so their effects cannot be separated.",
        "Correct the sample table, or leave out the study. "
        "Without the covariate, its effect counts as the groups'.",
        "covariates",
        table.file,
    )
