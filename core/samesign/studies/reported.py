"""A published table of results, made into a ReportedStudy."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.special import stdtr

from samesign.formats.headings import key
from samesign.formats.matrix import names_first
from samesign.formats.numbers import is_number, parse_numbers
from samesign.formats.refusal import refusal
from samesign.formats.results import ROLES, Z_HEADINGS, find_roles, tool_of
from samesign.formats.table import Table
from samesign.runtime.arrays import Floats
from samesign.runtime.notes import InputError, counted, listed
from samesign.studies.fingerprints import fingerprints
from samesign.studies.genes import Naming, finish, keep_best
from samesign.studies.groups import in_subset, named_groups
from samesign.studies.identifiers import shuffled_rank, spell_all
from samesign.studies.labels import choices, fold
from samesign.studies.log import Log, problem
from samesign.studies.plausible import check_complete, doubt_about_p
from samesign.studies.sheet import Entry, assignments
from samesign.studies.study import Provenance, ReportedStudy

NO_RESULT = "no p-value or statistic"
_ALIASES = {
    "id": "gene",
    **{word: role for role, words in ROLES.items() for word in (*words, role)},
    "gene": "gene",
}
_ADJUSTED = re.compile(r"(?<!un)(?<!non)(adj|corrected)|fdr|qval|bonferroni")
_MOST_COMPARISONS = 100
_Z_95 = 1.959963984540054


def one_comparison(entry: Entry, table: Table, log: Log) -> Table:
    """The rows that `subset` keeps. Comparisons set one below the other must not pass for repeated probes."""
    if entry.subset:
        table = table.take(np.flatnonzero(in_subset(entry, table, log, "rows")).tolist())
    ids = id_columns(table, ())
    genes = next(iter(split_results(table, entry.columns)[0].columns.values()))
    if len(genes) < 20 or len(set(genes)) > 0.7 * len(genes):
        return table
    for heading, cells in ids.columns.items():
        few = len(set(cells)) <= min(_MOST_COMPARISONS, len(cells) / 10)
        if few and len(set(zip(genes, cells, strict=True))) > 1.4 * len(set(genes)):
            cause = f"It lists its genes again for each {heading!r}: {choices(cells)}."
            remedy = f"Choose one comparison under `subset`, like {heading}={cells[0]}."
            raise problem(cause, remedy, "subset", table.file)
    return table


def split_results(table: Table, columns: str) -> tuple[Table, dict[str, str]]:
    """The table's columns of ids, with the genes' first; and the heading of each kind of number."""
    given = _given_roles(columns)
    if is_number(given.get("df", "")):  # the one role whose number is a value, and not a column's place
        del given["df"]
    roles = find_roles(table, given)
    if "gene" in roles:
        heading = roles.pop("gene")
        return Table(table.file, {heading: table.columns[heading]}), roles
    return id_columns(table, roles.values()), roles


def _given_roles(columns: str) -> dict[str, str]:
    given = {}
    for name, heading in assignments(columns, "columns", "effect=Log2FC,p=pval").items():
        if key(name) not in _ALIASES:
            remedy = "Choose from gene, effect, fold, se, statistic, df, p and mean."
            raise problem(f"`columns` names {name!r}.", remedy, "columns")
        given[_ALIASES[key(name)]] = heading
    return given


def id_columns(table: Table, taken: Collection[str]) -> Table:
    others = {
        heading: cells
        for heading, cells in table.columns.items()
        if heading not in taken and not _holds_fractions(table, heading)
    }
    return names_first(Table(table.file, others))


def _holds_fractions(table: Table, heading: str) -> bool:
    cells = table.columns[heading][:50]
    return table.is_numeric(heading) and any(set(cell.removesuffix(".0")) & set(".,") for cell in cells)


def make_reported(
    entry: Entry, table: Table, ids: Table, roles: dict[str, str], naming: Naming | None, log: Log
) -> ReportedStudy | None:
    """None if the log then holds an error."""
    with log.attempt():
        groups, sign = _direction(entry)
        _check_direction(table, groups, sign)
    with log.attempt("data"):
        effect, se, statistic, p = _read_numbers(table, roles, log)
        check_complete(table.file, effect, statistic, p)
        if np.isnan(p).all():
            p = _p_from_statistic(entry, table, roles, statistic)
        else:
            adjusted = p
            with suppress(KeyError, InputError):  # it only serves as a check
                adjusted = table.numbers(roles["adjusted"])
            _check_raw(table.file, entry.columns, roles["p"], doubt_about_p(effect, statistic, p, adjusted))
    if naming is None or log.failed:
        return None
    if unused := [name for name in ("samples", "pair", "covariates") if _given(getattr(entry, name))]:
        log.warn(f"A table of results has no samples, so {listed(unused)} cannot be used.", field=unused[0])

    names = next(iter(ids.columns.values()))
    size: Floats = np.abs(np.where(np.isnan(effect), statistic, effect))
    naming = naming.without((np.isnan(p) & np.isnan(statistic)) | np.isnan(size), NO_RESULT)
    if "mean" in roles:
        merit, rule = np.nan_to_num(table.numbers(roles["mean"]), nan=-np.inf), "the most expressed"
    else:  # never the first, since tables are sorted by p-value
        drawn = shuffled_rank([f"{name} {value:.3g}" for name, value in zip(names, size, strict=True)])
        merit, rule = drawn.astype(np.float64), "one drawn without regard to its result"
    naming = keep_best(naming, merit, names)
    rows, genes, kind = finish(naming, rule, log)
    (mark,) = fingerprints(spell_all(names)[0], size[:, None])
    provenance = Provenance(tool_of(table), "none", kind, len(table), naming.lost(), mark)
    return ReportedStudy(
        entry.study, genes, groups, sign * effect[rows], se[rows], sign * statistic[rows], p[rows], provenance
    )


def _given(cell: object) -> bool:
    return bool(cell) if isinstance(cell, str) else cell is not None


def _direction(entry: Entry) -> tuple[tuple[str, ...], int]:
    """(control, case), and the sign that makes a positive effect higher in the case."""
    groups = named_groups(entry)
    if len(groups) != 2:
        raise problem(
            "The sheet must name the two groups that this table compares.",
            "Fill in case and control.",
            "case",
        )
    if entry.positive in groups:
        return groups, 1 if entry.positive == groups[1] else -1
    signs = {"control": -1, "case": 1, fold(groups[0]): -1, fold(groups[1]): 1}
    if not entry.positive or fold(entry.positive) not in signs:
        stated = (
            f"`positive` is {entry.positive!r}."
            if entry.positive
            else "A table of results does not show its direction."
        )
        remedy = "Under `positive`, name the group that is higher where the effect is positive: "
        remedy += f"{groups[1]!r} or {groups[0]!r}."
        raise problem(stated, remedy, "positive")
    return groups, signs[fold(entry.positive)]


def _check_direction(table: Table, groups: tuple[str, ...], sign: int) -> None:
    """Cuffdiff and ComparativeMarkerSelection record the group in which a positive effect is higher."""
    heading = table.find("sample_2", "Class 0")
    negative = groups[0] if sign > 0 else groups[1]
    if heading and set(map(fold, table.columns[heading])) == {fold(negative)}:
        cause = f"`positive` contradicts the file: by its {heading!r}, positive is higher in {negative!r}."
        raise problem(cause, f"Write {negative} under `positive`.", "positive", table.file)


def _check_raw(file: str, columns: str, heading: str, doubt: str) -> None:
    """A doubt about the p-values stands, unless the sheet names their column."""
    remedy = "Give the raw, two-sided p-values: any others make wrong z-scores."
    if _ADJUSTED.search(key(heading)):
        raise problem(f"{heading!r} is adjusted, and cannot stand in.", remedy, "columns", file)
    if doubt and "p" not in _given_roles(columns):
        remedy += f" If these are right, write p={heading} under `columns`."
        raise problem(f"Its p-values, in {heading!r}, {doubt}.", remedy, "columns", file)


def _p_from_statistic(entry: Entry, table: Table, roles: dict[str, str], statistic: Floats) -> Floats:
    """NaN for a z, which needs no p-value. A t says little until its degrees of freedom are known."""
    stated = _given_roles(entry.columns).get("df", "")
    is_z = key(roles.get("statistic", "")) in Z_HEADINGS or tool_of(table) == "DESeq2 results"
    if "df" not in roles and not stated:
        if is_z:
            return np.full(len(table), np.nan)
        remedy = "Add the p-values. Or write df=N under `columns`, where N is the number of samples less 2, "
        remedy += "or of pairs less 1; or df=inf, if the statistic is a z-score."
        cause = "It has no p-values, and what its statistic is worth depends on the size of the study."
        raise problem(cause, remedy, "columns", table.file)
    if is_number(stated):
        df = parse_numbers([stated], ".", table.file, lambda _: "df, under `columns`")
    else:
        df = table.numbers(roles["df"])
    if not (df > 0).any():
        raise problem("Its degrees of freedom are not positive.", "Correct df.", "columns", table.file)
    return 2 * stdtr(df, -abs(statistic))


def _read_numbers(table: Table, roles: dict[str, str], log: Log) -> tuple[Floats, Floats, Floats, Floats]:
    """The effect, its standard error, a signed statistic and the p-value, NaN where the table has none."""

    def column(role: str) -> Floats:
        return table.numbers(roles[role]) if role in roles else np.full(len(table), np.nan)

    if "p" in roles:  # '<0.001' is given its bound, which understates the evidence
        bounds = [cell.lstrip("<≤ ") for cell in table.columns[roles["p"]]]
        table = replace(table, columns=table.columns | {roles["p"]: bounds})
    effect, se, statistic, p = map(column, ("effect", "se", "statistic", "p"))
    if "effect" not in roles and "fold" in roles:
        effect = _log_fold(column("fold"), table.file, roles["fold"])
    if "se" not in roles:
        se = abs(column("high") - column("low")) / (2 * _Z_95)
    to_log2 = _to_log2(roles.get("effect", ""))
    effect, se = effect * to_log2, se * to_log2
    if "statistic" not in roles and "unsigned" in roles and "p" in roles:
        statistic = abs(column("unsigned"))
    if (
        (statistic > 0).any()
        and not (statistic < 0).any()
        and ("statistic" not in roles or (effect < 0).any())
    ):
        statistic = np.sign(effect) * np.sqrt(statistic)  # F or a likelihood ratio, which have no sign
    elif "statistic" not in roles and "p" not in roles:
        statistic = np.divide(effect, se, out=statistic, where=se > 0)
    _check_numbers(table, roles, effect, statistic, p)
    if endless := np.isinf(effect).sum():
        log.info(f"{counted(endless, 'infinite effect')} kept only its sign.", field="data")
        statistic = np.where(np.isinf(effect) & np.isnan(statistic), effect, statistic)
        effect = np.where(np.isinf(effect), np.nan, effect)
    used = listed(
        f"{role} = {roles[role]!r}" for role in ("effect", "fold", "se", "statistic", "p") if role in roles
    )
    log.info(f"It is read as a table of results, with {used}.", "Set `columns` if not.", "columns")
    return effect, np.where(se > 0, se, np.nan), statistic, p


def _to_log2(heading: str) -> float:
    """The factor for an effect whose heading gives another base. Seurat's avg_logFC is a natural log."""
    if "log10" in key(heading):
        return float(np.log2(10))
    return 1 / math.log(2) if re.fullmatch(r"avglogfc|(ln|loge)(fc|fold.*|ratio)", key(heading)) else 1.0


