"""One table on the page: its first rows as plain HTML, and its data for the script to search and sort."""

import math
from urllib.parse import quote

import pandas as pd

from samesign.report.contents import about
from samesign.report.glossary import entry
from samesign.report.markup import Html, folded, joined, tag
from samesign.report.packing import MOST_EXACT_CELLS, columns_of, is_number, packed, part_to_keep
from samesign.runtime.notes import counted

PAGE_ROWS = 20
PRINTED_COLUMNS = 12
_TAGS = ("call", "verdict", "level", "truth")
_SIGNED = ("z_in_", "effect_in_", "score_in_")


def table_card(name: str, table: pd.DataFrame, up_is: str = "") -> Html:
    """`up_is` says what the signs mean, for the tables that have some."""
    section, title, text, by_sample = about(name)
    if by_sample:
        said = "It holds data on single samples, so it is only in the run folder: "
        return folded(title, tag("p", said, _file_link(name), ".", class_="aside"), class_="card bulk")
    kept = part_to_keep(table, is_data=section == "data")
    columns = columns_of(kept)
    signed = name == "zscores" or any(heading in ("call", "up", "effect") for heading, _ in columns)
    rows = len(kept) if section in ("studies", "agreement") else PAGE_ROWS
    cells = [_cells(values.iloc[:rows]) for _, values in columns]
    content = joined(
        tag("p", text, f" {up_is}" * signed, class_="lead") if text or signed else None,
        tag(
            "div",
            tag(
                "table",
                tag("thead", tag("tr", (_heading(name, *column) for column in columns))),
                tag("tbody", (tag("tr", row) for row in zip(*cells, strict=True))),
            ),
            class_="scroll",
            tabindex=0,
        ),
        tag("p", f"{min(rows, len(kept)):,} of {counted(len(kept), 'row')}", class_="status", role="status"),
        _what_is_left_out(name, table, kept),
        _glossary(name, [heading for heading, _ in columns]),
        tag("script", Html(packed(kept)), type="application/json"),
    )
    data = {"data_table": name, "data_page": rows, "data_whole": kept.shape == table.shape}
    if section == "data":
        size = f"{counted(len(table), 'row')}, {counted(len(columns_of(table.iloc[:0])), 'column')}"
        return folded(f"{title} ({size})", content, class_="card bulk", **data)
    return tag("div", tag("h3", title), content, class_="card", **data)


def shown(value: object) -> str:
    """Three significant digits, as tables.js also writes them. A dash is a missing value."""
    if pd.isna(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return str(value)
    if math.isinf(value):
        return "−∞" if value < 0 else "∞"
    if isinstance(value, int) or value == 0 or abs(value) >= 99.95:
        text = f"{abs(value):,.0f}"
    else:
        text = f"{abs(value):#.3g}" if abs(value) >= 1e-3 else f"{abs(value):.1e}".replace("e-0", "e-")
    return f"−{text}" if value < 0 else text


def _cells(values: pd.Series) -> list[Html]:
    if is_number(values):
        return [tag("td", shown(value), class_="number") for value in values.tolist()]
    return [tag("td", None if pd.isna(value) else value) for value in values.tolist()]


def _heading(table: str, name: str, values: pd.Series) -> Html:
    look = "tag" if name in _TAGS else "text"
    if is_number(values):
        look = "signed" if table == "zscores" or name.startswith(_SIGNED) else "number"
    first, *rest = name.split("_")
    breakable = joined(first, (["_", tag("wbr"), word] for word in rest))
    return tag("th", breakable, scope="col", title=entry(table, name)[1] or None, class_=look)


def _file_link(name: str) -> Html:
    return tag("a", f"{name}.tsv", href=quote(f"{name}.tsv"))


def _what_is_left_out(name: str, table: pd.DataFrame, kept: pd.DataFrame) -> Html:
    columns = len(columns_of(kept.iloc[:0]))
    said = []
    if kept.shape != table.shape:
        part = f"{counted(len(kept), 'row')} and {counted(columns, 'column')}"
        said.append(f"To keep this file small, it holds only the first {part}. ")
    if kept.size > MOST_EXACT_CELLS:
        said.append("A download from here has five significant digits. ")
    unprinted = f"The first {PRINTED_COLUMNS} of {columns} columns are printed. The rest are in {name}.tsv."
    return joined(
        tag("p", said, "The run folder has it in full: ", _file_link(name), ".", class_="aside")
        if said
        else None,
        tag("p", unprinted, class_="aside printed") if columns > PRINTED_COLUMNS else None,
    )


def _glossary(table: str, headings: list[str]) -> Html:
    entries = dict(entry(table, heading) for heading in headings)
    terms = ([tag("dt", term), tag("dd", meaning)] for term, meaning in entries.items() if meaning)
    return folded("What the columns mean", tag("dl", terms), class_="glossary")
