"""GenePattern's ODF: a Dataset is a matrix, and any other model a table, such as of marker genes."""

import re
from dataclasses import replace
from itertools import chain

from samesign.formats.gct import check_promise
from samesign.formats.headings import key
from samesign.formats.layout import Layout
from samesign.formats.matrix import Matrix, read_values, sample_table
from samesign.formats.numbers import is_count
from samesign.formats.refusal import check_size, refusal
from samesign.formats.table import Table, fill_table
from samesign.formats.text import TextFile, take_head
from samesign.runtime.notes import Note

_ENTRY = re.compile(r"((?:COLUMN|ROW)_[A-Z]+):(.*)|([^\t=]+)=(.*)", re.IGNORECASE)


def is_odf(text: TextFile) -> bool:
    return re.fullmatch(r"ODF\s+1[.,]0", text.first.text.strip(), re.IGNORECASE) is not None


def read_odf(text: TextFile) -> Matrix | Table:
    rows = text.rows()
    next(rows)
    entries: dict[str, str] = {}
    for row in rows:
        entry = _ENTRY.fullmatch(row.text)
        if entry and not _is_whole(entries, row.text):
            entries[key(entry[1] or entry[3])] = (entry[2] or entry[4] or "").strip()
        elif not row.text.startswith("#"):
            rows = chain([row], rows)
            break
    if "columnnames" not in entries:
        raise refusal(text.name, "The ODF header has no COLUMN_NAMES line.", "Add one.")
    header = [name.strip() for name in entries["columnnames"].split("\t")]
    promised = int(entries["datalines"]) if is_count(entries.get("datalines", "")) else 0
    check_size(text.name, features=promised)
    layout = Layout(header, True, take_head(rows), rows)
    if key(entries.get("model", "dataset")) != "dataset":
        return _results(fill_table(layout, text.name), entries, promised)
    if "rownames" in entries:  # the rows then hold only numbers
        names = iter(entries["rownames"].split("\t"))
        named = (row._replace(text=f"{next(names, '')}\t{row.text}") for row in layout.rows())
        header, texts = ["Name", *header], [0]
        layout = Layout(header, True, take_head(named), named)
    else:
        texts = _text_columns(entries, len(header))
    samples = [at for at in range(len(header)) if at not in texts]
    labels, values = read_values(layout, text.name, texts, samples)
    columns = sample_table(text.name, [header[at] for at in samples])
    return Matrix("ODF", values, labels, columns, notes=check_promise(labels, promised or len(labels)))


def _is_whole(entries: dict[str, str], line: str) -> bool:
    """Whether the header has ended, so that a line with '=' in its first cell is a gene."""
    count = entries.get("headerlines", "")
    return (
        "columnnames" in entries and count == str(len(entries) - 1) and "\t" in line.partition("=")[2].strip()
    )


def _text_columns(entries: dict[str, str], width: int) -> list[int]:
    """The places of the rows' names, and then of their descriptions."""
    named = (entries.get("rownamescolumn", "0"), entries.get("rowdescriptionscolumn", ""))
    types = entries.get("columntypes", "").lower().split()
    places = [int(at) for at in named if is_count(at)] + [
        at for at, kind in enumerate(types) if kind == "string"
    ]
    return [at for at in dict.fromkeys(places) if at < width] or [0]


def _results(table: Table, entries: dict[str, str], promised: int) -> Table:
    """Marker tables keep their score and p-value. Their fold change is on a scale that is not recorded."""
    if key(entries.get("testdirection", "2sided")) != "2sided":
        raise refusal(table.file, "Its p-values are one-sided.", "Run the test again as '2 Sided'.")
    notes = check_promise(table, promised or len(table))
    columns = {
        "statistic" if heading == "Score" else heading: cells
        for heading, cells in table.columns.items()
        if heading != "Fold Change"
    }
    if "class0" in entries:
        columns["Class 0"] = [entries["class0"]] * len(table)
        cause = f"The file says that a positive score is higher in {entries['class0']!r}."
        notes += (Note(cause, level="info", field="positive", file=table.file),)
    return replace(table, columns=columns, notes=notes)
