"""The kinds of value that an option takes. Each accepts typed text or a Python value, and checks it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from samesign.runtime.notes import listed

LONGEST_NAME = 255  # of a file, on every common system


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    whole: bool = False
    words: tuple[str, ...] = ()  # allowed in place of a number: "all"

    def parse(self, value: Any) -> float | str:
        if str(value).lower() in self.words:
            return str(value).lower()
        number = float(value)
        if isinstance(value, bool) or not self.low <= number <= self.high or (self.whole and number % 1):
            raise ValueError
        return int(number) if self.whole else number

    @property
    def wanted(self) -> str:
        span = f"a {'whole ' * self.whole}number from {self.low:,} to {self.high:,}"
        return ", or ".join([span, *map(repr, self.words)])


@dataclass(frozen=True)
class Choice:
    values: tuple[str, ...]

    def parse(self, value: Any) -> str:
        return self.values[self.values.index(str(value).strip().lower())]

    @property
    def wanted(self) -> str:
        return "one of " + listed(self.values, most=len(self.values))


@dataclass(frozen=True)
class Flag:
    wanted = "True or False"

    def parse(self, value: Any) -> bool:
        return bool((False, True).index(value))


@dataclass(frozen=True)
class Text:
    wanted = "text"

    def parse(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class File:
    """An input file. From Python, its content may be given instead: a DataFrame, or a dict of gene sets."""

    wanted = "a file's path, or a DataFrame"

    def parse(self, value: Any) -> Any:
        return value if isinstance(value, Mapping) or hasattr(value, "iloc") else _path(value)


@dataclass(frozen=True)
class Folder:
    wanted = "a folder's path"

    def parse(self, value: Any) -> Path:
        return _path(value)


@dataclass(frozen=True)
class Several:
    """Any number of values of one kind, each once. Choices may also be given as 'a,b'."""

    each: Choice | Text | File

    def parse(self, value: Any) -> tuple[Any, ...]:
        values = value if isinstance(value, list | tuple) else [value]
        if isinstance(self.each, Choice):
            return tuple(dict.fromkeys(map(self.each.parse, ",".join(values).split(","))))
        return tuple(map(self.each.parse, values))

    @property
    def wanted(self) -> str:
        return f"{self.each.wanted}, or several"


Kind = Number | Choice | Flag | Text | File | Folder | Several


def whole(low: int, high: int, *words: str) -> Number:
    return Number(low, high, whole=True, words=words)


def _path(value: Any) -> Path:
    text = os.fsencode(value)
    if not text or b"\0" in text or max(map(len, Path(value).parts), default=0) > LONGEST_NAME:
        raise ValueError
    return Path(os.path.expanduser(value))  # noqa: PTH111  (Path's own raises on Excel's "~$studies.xlsx")
