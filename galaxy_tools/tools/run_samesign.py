"""Turn a Galaxy form into a study sheet, and run samesign on it.

    python run_samesign.py FORM.json COMMAND [OPTION ...] [--also=TABLE ...]

The form has `studies`, a list of blocks, and `files`, the datasets that options name. A block has the sheet's
columns as text, and lists of datasets under `data`, `counts`, `samples`, `annotation`, `z`, `sheet` or
`uploads`. Each dataset under `data` is a study. Users' names reach only the sheet's cells, never a shell.
`--also` names a table for another tool.

pandas is imported only where it is needed, so that the command can set up its libraries first.
"""

import csv
import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from samesign.cli.main import BAD_INPUT
from samesign.cli.main import main as command_line
from samesign.runtime.notes import InputError, Note, listed

# `data` is first, because a row that starts with # is a remark, and a study's name may.
FILES = ("data", "samples", "annotation")
TEXTS = ("group", "case", "control", "order", "positive", "columns", "subset", "pair", "covariates")
COLUMNS = (*FILES, "study", *TEXTS, "annotation_column", "scale")
SHEET, INPUTS, RESULTS, ORIGIN = "studies.tsv", "inputs", "results", "zscores.origin.npz"
ALSO = "--also="
ENDINGS = re.compile(
    r"([._ ](samples|factors|groups|expr|counts|matrix|tsv|tabular|csv|txt|gz|xlsx|gct|res|cls|h5ad))+$",
    re.IGNORECASE,
)

Block = dict[str, Any]
Dataset = dict[str, Any]  # its name, path, folder of extra files, and whether it is of a collection


def arguments_for(form: list[Block]) -> list[str]:
    """Lay out the inputs in the working folder, and return the arguments that name them."""
    Path(INPUTS).mkdir()
    if "z" in form[0]:
        return [f"--z={with_origin(dataset)}" for dataset in form[0]["z"]]
    with Path(SHEET).open("w", encoding="utf-8", newline="") as file:
        sheet = csv.DictWriter(file, COLUMNS, delimiter="\t", lineterminator="\n")
        sheet.writeheader()
        sheet.writerows(row for block in form for row in rows_of(block))
    return [SHEET]


def rows_of(block: Block) -> Iterator[Block]:
    if "sheet" in block:
        from samesign.studies.uploaded import sheet_rows

        uploads = [(dataset["name"], linked(dataset)) for dataset in block["uploads"]]
        yield from sheet_rows(linked(*block["sheet"]), uploads, "'The files that it names'")
        return
    if "counts" in block:
        studies = [({"name": block.pop("collection")}, gathered(block.pop("counts")))]
    else:
        studies = [(dataset, linked(dataset)) for dataset in block["data"]]
    annotation = next(map(linked, block.get("annotation", [])), "")
    for dataset, data in studies:
        tables = block.get("samples")
        samples = linked(table_for(dataset, tables, block.get("data", []))) if tables else ""
        study = " ".join((block.get("study") or dataset["name"]).split())
        yield block | {"study": study, "data": data, "samples": samples, "annotation": annotation}


def table_for(study: Dataset, tables: list[Dataset], studies: Sequence[Dataset] = ()) -> Dataset:
    """A study's table has its name, give or take the endings.

    A lone table also serves studies of other names, unless it is one study's own, or is a CLS file beside a
    collection: that names no samples, so it would fit any study of its size.
    """
    stem = partial(ENDINGS.sub, "")
    for plain in (str, stem):
        if len(found := [table for table in tables if plain(table["name"]) == plain(study["name"])]) == 1:
            return found[0]
    is_free = len(tables) == 1 and all(stem(each["name"]) != stem(tables[0]["name"]) for each in studies)
    if is_free and not (study.get("in_collection") and is_cls(tables[0])):
        return tables[0]
    cause = f"It is unclear which sample table is this study's: {listed(repr(t['name']) for t in tables)}."
    remedy = "Give each study a table, named as the study is."
    raise InputError(Note(cause, remedy, study=study["name"], field="samples"))


def is_cls(dataset: Dataset) -> bool:
    from samesign.formats.cls import Classes
    from samesign.formats.recognise import read_samples

    return isinstance(read_samples(linked(dataset)), Classes)


def new_path(name: str) -> Path:
    """A harmless path that still shows the dataset's name in messages."""
    folder = Path(INPUTS, str(len(list(Path(INPUTS).iterdir())) + 1))
    folder.mkdir()
    return folder / (re.sub(r"[^\w.-]+", "_", name, flags=re.ASCII).strip("._")[:100] or "dataset")


def linked(dataset: Dataset) -> Path:
    path = new_path(dataset["name"])
    path.symlink_to(dataset["path"])
    return path


def with_origin(dataset: Dataset) -> Path:
    """Z-scores beside the file that says where they came from, if Galaxy has kept one with them."""
    path = linked(dataset | {"name": dataset["name"][:90] + ".tsv"})
    if (origin := Path(dataset["extra"], ORIGIN)).is_file():
        path.with_suffix(".origin.npz").symlink_to(origin)
    else:
        cause = "These z-scores are not a direct output of samesign, so shared samples cannot be noticed."
        print(f"warning: {dataset['name']}: {cause}", file=sys.stderr)
    return path


def gathered(counts: list[Dataset]) -> Path:
    """One matrix of the count files, each column named after its dataset."""
    import pandas as pd

    from samesign.formats.table import Table
    from samesign.formats.write import write_table
    from samesign.studies.count_files import gather_counts

    if not counts:
        raise InputError(Note("The collection of count files is empty.", "Give one file a sample."))
    names, path = [dataset["name"] for dataset in counts], new_path("counts.tsv")
    matrix = gather_counts(Table(str(path), {"sample": names}), list(map(linked, counts)))
    write_table(pd.DataFrame(matrix.values, pd.Index(matrix.row_names, name="gene"), names), path)
    return path


def main(form_file: str, command: str, *options: str) -> int:
    form = json.loads(Path(form_file).read_text(encoding="utf-8"))
    try:
        studies = arguments_for(form["studies"])
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    named = {dataset["path"]: str(linked(dataset)) for dataset in form["files"]}
    own = [named.get(word, word) for word in options if not word.startswith(ALSO)]
    sys.argv = ["samesign", command, *studies, *own, "--out", RESULTS]
    with redirect_stdout(io.StringIO()) as printed:
        status = command_line()
    if lines := printed.getvalue().splitlines():  # Galaxy's history shows only the first line
        print(lines[-1].removesuffix(f" Report: {RESULTS}/report.html"), *lines[:-1], sep="\n")
    if not status and (also := [word.removeprefix(ALSO) for word in options if word.startswith(ALSO)]):
        from downstream import write_for_other_tools

        write_for_other_tools(Path(RESULTS), also)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
