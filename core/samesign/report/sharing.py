"""A report is sent to others, so it names files without the user's folders."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any


def without_folders(record: Mapping[str, Any], run_folder: Path) -> dict[str, Any]:
    """The record with each file as its bare name, and the folders of its files cut out of its sentences."""
    folders = {run_folder.parent, *(Path(each["path"]).parent for each in record["inputs"])}
    prefixes = sorted((f"{each}{os.sep}" for each in folders if each.name), key=len, reverse=True)
    # A relative path, from wherever it was typed, is some last part of the folder's.
    tails = {str(PurePath(*each.parts[start:])) for each in folders for start in range(1, len(each.parts))}
    ends = "|".join(map(re.escape, sorted(tails, key=len, reverse=True)))
    relative = re.compile(rf"(?<![\w.])(?:\.\.?[/\\])*(?:{ends})[/\\]")

    def cut(text: str) -> str:
        for prefix in prefixes:
            text = text.replace(prefix, "")
        return relative.sub("", text) if tails else text

    return {
        **record,
        "details": [cut(line) for line in record["details"]],
        "notes": [
            replace(note, cause=cut(note.cause), remedy=cut(note.remedy), file=PurePath(note.file).name)
            for note in record["notes"]
        ],
        "options": {name: _bare(value) for name, value in record["options"].items()},
        "inputs": [{"name": _bare(each), "sha256": each["sha256"]} for each in record["inputs"]],
    }


def _bare(value: Any) -> Any:
    if isinstance(value, list):
        return [_bare(one) for one in value]
    if not isinstance(value, dict):
        return value
    name = PurePath(value["path"]).name or "."
    return f"FOLDER/{name}" if name.startswith("~") else name  # which would stand for a home folder
