"""The top of the report: the answer, its headline numbers, and what the reader must be warned of."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

import pandas as pd

from samesign.concordance.selection import studies_required
from samesign.report.markup import Html, folded, joined, prose, tag
from samesign.runtime.notes import Note, counted, merged

MOST_LINES = 16


def answer(record: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> Html:
    blocks = _details(record["details"])
    first, stop, rest = record["answer"].partition(". ")
    return joined(
        tag("p", prose(first + stop), tag("span", prose(rest)) if rest else None, class_="answer"),
        tag(
            "div",
            _tiles(tables, record["notes"], record["options"].get("min_studies", "all")),
            class_="tiles",
        ),
        tag("div", blocks[:MOST_LINES], class_="details"),
        folded("More", tag("div", blocks[MOST_LINES:], class_="details")) if blocks[MOST_LINES:] else None,
    )


def warnings(notes: Sequence[Note]) -> Html:
    return joined(_note(note) for note in merged(notes) if note.level != "info")


def remarks(notes: Sequence[Note]) -> Html:
    said = [_note(note) for note in merged(notes) if note.level == "info"]
    return folded(f"{counted(len(said), 'note')} on what was read and inferred", said) if said else Html()


def _details(lines: Sequence[str]) -> list[Html]:
    """Commands, and lines that are aligned with spaces, are set as typed."""
    blocks = []
    for aligned, group in groupby(lines, lambda line: "  " in line.strip() or line.startswith("  samesign ")):
        run = list(group)
        blocks += [tag("pre", "\n".join(run))] if aligned else [tag("p", prose(line)) for line in run]
    return blocks


def _tiles(tables: Mapping[str, pd.DataFrame], notes: Sequence[Note], required: int | str) -> list[Html]:
    tiles = []
    for name in ("genes", "gene_sets", "combined", "tests"):
        if name in tables:
            calls = tables[name]["call"].value_counts()
            apart = _called_where_measured(tables[name], required) if name == "genes" else calls[:0]
            calls = calls.sub(apart, fill_value=0).astype(int)
            noun = "gene set" if tables[name].index.name == "set" else "gene"
            ways = ["differs"] if "differs" in calls else ["up", "down", *["mixed"] * ("mixed" in calls)]
            for way in ways:
                said = way if way != "differs" else "differing"
                tiles.append(_tile(counted(calls.get(way, 0), noun) + f" {said}", way, "results"))
            if apart.sum():
                tiles.append(_tile(f"{apart.sum():,} more where measured", "", "results"))
    if "study_summary" in tables:
        tiles.append(_tile(counted(len(tables["study_summary"]), "study", "studies"), "", "studies"))
    for level in ("error", "warning"):
        if number := sum(note.level == level for note in notes):
            tiles.append(_tile(counted(number, level), level, "warnings"))
    return tiles


def _called_where_measured(genes: pd.DataFrame, required: int | str) -> pd.Series:
    """How many of each call are of genes that fewer studies measured than are required."""
    studies = studies_required(required, genes.columns.str.startswith("z_in_").sum(), "min_studies")
    return genes.loc[(genes["measured_in"] < studies) & (genes["call"] != "none"), "call"].value_counts()


def _tile(words: str, kind: str, section: str) -> Html:
    number, label = words.split(" ", 1)
    return tag("a", tag("b", number), " ", label, class_=f"tile {kind}", href=f"#{section}")


def _note(note: Note) -> Html:
    said = str(note).removeprefix("study ") if note.study else str(note)
    label = "note" if note.level == "info" else note.level
    return tag("p", tag("b", label), tag("span", prose(said)), class_=f"note {note.level}")
