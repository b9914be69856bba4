"""What every job returns."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from samesign.figures.data import Figure
from samesign.options.base import Options
from samesign.runtime.notes import Note, by_severity
from samesign.studies.origin import Origin


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """A job's results, in memory. Each table is also an attribute: `result.genes`."""

    options: Options
    answer: str  # one or two sentences; the command's last line
    details: tuple[str, ...] = ()  # the lines before it
    tables: Mapping[str, pd.DataFrame]  # each is saved as NAME.tsv, a named index as its first column
    figures: tuple[Figure, ...] = ()
    notes: tuple[Note, ...] = ()
    methods: tuple[str, ...] = ()  # sentences for a paper, on what really ran, citing as "Smyth (2004)"
    origins: tuple[Origin, ...] = ()
    inputs: tuple[Path, ...] = ()  # every file read
    fitted: Mapping[str, Any] = field(default_factory=dict)  # plain values, for run.json
    files: Mapping[str, Callable[[Path], None]] = field(default_factory=dict)  # other outputs: name -> writer
    started: float = field(default_factory=time.time)  # an input modified since is not what was read

    def __post_init__(self) -> None:
        object.__setattr__(self, "notes", by_severity(self.notes))

    def __getattr__(self, name: str) -> pd.DataFrame:
        tables = vars(self).get("tables", {})
        if name not in tables:
            raise AttributeError(f"This result has no {name!r}. Its tables are: {', '.join(tables)}.")
        return tables[name]

    def __repr__(self) -> str:
        return f"<samesign {self.options.command}: {self.answer} Tables: {', '.join(self.tables)}>"

    def save(self, out: str | PathLike[str], *, force: bool = False) -> None:
        """Write the run folder."""
        from samesign.runs.save import save_run  # which imports this module

        save_run(self, Path(out), force=force)
