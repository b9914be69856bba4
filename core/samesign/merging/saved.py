"""A merge saved as plain arrays in one .npz file, so that further studies can be put on its scale."""

import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import orjson
import pandas as pd

from samesign.merging.merged import Learnt, Settings
from samesign.options.merge import METHODS
from samesign.runtime.notes import InputError, Note

FILE = "merge_model.npz"
FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True, eq=False)
class SavedMerge:
    settings: Settings
    studies: tuple[str, ...]
    genes: pd.Index
    learnt: Learnt


def write_merge(saved: SavedMerge, path: Path) -> None:
    description = {
        "merge_format_version": FORMAT_VERSION,
        "settings": asdict(saved.settings),
        "studies": saved.studies,
        "genes": saved.genes.tolist(),
        "by_gene": list(saved.learnt.by_gene),
        "overall": list(saved.learnt.overall),
    }
    arrays: dict[str, Any] = {**saved.learnt.by_gene, **saved.learnt.overall}
    np.savez(path, description=np.frombuffer(orjson.dumps(description), np.uint8), **arrays)


def merge_file(place: Path) -> Path:
    """The saved merge in a run folder, or the file itself."""
    return place / FILE if place.is_dir() else place


def read_merge(path: Path) -> SavedMerge:
    def refuse(
        cause: str, remedy: str = "Give a folder that `samesign merge` wrote without --onto."
    ) -> InputError:
        return InputError(Note(cause, remedy, field="onto", file=str(path)))

    if not path.is_file():
        raise refuse("There is no saved merge here.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as arrays:
            about = orjson.loads(arrays["description"].tobytes())
            if about["merge_format_version"] > FORMAT_VERSION:
                raise refuse("A newer samesign saved this merge.", "Upgrade samesign.")
            learnt = Learnt(
                *({name: arrays[name] for name in about[kind]} for kind in ("by_gene", "overall"))
            )
            if about["settings"]["method"] not in METHODS:
                raise ValueError
            genes = pd.Index(about["genes"], name="gene")
            return SavedMerge(Settings(**about["settings"]), tuple(about["studies"]), genes, learnt)
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise refuse("This file is damaged, or is not a saved merge.") from error
