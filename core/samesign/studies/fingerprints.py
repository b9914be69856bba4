"""Knowing a sample again by its values, under another name, in another order or among fewer genes.

A fingerprint lists a few genes, drawn by their names alone from the sample's better-measured half, each with
a check digit of its value to four digits, which says nothing of its size. Two samples are the same if they
agree on nearly all the genes that both list.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from samesign.runtime.arrays import Floats
from samesign.studies.identifiers import Texts, shuffled_rank

CANDIDATES, LISTED = 256, 32
FEWEST_COMMON, FEWEST_DISTINCT, AGREEMENT = 10, 5, 0.85
CHECK_DIGITS = 13  # a prime, so that round values do not all share one
_SKETCH = re.compile(rf"([0-9a-f]{{8}}){{{FEWEST_COMMON},}}")


def fingerprints(ids: Texts, values: Floats) -> tuple[str, ...]:
    """One for each column; '' for a column with too few different values to be known by."""
    ranks, rows, counts = np.unique(shuffled_rank(ids), return_index=True, return_counts=True)
    usable = np.flatnonzero((counts == 1) & (ids[rows] != ""))[:CANDIDATES]
    names = (ranks[usable] & 0xFFFF).astype(np.uint32) << 16
    prints = []
    for column in values[rows[usable]].T:
        kept = np.flatnonzero(np.isfinite(column) & (column != 0))
        if len(kept) >= 2 * LISTED:
            kept = kept[column[kept] >= np.median(column[kept])]
        kept = kept[:LISTED]
        digits = _rounded(column[kept])
        distinct = len(set(digits.tolist())) >= FEWEST_DISTINCT
        prints.append((names[kept] | digits % CHECK_DIGITS).astype(">u4").tobytes().hex() if distinct else "")
    return tuple(prints)


def with_check_digits(fingerprint: str) -> str:
    """A fingerprint of format 1, which held all sixteen bits of each value, as it would be made now."""
    if not _SKETCH.fullmatch(fingerprint):
        return fingerprint
    entries = np.frombuffer(bytes.fromhex(fingerprint), ">u4")
    return ((entries & 0xFFFF0000) | (entries & 0xFFFF) % CHECK_DIGITS).astype(">u4").tobytes().hex()


def _rounded(values: Floats) -> np.ndarray:
    """Sixteen bits from each value's sign, magnitude and first four digits."""
    power = np.floor(np.log10(abs(values)) + 1e-6).clip(-300, 300)
    digits = np.floor(abs(values) / 10.0 ** (power - 3) + 0.5003)  # a tie rounds alike in single precision
    return ((digits + 9001 * power + 32768 * (values < 0)).astype(np.int64) & 0xFFFF).astype(np.uint32)


def alike(prints: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The pairs (i, j), i < j, of fingerprints that are of one sample."""
    holders: dict[str, list[int]] = defaultdict(list)
    sketches: list[dict[str, str]] = []
    for j, text in enumerate(prints):
        entries = [text[at : at + 8] for at in range(0, len(text), 8)] if _SKETCH.fullmatch(text) else []
        sketches.append({entry[:4]: entry[4:] for entry in entries})
        # Two entries at a time, so that values which many samples share by chance propose few pairs.
        marks = (
            [text, *(a + b for n, a in enumerate(entries) for b in entries[n + 1 : n + 3])] if text else []
        )
        for i, hits in Counter(chain.from_iterable(holders[mark] for mark in marks)).items():
            if prints[i] == text or (hits > 2 and _agree(sketches[i], sketches[j])):
                yield i, j
        for mark in marks:
            holders[mark].append(j)


def _agree(one: dict[str, str], other: dict[str, str]) -> bool:
    common = one.keys() & other.keys()
    same = [one[gene] for gene in common if one[gene] == other[gene]]
    return len(same) >= max(FEWEST_COMMON, AGREEMENT * len(common)) and len(set(same)) >= FEWEST_DISTINCT
