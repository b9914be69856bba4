"""Tables written as tab-separated text, at full precision."""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson
import pandas as pd

from samesign.formats.text import FORMULA

CELLS_A_BLOCK = 50_000  # few enough to stay in the processor's cache
_FORMULA = re.compile(FORMULA)
_SPECIAL = re.compile(r'[\t\r\n"]')


def write_table(table: pd.DataFrame, path: Path) -> None:
    with path.open("wb") as file:
        write_rows(table, file)


def write_rows(table: pd.DataFrame, file: BinaryIO, *, header: bool = True, missing: bytes = b"") -> None:
    """Write one header row and the values. A named index is the first column; `missing` stands for NaN."""
    labelled = table.index.name is not None
    if header:
        file.write(b"\t".join(map(as_cell, [table.index.name] * labelled + list(table.columns))) + b"\n")
    kinds = [dtype.kind if dtype in (np.float64, np.int64) else "" for dtype in table.dtypes]
    runs = [(numeric, list(places)) for numeric, places in groupby(range(len(kinds)), kinds.__getitem__)]
    step = max(CELLS_A_BLOCK // max(len(kinds), 1), 1000 if "" in kinds else 1)
    for start in range(0, len(table), step):
        block = table.iloc[start : start + step]
        parts = [_texts(block.index)] if labelled else []
        for numeric, places in runs:
            if numeric:
                parts.append(_numbers(block.iloc[:, places[0] : places[-1] + 1].to_numpy(), missing))
            else:
                parts += [_texts(block.iloc[:, place]) for place in places]
        file.write(b"\n".join(map(b"\t".join, zip(*parts, strict=True))) + b"\n")


def as_cell(value: object) -> bytes:
    """Text as one cell. What a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    text = str(value)
    if _FORMULA.match(text):
        text = "'" + text
    if _SPECIAL.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode()


def _texts(values: pd.Series | pd.Index) -> Iterable[bytes]:
    codes, distinct = pd.factorize(values)
    return np.array([*map(as_cell, distinct.tolist()), b""], dtype=object)[codes]


def _numbers(values: np.ndarray, missing: bytes) -> Iterable[bytes]:
    """Each row's cells. orjson prints the shortest exact decimals, twenty times as fast as pandas."""
    if np.isinf(values).any():  # which JSON cannot hold
        return [b"\t".join(missing if np.isnan(x) else b"%r" % x for x in row) for row in values.tolist()]
    text = orjson.dumps(np.ascontiguousarray(values), option=orjson.OPT_SERIALIZE_NUMPY)
    return text[2:-2].replace(b"null", missing).replace(b",", b"\t").split(b"]\t[")
