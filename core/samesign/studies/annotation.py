"""A map from probes, other ids or old symbols to genes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from samesign.formats.headings import SYMBOL, key, keys
from samesign.formats.table import Table
from samesign.runtime.notes import listed
from samesign.studies.identifiers import id_kind, members, spell
from samesign.studies.labels import fold
from samesign.studies.log import problem

_FORMER = keys("prevsymbol previoussymbols previoussymbol")
_ALIASES = keys("synonyms aliassymbol aliassymbols alias aliases genesynonym")
_CROSS_REFERENCE = re.compile(r"Ensembl:(\w+)")
_LISTING = re.compile(r"\s*(///|[,;])\s*")
_WORD = re.compile(r"ENS[A-Z]*\d+|[NX][MRP]_\d+|[^\s|,;/]+")


@dataclass(frozen=True, slots=True, eq=False)
class Annotation:
    table: Table
    column: str  # of the genes
    _maps: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def of(cls, table: Table, column: str = "", ids: Sequence[str] = ()) -> "Annotation":
        """Its genes are in `column`; or its column of symbols; or, of two columns, the one without `ids`."""
        if column:
            return cls(table, table.require(column, "annotation_column"))
        if found := symbol_column(table):
            return cls(table, found)
        if len(table.columns) == 2:
            first, second = table.columns
            known = set(ids)
            backwards = len(known.intersection(table.columns[second])) > len(
                known.intersection(table.columns[first])
            )
            return cls(table, first if backwards and id_kind(table.columns[first]) == "symbol" else second)
        remedy = f"Name it under `annotation_column`: one of {listed(map(repr, table.columns), 20)}."
        raise problem("It is unclear which column holds the genes.", remedy, "annotation_column", table.file)

    def key_column(self, ids: Iterable[str]) -> str | None:
        """The column that holds the most of `ids`, if any does."""
        wanted = set(ids) - {""}
        others = (heading for heading in self.table.columns if key(heading) not in _FORMER + _ALIASES)
        headings = list(dict.fromkeys([self.column, *others]))
        found = [len(wanted.intersection(self.table.columns[heading])) for heading in headings]
        if 2 * max(found) < len(wanted):  # they may stand in lists, or have versions
            words = (_words(self.table.columns[heading]) for heading in headings)
            found = [
                max(whole, len(wanted.intersection(some))) for whole, some in zip(found, words, strict=True)
            ]
        return headings[found.index(max(found))] if any(found) else None

    def lookup(self, heading: str) -> dict[str, str]:
        """For each id in a column, the cell that names its gene; several genes are joined by '///'."""
        if heading not in self._maps:
            found: dict[str, str] = {}
            for cell, gene in zip(self.table.columns[heading], self.table.columns[self.column], strict=True):
                for name in _ids_in(cell):
                    before = found.get(name)
                    found[name] = f"{before} /// {gene}" if before and before != gene else gene
            self._maps[heading] = found
        return self._maps[heading]

    def renamed(self) -> dict[str, str]:
        """Old symbols that stand for one gene only, and are no gene's symbol today."""
        current = set(self.table.columns[self.column])
        found: dict[str, str] = {}
        for words in (_ALIASES, _FORMER):  # a former symbol outranks an alias
            if heading := self.table.find(*words):
                found |= self.lookup(heading)
        return {old: new for old, new in found.items() if old not in current and new in current and new}


def _words(cells: list[str]) -> list[str]:
    """Whatever could be an id in a column; nothing if it is one of prose."""
    some = [_LISTING.sub("|", cell) for cell in cells[:: max(1, len(cells) // 200)] if len(cell) > 1]
    if 2 * sum(" " in cell for cell in some) > len(some):
        return []
    return _WORD.findall("\n".join(cells).replace("Ensembl:", ""))


def _ids_in(cell: str) -> list[str]:
    if "Ensembl:" in cell:
        return _CROSS_REFERENCE.findall(cell)
    if name := spell(cell)[0]:
        return [name]
    return [name for part in members(cell) if (name := spell(part)[0])]


def symbol_column(table: Table, *, described: bool = False) -> str | None:
    """The column headed as one of symbols, unless it holds prose or other ids.

    With `described`, that may also be 'Description', where a GCT file often has them.
    """
    for heading in filter(None, map(table.find, SYMBOL + ("description",) * described)):
        cells = [
            cell
            for cell in table.columns[heading][:: max(1, len(table) // 200)]
            if fold(cell) and members(cell)
        ]
        wordy = sum(" " in cell and "//" not in cell for cell in cells)
        varied = key(heading) != "description" or 2 * len(set(cells)) > len(cells)
        if varied and 2 * wordy < len(cells) and id_kind([spell(cell)[0] for cell in cells]) == "symbol":
            return heading
    return None
