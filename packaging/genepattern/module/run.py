"""What a module runs: build the study sheet, call the job, and leave its files in the job's folder."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from exports import exports
from parameters import ANALYSES, STUDIES, dotted, own_options
from study_sheet import study_sheet

import samesign
from samesign.cli.main import BAD_INPUT
from samesign.options.base import Option
from samesign.options.kinds import File, Flag, Several, Text
from samesign.runtime.notes import InputError, Note, merged, raise_errors

RUN = Path("samesign_run")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    modules = parser.add_subparsers(dest="command", required=True)
    for command in ANALYSES:
        module = modules.add_parser(command, allow_abbrev=False)
        for each in [*STUDIES, *own_options(command)]:
            module.add_argument(f"--{dotted(each.name)}", dest=each.name)
    try:
        run(**vars(parser.parse_args()))
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    return 0


def run(command: str, **typed: str | None) -> None:
    sheet = study_sheet({each.name: _value(each, typed[each.name]) for each in STUDIES})
    options = {each.name: _value(each, typed[each.name]) for each in own_options(command)}
    if sheet is None and not options.get("z"):
        raise InputError(Note("No studies were given.", "Add one file a study to data.files."))
    result = getattr(samesign, command)(sheet, **options)
    replace(result, files={**result.files, **exports(result.tables)}).save(RUN)
    report = _move_up() / "report.html"
    # Some servers fail a job that writes to stderr, so only errors go there.
    said = [f"{note.level}: {note}" for note in merged(result.notes) if note.level == "warning"]
    print(*said, *result.details, f"{result.answer} Report: {report}", sep="\n")
    raise_errors(result.notes)


def _value(option: Option, text: str | None) -> Any:
    """A parameter as the job takes it. The job checks it."""
    if not text:
        return option.default
    match option.kind:
        case Several(File()):  # the server passes a file that lists them
            return [Path(line) for line in Path(text).read_text("utf-8").splitlines() if line.strip()]
        case File():
            return Path(text)
        case Several(Text()):
            return [name.strip() for name in text.split(",")]
        case Flag():
            return {"yes": True, "no": False}.get(text, text)
        case _:
            return text


def _move_up() -> Path:
    """Pipelines look in the job's own folder. If an input there has an output's name, the outputs stay."""
    outputs = list(RUN.iterdir())
    if any(Path(path.name).exists() for path in outputs):
        return RUN
    for path in outputs:
        path.rename(path.name)
    RUN.rmdir()
    return Path()


if __name__ == "__main__":
    sys.exit(main())
