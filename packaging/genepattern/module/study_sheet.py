"""A study sheet made from a job's files and parameters."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from parameters import COLUMNS, FILES, dotted

from samesign.runtime.notes import InputError, Note, listed
from samesign.studies.draft import short_name
from samesign.studies.sheet import assignments
from samesign.studies.uploaded import sheet_rows


def study_sheet(given: Mapping[str, Any]) -> pd.DataFrame | None:
    """`given` has a value for each parameter in STUDIES. None if it describes no study."""
    columns = {each.name: given[each.name] for each in COLUMNS if given[each.name]}
    if given["study_sheet"] is None:
        return _from_lists(given, columns) if given["data_files"] else None
    if columns:
        cause = f"A study sheet was given, and also {listed(columns)}."
        raise InputError(Note(cause, "Put that in the sheet, or give no sheet."))
    uploads = [(path.name, path) for each in FILES for path in given[each.name]]
    lists = " or ".join(dotted(each.name) for each in FILES)
    return pd.DataFrame(sheet_rows(given["study_sheet"], uploads, lists))


def _from_lists(given: Mapping[str, Any], columns: Mapping[str, str]) -> pd.DataFrame:
    sheet = pd.DataFrame({"data": pd.Series(_named(given["data_files"]))}).rename_axis("study")
    studies, annotations = list(sheet.index), given["annotation_files"]
    sheet["samples"] = pd.Series(_paired(given["class_files"], studies, "class_files"))
    for_all = len(annotations) == 1 and _stem(annotations[0]) not in studies
    sheet["annotation"] = (
        annotations[0] if for_all else pd.Series(_paired(annotations, studies, "annotation_files"))
    )
    for column, text in columns.items():
        sheet[column] = _for_each(text, studies, column)
    return sheet.reset_index()


def _stem(path: Path) -> str:
    """'Boston' for Boston.gct, Boston.cls, Boston.samples.tsv and Boston.chip."""
    return short_name(path).removesuffix(".samples").removesuffix(".chip")


def _named(files: Sequence[Path]) -> dict[str, Path]:
    if repeated := [each for each, count in Counter(map(_stem, files)).items() if count > 1]:
        raise InputError(Note(f"Several files are named {listed(repeated)}.", "Give each a name of its own."))
    return {_stem(file): file for file in files}


def _paired(files: Sequence[Path], studies: Sequence[str], parameter: str) -> dict[str, Path]:
    """By name and never by position, since a form's two lists can be in different orders."""
    named = _named(files)
    if strays := [file.name for stem, file in named.items() if stem not in studies]:
        cause = f"In {dotted(parameter)}, no data file is named like {listed(strays)}."
        raise InputError(
            Note(cause, f"Name each after its study ({listed(studies)}), or give a study sheet.")
        )
    return named


def _for_each(text: str, studies: Sequence[str], column: str) -> list[str]:
    """One value for all studies, or 'A=x, B=y'."""
    if text.partition("=")[0].strip() not in studies or "=" not in text:
        return [text] * len(studies)
    values = assignments(text, column, "Boston=DEAD, Stanford=dead")
    if unknown := [name for name in values if name not in studies]:
        cause = f"In {column}, there is no study {listed(unknown)}."
        raise InputError(Note(cause, f"The studies are {listed(studies, 20)}."))
    return [values.get(study, "") for study in studies]
