"""`samesign rerun`: an earlier run again, from its run.json."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from samesign.jobs.job import job
from samesign.options.concord import RerunOptions
from samesign.runs.inputs import check_inputs, foreign_inputs, restore_options
from samesign.runs.record import read_record, run_folder
from samesign.runs.result import Result
from samesign.runtime.notes import Note, raise_errors
from samesign.version import __version__


@job(RerunOptions)
def rerun(options: RerunOptions) -> Result:
    folder = run_folder(options.run_folder)
    record = read_record(folder)
    given = restore_options(record, folder, options.inputs)
    intact, problems = check_inputs(record, folder, options.inputs)
    raise_errors(problems)
    command = record["command"]
    result: Result = getattr(import_module(f"samesign.jobs.{command}"), command)(**given)

    # The job finds files for itself: by the paths in a sheet, in a folder, or beside a table of z-scores.
    raise_errors(
        foreign_inputs({path.resolve() for path in result.inputs} - {*map(Path.resolve, intact)}, record)
    )
    if (written_by := record["versions"]["samesign"]) == __version__:
        return result
    cause = f"samesign {written_by} made the earlier run, and this is {__version__}, so numbers may differ."
    return replace(result, notes=(*result.notes, Note(cause, "The changelog says how.", "warning")))
