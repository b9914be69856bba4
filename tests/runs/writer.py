"""A real process that writes a run folder, and stops or fails where a test asks: OUT TEXT MOMENT [force]."""

import os
import resource
import signal
import sys
from pathlib import Path

from samesign.runs.folder import staged
from samesign.runs.record import FORMAT_VERSION, RECORD, as_json, read_record
from samesign.runtime.notes import InputError


def die_at_change(number):
    """Be killed just before the process changes a name on disk for that time."""
    changes = iter(range(number))

    def hook(event, _arguments):
        if event in ("os.mkdir", "os.rename", "os.link", "os.remove", "os.rmdir"):
            next(changes, None) is None and os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hook)


def write(out, text, moment, force=False):
    if moment.isdigit():
        die_at_change(int(moment))
    if moment == "full":
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    with staged(Path(out), force=bool(force)) as draft:
        (draft / "first.tsv").write_text(text)
        if moment == "pause":
            print("writing", flush=True)
            input()
        (draft / "figures").mkdir()
        (draft / "figures" / "second.svg").write_text(text * 2000)
        record = read_record(Path(__file__).parent / "formats" / str(FORMAT_VERSION) / "run")
        (draft / RECORD).write_bytes(as_json(record | {"outputs": ["first.tsv", "figures/second.svg"]}))


if __name__ == "__main__":
    try:
        write(*sys.argv[1:])
    except InputError as error:
        sys.exit(str(error))
