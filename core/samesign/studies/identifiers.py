"""Gene identifiers: their kinds, one spelling for each, and why a row has none."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Texts = NDArray[np.object_]

NO_ID = "no identifier"
SEVERAL = "stands for several genes"
PAR_Y = "copy on the Y chromosome (_PAR_Y)"
DATE = "symbol turned into an ambiguous date"
SUMMARY = "summary row, not a gene"

_KINDS = {
    "Ensembl": re.compile(r"ENS[A-Z]*[GT]\d{6,}|FBgn\d+|WBGene\d+"),
    "Entrez": re.compile(r"\d+$"),
    "probe": re.compile(r".*_(at|st)$|ILMN_\d|A_\d+_P\d|AFFX|GI_\d|TC\d{8}|cg\d{8}|\d{7}$"),
    "UniGene": re.compile(r"[A-Z][a-z]\.\d+$"),
    "RefSeq": re.compile(r"[NX][MR]_\d+"),
}
_PLACEHOLDER = re.compile(r"[-?.]*|#?n/a|null|<na>|--\w+|#(name\?|ref!|value!)", re.IGNORECASE)
_LIKE_MISSING = ("NA", "na", "nan", "NaN", "None")
_SUMMARY = re.compile(
    r"__\w+|N_(unmapped|multimapping|noFeature|ambiguous)|no_feature|ambiguous|too_low_aQual|not_aligned"
    r"|alignment_not_unique|Unassigned_\w+"
    r"|(?i:(grand )?totals?([ _.]?(reads|counts?))?:?|(col)?sums?|lib(rary)?[ _.]?size|mean|average|median)"
)
_VERSIONED = re.compile(
    r"(?:gene:)?(ENS[A-Z]*\d{6,}|[NX][MRP]_\d+)(\.\d+(_\d+)?)?(_PAR_Y)?([|_]\S+)?", re.IGNORECASE
)
_WITH_ENTREZ = re.compile(r"([^|]*)(?:\|\d+| \(\d+\))")
_LIST = re.compile(r"\s*(?:///|[;|]|,(?!\d\b))\s*")  # yeast's ARG5,6 is one gene
_MONTH = "(?:jan|feb|mar|mär|mrz|apr|sep|sept|oct|okt|nov|dec|dez)"
_DATE = re.compile(
    rf"\d{{1,2}}(?:[-/ ]|\. ?){_MONTH}\.?(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d\d"
    r"|\d{4}-\d\d-\d\d(?:[ T][\d:]+)?|\d{1,2}[/.]\d{1,2}[/.]\d{2,4}|\d[.,]\d+E\+\d+",
    re.IGNORECASE,
)
_SERIAL = r"(3[6-9]|4[0-7])\d{3}"  # days since 1900, for the years 1998 to 2031
_DATE_OR_SERIAL = re.compile(rf"(?=\d|{_MONTH})(?:{_DATE.pattern}|{_SERIAL})", re.IGNORECASE)
_SURE_DATE = re.compile(r"(?!0?[12]\W+m)\d{1,2}\W+[a-z]+", re.IGNORECASE)  # 1-Mar is MARCH1 or MARC1
_PLAIN = re.compile(  # needs no change
    rf"(?!(?i:ens|null$)|(?:{_SUMMARY.pattern})$)[A-Z][-.A-Za-z0-9]*|\d+|[0-9_a-z]+_at"
)


def id_kind(ids: Sequence[str]) -> str:
    """What most of the ids are: 'Ensembl', 'Entrez', 'probe', 'UniGene', 'RefSeq' or 'symbol'."""
    some = [
        text for text in ids[:: max(1, len(ids) // 300)] if not _PLACEHOLDER.fullmatch(text) and text != "NA"
    ]
    shares = {kind: sum(bool(pattern.match(text)) for text in some) for kind, pattern in _KINDS.items()}
    if shares["probe"] > 0.9 * len(some):
        return "probe"
    kind = max(shares, key=lambda name: shares[name])
    return kind if 2 * shares[kind] > len(some) else "symbol"


def are_row_numbers(ids: Sequence[str]) -> bool:
    """Whole numbers that fill their range, in any order and even after a filter, as Entrez ids never do."""
    if len(ids) < 20 or not all(len(text) < 8 and text.isdecimal() for text in ids):
        return False
    numbers = set(map(int, ids))
    return 2 * len(numbers) > len(ids) and max(numbers) <= (1.2 if len(ids) < 200 else 4) * len(numbers)


def dates_among(ids: Sequence[str]) -> list[str]:
    """The ids that a spreadsheet made of symbols: dates, the serial numbers of dates, and 2.31E+19."""
    serials = id_kind(ids) == "symbol" and 20 * sum(map(str.isdecimal, ids)) < len(ids) + 60
    return list(filter((_DATE_OR_SERIAL if serials else _DATE).fullmatch, ids))


def members(cell: str) -> list[str]:
    """The genes in one cell. Affymetrix writes each as 'accession // symbol // title // ...'."""
    if " // " in cell:
        parts = [part.split(" // ")[1].strip() for part in cell.split("///") if " // " in part]
    else:
        parts = _LIST.split(cell)
    return [part for part in dict.fromkeys(parts) if not _PLACEHOLDER.fullmatch(part)]


def spell(cell: str) -> tuple[str, str]:
    """The gene that a cell names; or '', and the reason why it names none."""
    if _PLAIN.fullmatch(cell):
        return cell, ""
    if not cell.isprintable():  # written out, so that it shows and cannot break a table or a figure
        cell = repr(cell)[1:-1]
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell)
    if versioned := _VERSIONED.fullmatch(cell):
        if versioned[4]:
            return "", PAR_Y
        return ("", SEVERAL) if "|ENS" in cell.upper() else (versioned[1].upper(), "")
    if _SUMMARY.fullmatch(cell):
        return "", SUMMARY
    if joined := _WITH_ENTREZ.fullmatch(cell):
        cell = cell if joined[1].isdecimal() else joined[1]
    elif cell.endswith(".0") and cell[:-2].isdecimal():
        return cell[:-2], ""
    genes = members(cell)
    return (genes[0], "") if len(genes) == 1 else ("", SEVERAL if genes else NO_ID)


def spell_all(cells: Sequence[str]) -> tuple[Texts, Texts]:
    """`spell` for a study's rows. 'NA' or 'nan' is a gene if one row has it, and no id if several do."""
    genes, reasons = np.array(cells, dtype=object), np.full(len(cells), "", dtype=object)
    odd = {cell: spell(cell) for cell in set(filterfalse(_PLAIN.fullmatch, cells))}
    if odd:
        places = [at for at, cell in enumerate(cells) if cell in odd]
        genes[places], reasons[places] = zip(*(odd[cells[at]] for at in places), strict=True)
    if 2 * np.count_nonzero(reasons == SEVERAL) > len(cells) > 20:  # the marks are part of ids: sp|P04637|P53
        whole = (reasons == SEVERAL) & np.array(["///" not in cell for cell in cells])
        genes[whole], reasons[whole] = np.array(cells, dtype=object)[whole], ""
    names = genes.tolist()
    dates = dates_among(names)
    counts = Counter(filter({*_LIKE_MISSING, *dates}.__contains__, names))
    doubtful = {word: NO_ID for word in _LIKE_MISSING if counts[word] > 1}
    for text in dates:
        if counts[text] > 1 or not _SURE_DATE.fullmatch(text):
            doubtful[text] = DATE
    if doubtful:
        places = [at for at, name in enumerate(names) if name in doubtful]
        reasons[places] = [doubtful[names[at]] for at in places]
    genes[reasons != ""] = ""
    return genes, reasons


def shuffled_rank(ids: Sequence[str] | Texts) -> NDArray[np.uint64]:
    """A number for each id that is the same everywhere and has nothing to do with its values."""
    return pd.util.hash_array(np.asarray(ids, dtype=object), categorize=False)
