"""run.json: all that is needed to repeat a run and to know what it did."""

import platform
from collections.abc import Iterator
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

import orjson

from samesign.options.commands import COMMANDS
from samesign.runtime.notes import LEVELS, InputError, Note
from samesign.version import __version__

RECORD = "run.json"
REPORT = "report.html"
SCORES = "scores.npy"  # of `concord`: [up or down, studies required − 1, row of genes.tsv]
FORMAT_VERSION = 2
RESTORE = "Restore it from a copy, or run the analysis again."

PLACE = {"relative": str, "path": str}  # where a file is
_SHAPE = {
    "format_version": int,
    "command": tuple(COMMANDS.keys() - {"demo", "rerun"}),  # these two record the command that they ran
    "answer": str,
    "details": [str],
    "options": dict,
    "inputs": [PLACE | {"sha256": str}],
    "outputs": [str],
    "versions": {"samesign": str},
    "notes": [{each.name: str for each in fields(Note)} | {"level": LEVELS}],
    "methods": [str],
    "fitted": dict,
}


def plain(value: Any) -> Any:
    """A named tuple or an array as what JSON can hold."""
    return value._asdict() if hasattr(value, "_asdict") else value.tolist()


def as_json(content: Any) -> bytes:
    return orjson.dumps(content, default=plain, option=orjson.OPT_INDENT_2 | orjson.OPT_NON_STR_KEYS)


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numba", "numpy", "pandas", "scipy")}
    return {"samesign": __version__, "python": platform.python_version(), **libraries}


def run_folder(given: Path) -> Path:
    """A run may be named by its folder or by its run.json."""
    return (given.parent if given.name == RECORD else given).resolve()


def read_record(folder: Path) -> dict[str, Any]:
    """The run's record, in which every entry that a reader uses has the right shape."""
    path = folder / RECORD

    def refuse(cause: str) -> InputError:
        return InputError(Note(cause, "Give a folder that a samesign command wrote.", file=str(path)))

    try:
        record = orjson.loads(path.read_bytes())
    except OSError as error:
        raise refuse(f"This file cannot be read: {error.strerror}.") from error
    except orjson.JSONDecodeError:
        record = None
    if not isinstance(record, dict) or not isinstance(record.get("format_version"), int):
        raise refuse("This file is damaged, or samesign did not write it.")
    require_readable(record["format_version"], path)
    for entry in misfits(record, _SHAPE):
        raise damaged_record(folder, entry)
    if any(name.is_absolute() or ".." in name.parts for name in map(PurePosixPath, record["outputs"])):
        raise damaged_record(folder, "outputs")
    return record


def require_readable(format_version: int, path: Path) -> None:
    if format_version > FORMAT_VERSION:
        raise InputError(Note("A newer samesign wrote this run.", "Upgrade samesign.", file=str(path)))


def damaged_record(folder: Path, entry: str) -> InputError:
    cause = f"This file is damaged: its entry {entry!r} is not as samesign wrote it."
    return InputError(Note(cause, RESTORE, file=str(folder / RECORD)))


def misfits(value: Any, shape: Any, name: str = "") -> Iterator[str]:
    """The entries that do not have their shape: a type, a tuple of choices, or a list or dict of shapes."""
    if isinstance(shape, dict) and isinstance(value, dict):
        for key, inner in shape.items():
            yield from misfits(value.get(key), inner, f"{name}.{key}" if name else key)
    elif isinstance(shape, list) and isinstance(value, list):
        for item in value:
            yield from misfits(item, shape[0], name)
    elif not (
        isinstance(value, shape) if isinstance(shape, type) else isinstance(shape, tuple) and value in shape
    ):
        yield name
