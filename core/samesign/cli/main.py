"""The `samesign` command: run a job, print its notes and its answer, and return a status."""

import gc
import os
import signal
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from samesign.cli.gui import open_window
from samesign.cli.parser import build_parser
from samesign.runtime.notes import InputError, Note, merged
from samesign.runtime.progress import progress_bars

BAD_INPUT, INTERRUPTED = 2, 130
MOST_REMARKS = 30


def run(arguments: Sequence[str] | None = None) -> int:
    parser = build_parser()
    try:
        given = vars(parser.parse_args(arguments))
        if (command := given.pop("command")) is None:
            parser.print_help()
            return 0
        if command == "gui":
            return open_window(given["path"])
        with progress_bars():
            result = getattr(import_module(f"samesign.jobs.{command}"), command)(**given)
    except InputError as error:
        _print_notes(note for note in error.notes if note.level == "error")
        return BAD_INPUT
    except KeyboardInterrupt:
        print("Interrupted. No results were written; the same command resumes long work.", file=sys.stderr)
        return INTERRUPTED
    _print_notes(result.notes)
    from samesign.runs.record import REPORT  # --help need not wait for what this imports

    print(*result.details, f"{result.answer} Report: {Path(given['out'], REPORT)}", sep="\n")
    return BAD_INPUT if any(note.level == "error" for note in result.notes) else 0


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a scheduler's stop cleans up as Ctrl-C does
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # jobs use no more, and idle ones spin at start-up
    gc.set_threshold(200_000)  # the default spends a tenth of a short run scanning what imports create
    status = run()
    gc.freeze()  # and as much again at exit
    return status


def _print_notes(notes: Iterable[Note]) -> None:
    lines = [f"{'note' if note.level == 'info' else note.level}: {note}" for note in merged(notes)]
    if len(remarks := [line for line in lines if line.startswith("note")]) > MOST_REMARKS:
        lines[-len(remarks) :] = [f"note: The report has {len(remarks)} notes on what was read and inferred."]
    for line in lines:
        print(line, file=sys.stderr)
