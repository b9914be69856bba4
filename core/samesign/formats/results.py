"""Tables of differential expression results: which column is which."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from samesign.formats.headings import key, keys
from samesign.formats.layout import Layout
from samesign.formats.numbers import decimal_mark, is_count, is_number, parse_numbers
from samesign.formats.refusal import refusal
from samesign.formats.table import Table
from samesign.runtime.notes import listed

Z_HEADINGS = keys("z zscore waldstat waldstats waldstatistic")
ROLES = {
    "effect": keys(
        "log2foldchange logfc log2fc logfoldchange logfoldchanges lfc l2fc avglog2fc avglogfc log2ratio "
        "logratio effect effectsize estimate coef coefficient beta"
    ),
    "fold": keys("foldchange fc"),
    "se": keys("lfcse se stderr stderror standarderror logfcse selogfc"),
    "statistic": keys("t stat statistic tstat tstatistic tvalue") + Z_HEADINGS + keys("teststat"),
    "df": keys("df dftotal dof"),
    "unsigned": keys("f lr"),
    "p": keys("pvalue pval p pvalues pvals rawp rawpvalue featurep nominalp prt"),
    "adjusted": keys(
        "padj adjpval fdr qvalue qval adjp adjpvalue padjust pvaladj pvalsadj adjustedpvalue fdrbh"
    ),
    "low": keys("cil cilow cilower"),
    "high": keys("cir cihigh ciupper"),
    "mean": keys("basemean aveexpr logcpm avgexpr meanexpression amean"),
}
HEADINGS = frozenset(word for words in ROLES.values() for word in words)
# A comparison's name is often joined to the heading: "logFC.TvsN", "TvsN_pvalue".
_WITHIN = {
    "effect": re.compile(r"log2?(fc|foldchange)(?!se)"),
    "p": re.compile(r"^(?!.*(adj|fdr|log|corr|bonf|bh)).*pval"),
}
_GALAXY_DESEQ2 = ["gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]


def holds_results(header: Iterable[str]) -> bool:
    """Whether the headings are those of results. One-letter headings alone may be samples or genes."""
    words = {key(heading) for heading in header}
    plain = {word for word in words & HEADINGS if len(word) > 2} - {"stat", "beta"}
    joined = [role for role, pattern in _WITHIN.items() if any(map(pattern.search, words))]
    return len(words) < 500 and (
        bool(plain and len(words & HEADINGS) > 1) or "effect" in joined or bool(plain & set(ROLES["p"]))
    )


def with_galaxy_header(layout: Layout) -> Layout:
    """Name the columns of Galaxy's DESeq2 table, which is known by its statistic being effect / error."""
    rows = [row.cells[2:6] for row in layout.head if len(row.cells) in (6, 7)]
    cells = [cell for row in rows if all(map(is_number, row)) for cell in row]
    if layout.headed or len(layout.header) != len(_GALAXY_DESEQ2) or not cells:
        return layout
    effect, se, statistic, p = parse_numbers(cells, decimal_mark(cells) or ".", "", str).reshape(-1, 4).T
    fits = (se > 0).all() and ((p >= 0) & (p <= 1)).all() and np.allclose(effect, statistic * se, 0.05, 0.02)
    return replace(layout, header=_GALAXY_DESEQ2, headed=True) if fits else layout


def find_roles(table: Table, given: Mapping[str, str]) -> dict[str, str]:
    """Each role's heading. `given` names some, by heading or by the column's number."""
    roles = {}
    for role, name in given.items():
        by_number = is_count(name) and name not in table.columns and 0 < int(name) <= len(table.columns)
        roles[role] = list(table.columns)[int(name) - 1] if by_number else table.require(name, "columns")
    if given and _has_other_comparisons(table):
        return roles  # the remaining columns may belong to another comparison
    for role, words in ROLES.items():
        heading = None if role in roles else table.find(*words) or _joined(table, role)
        if heading and heading not in roles.values():
            roles[role] = table.require(heading, "columns")
    return roles


def _matching(table: Table, role: str) -> list[str]:
    return [heading for heading in table.columns if role in _WITHIN and _WITHIN[role].search(key(heading))]


def _has_other_comparisons(table: Table) -> bool:
    return all(len(_matching(table, role)) > 1 for role in _WITHIN)


def _joined(table: Table, role: str) -> str | None:
    found = _matching(table, role)
    if len(found) > 1:
        remedy = f"Say which to use in the sheet's `columns`, such as {role}={found[0]}."
        raise refusal(
            table.file, f"{listed(map(repr, found))} could each be the {role}.", remedy, field="columns"
        )
    return found[0] if found else None


def tool_of(table: Table) -> str:
    """The program that wrote the table, as far as its headings show."""
    words = set(map(key, table.columns))
    marks = {
        "DESeq2": {"basemean", "log2foldchange"},
        "GEO2R": {"id", "adjpval", "genesymbol"},
        "limma": {"logfc", "adjpval"},
        "edgeR": {"logfc", "logcpm"},
        "ComparativeMarkerSelection": {"feature", "featurep"},
    }
    return next((f"{tool} results" for tool, needed in marks.items() if needed <= words), "results")
