"""GEO's files: series matrices, DataSets (GDS) and platform tables (GPL)."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from samesign.formats.headings import key
from samesign.formats.layout import Layout
from samesign.formats.matrix import Matrix, read_values, sample_table
from samesign.formats.refusal import check_size, refusal
from samesign.formats.table import Table, fill_table
from samesign.formats.text import Row, TextFile, take_head

_PLAIN_FIELDS = {
    "title": "title",
    "source_name": "source",
    "description": "description",
    "platform_id": "platform",
}
_VALUE_TYPES = {"log2ratio": "log", "log10ratio": "log10", "logeratio": "ln"}  # of a DataSet
_ATTRIBUTE = re.compile(r"[!^](\w+) *[=\t]([^\t]*)")
_CHARACTERISTIC = re.compile(r"([^:=]+)[:=](.*)")


def is_geo(text: TextFile) -> bool:
    marks = r"!(series|sample|platform|dataset)_|\^(database|dataset|platform|annotation|series|sample)\b"
    return re.match(marks, text.first.text, re.IGNORECASE) is not None


def read_geo(text: TextFile, *, values: bool = True, probes: bool = False) -> Matrix | Table:
    """A matrix; or a table, of a platform's probes or of the samples of a series that holds no values.

    With `probes`, the platform's table may be the first part of a series' family file.
    """
    rows = text.rows()
    opening = []
    section = ""
    for row in rows:
        if begun := re.match(r"!(\w+)_table_begin", row.text, re.IGNORECASE):
            section = begun[1].lower()
            break
        opening.append(row)
    said = _attributes(opening)
    if section == "sample" or (section == "platform" and "seriestitle" in said and not probes):
        remedy = "Use the series' '_series_matrix.txt.gz' file. A family file can go under `annotation`."
        raise refusal(text.name, "It is the SOFT file of a sample or of a whole family.", remedy)
    body = _until_end(rows, text.name) if section else rows
    header = next(body, Row(0, "")).cells
    if section == "platform":
        platform = said.get("platform") or said.get("annotationplatform", "")
        return replace(fill_table(Layout(header, True, [], body), text.name), platform=platform)
    if section == "dataset":
        found = _matrix("GEO DataSet", text, header, body, _subsets(opening, header, text.name))
        accession, platform = said.get("dataset", ""), said.get("datasetplatform", "")
    else:
        samples = _series_samples(opening, header, text.name)
        found = _matrix("GEO series matrix", text, header, body, samples) if values else samples
        accession, platform = said.get("seriesgeoaccession", ""), said.get("sampleplatformid", "")
    if isinstance(found, Table):
        return found
    scale = _VALUE_TYPES.get(key(said.get("datasetvaluetype", "")), "")
    return replace(found, rows=replace(found.rows, platform=platform), accession=accession, scale=scale)


def _attributes(rows: Iterable[Row]) -> dict[str, str]:
    """The first value of each label, by its key. SOFT has 'label = value', and a series matrix has cells."""
    found: dict[str, str] = {}
    for row in rows:
        if pair := _ATTRIBUTE.match(row.text):
            found.setdefault(key(pair[1]), pair[2].strip())
    return found


def _until_end(rows: Iterator[Row], file: str) -> Iterator[Row]:
    for row in rows:
        if row.text.startswith("!"):
            return
        yield row
    raise refusal(file, "The file ends before its table does.", "Download it again.")


def _matrix(
    form: str, text: TextFile, header: list[str], body: Iterator[Row], samples: Table
) -> Matrix | Table:
    head = take_head(body)
    if not head:
        return samples
    check_size(text.name, samples=len(samples))
    known = {name: at for at, name in enumerate(samples.columns["sample"])}
    numeric = [at for at, heading in enumerate(header) if at and heading in known]
    texts = [at for at, heading in enumerate(header) if not at or heading not in known]
    labels, values = read_values(Layout(header, True, head, body), text.name, texts, numeric)
    return Matrix(form, values, labels, samples.take([known[header[at]] for at in numeric]))


def _series_samples(opening: list[Row], header: list[str], file: str) -> Table:
    lines = [row.cells for row in opening if row.text.lower().startswith("!sample_")]
    names = next((cells[1:] for cells in lines if key(cells[0]) == "samplegeoaccession"), header[1:])
    if not any(names):
        remedy = "Use the series' '_series_matrix.txt.gz' file, or a platform's full table."
        raise refusal(file, "This GEO file holds neither a series matrix nor a table of probes.", remedy)
    about: dict[str, list[str]] = {}
    for label, *cells in lines:
        field, _, channel = label.lower().removeprefix("!sample_").partition("_ch")
        suffix = f" ch{channel}" if channel not in ("", "1") else ""
        for at, cell in enumerate(cells[: len(names)]):
            for name, value in _entries(field, cell):
                name = next((old for old in about if key(old) == key(name + suffix)), name + suffix)
                column = about.setdefault(name, [""] * len(names))
                column[at] = f"{column[at]}; {value}" if column[at] and value != column[at] else value
    return sample_table(file, names, about)


def _entries(field: str, cell: str) -> list[tuple[str, str]]:
    """A cell's names and values. Characteristics go by their own keys, since their lines need not align."""
    if not cell or (field != "characteristics" and field not in _PLAIN_FIELDS):
        return []
    if field in _PLAIN_FIELDS:
        return [(_PLAIN_FIELDS[field], cell)]
    parts = [_CHARACTERISTIC.fullmatch(part.strip()) for part in cell.split(";")]
    matches = parts if all(parts) else [_CHARACTERISTIC.fullmatch(cell)]
    entries = [
        (match[1].strip(), match[2].strip()) if match else ("characteristics", cell) for match in matches
    ]
    return [(f"{name} ch1" if key(name) == "sample" else name, value) for name, value in entries]


def _subsets(opening: list[Row], header: list[str], file: str) -> Table:
    """A DataSet lists its samples by subset: a kind, a value, and the samples that have it."""
    names = [heading for heading in header if heading.startswith("GSM")]
    about: dict[str, list[str]] = {}
    for at, row in enumerate(opening):
        if row.text.upper().startswith("^SUBSET"):
            fields = _attributes(takewhile(lambda later: later.text.startswith("!"), opening[at + 1 :]))
            members = set(re.findall(r"GSM\d+", fields.get("subsetsampleid", "")))
            column = about.setdefault(fields.get("subsettype", "subset"), [""] * len(names))
            for i in (i for i, name in enumerate(names) if name in members):
                column[i] = fields.get("subsetdescription", "")
    return sample_table(file, names, about)
