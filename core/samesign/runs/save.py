"""A result written as a run folder."""

from pathlib import Path

from samesign.figures.painters import drawing
from samesign.formats.write import write_table
from samesign.report.page import Drawn, report_page
from samesign.runs.folder import staged
from samesign.runs.inputs import list_inputs, store_options
from samesign.runs.record import FORMAT_VERSION, RECORD, REPORT, as_json, versions
from samesign.runs.result import Result
from samesign.runtime.progress import report

FIGURES = "figures"


def save_run(result: Result, out: Path, *, force: bool) -> None:
    with staged(out, force=force, inputs=result.inputs) as draft:
        figures = _write_outputs(result, draft)
        folder = out.resolve()
        record = {
            "format_version": FORMAT_VERSION,
            "command": result.options.command,
            "answer": result.answer,
            "details": result.details,
            "options": store_options(result.options, draft, folder),
            "inputs": list_inputs(result.inputs, result.started, draft, folder),
            "outputs": sorted(
                [REPORT, *(path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file())]
            ),
            "versions": versions(),
            "notes": result.notes,
            "methods": result.methods,
            "studies": {origin.study: f"up is {origin.contrast}" for origin in result.origins},
            "fitted": dict(result.fitted),
        }
        (draft / REPORT).write_bytes(report_page(record, result.tables, figures, folder))
        (draft / RECORD).write_bytes(as_json(record))


def _write_outputs(result: Result, draft: Path) -> list[Drawn]:
    tasks = [
        (figure, [draft / FIGURES / f"{figure.name}.{ending}" for ending in ("png", "svg")])
        for figure in result.figures
    ]
    if tasks:
        (draft / FIGURES).mkdir()
    with drawing(tasks):
        for done, (name, table) in enumerate(result.tables.items()):
            report("Writing tables", done, len(result.tables))
            write_table(table, draft / f"{name}.tsv")
        for name, write in result.files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            write(draft / name)
    return [Drawn(figure.name, figure.title, figure.caption, *paths) for figure, paths in tasks]
