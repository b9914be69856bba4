"""Finding the samples that a label in the sheet stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from samesign.formats.numbers import NO_LABEL
from samesign.runtime.arrays import Bools
from samesign.runtime.notes import listed

_REPLICATE = re.compile(
    r"[\s_,.:#(-]*(\b|(?<=_))((biological|technical|biol?\.?)[\s_]*)?(rep(licate)?|sample|patient)[\s_.#-]*\w{1,3}\)?$"
    r"|[\s_,]+[^\s_]*\d[^\s_]*$|[.-]?\d+$",
    re.IGNORECASE,
)


def fold(label: str) -> str:
    """A label without the differences that typing or a spreadsheet makes; '' for none."""
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return "" if text in NO_LABEL else re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


def stem(title: str) -> str:
    """A sample's title without its replicate number: 'Control rep2' is 'Control'."""
    return _REPLICATE.sub("", title, count=1) or title


def alternatives(wanted: str, labels: Sequence[str]) -> list[str]:
    """'a|b' pools two labels, unless it is a label itself."""
    if "|" not in wanted or fold(wanted) in map(fold, labels):
        return [wanted]
    return [part.strip() for part in wanted.split("|") if part.strip()]


def matching(wanted: str, labels: Sequence[str], *, exact: bool = False) -> Bools:
    """Which of `labels` are `wanted`: as they are, else by a pattern with `*`, else as numbered titles."""
    if exact:
        return np.array([label == wanted for label in labels], dtype=bool)
    word, folded = fold(wanted), [fold(label) for label in labels]
    if word in folded:
        found = [bool(word) and label == word for label in folded]
    elif "*" in word:
        pattern = re.sub(r"[?[]", r"[\g<0>]", word)  # only * is special
        found = [bool(label and fnmatchcase(label, pattern)) for label in folded]
    else:
        are_titles = len(set(folded)) == len(folded)
        found = [are_titles and fold(stem(label)) == word for label in labels]
    return np.array(found, dtype=bool)


def tally(labels: Sequence[str]) -> dict[str, int]:
    """Each label's count, under its first spelling, in the order of the alphabet."""
    spelling: dict[str, str] = {}
    counts = Counter(spelling.setdefault(fold(label), label) for label in labels if fold(label))
    return dict(sorted(counts.items()))


def choices(labels: Sequence[str]) -> str:
    return listed((f"{label!r} ({count})" for label, count in tally(labels).items()), 12) or "no labels"