def _log_fold(fold_change: Floats, file: str, heading: str) -> Floats:
    """A ratio, or a signed fold change in which -2 is a half, as log2."""
    size = abs(fold_change)
    if (fold_change < 0).any() and (size < 1).any():
        remedy = f"If they are log2 values, write effect={heading} under `columns`."
        raise problem(
            f"The column {heading!r} holds neither ratios nor signed fold changes.", remedy, "columns", file
        )
    with np.errstate(divide="ignore"):
        return np.where(fold_change < 0, -1, 1) * np.log2(size)


def _check_numbers(table: Table, roles: dict[str, str], effect: Floats, statistic: Floats, p: Floats) -> None:
    headings = "Name the columns under `columns`, like effect=Log2FC,p=pval. "
    headings += f"It has {listed(map(repr, table.columns), 12)}."
    if np.isnan(effect).all() and np.isnan(statistic).all():
        raise problem("No column gives an effect or a signed statistic.", headings, "columns", table.file)
    if np.isnan(p).all() and np.isnan(statistic).all():
        only = f" {roles['adjusted']!r} is adjusted, and cannot stand in." if "adjusted" in roles else ""
        raise problem(
            f"No column gives an unadjusted p-value or a statistic.{only}", headings, "columns", table.file
        )
    if (outside := np.flatnonzero((p < 0) | (p > 1))).size:
        place = table.place(outside[0], roles["p"])
        raise refusal(table.file, f"{p[outside[0]]:g} is not a p-value.", headings, place, "columns")
    if (effect * np.sign(statistic) < 0).sum() > max(2, 0.25 * len(effect)):
        raise problem("Its effects and its statistics disagree in sign.", headings, "columns", table.file)
