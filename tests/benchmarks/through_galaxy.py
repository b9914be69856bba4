"""Times jobs on a real Galaxy on loopback, which it installs in .galaxy/ if it is not there.

    with galaxy() as run:
        seconds, megabytes = run("combine", Path("studies.tsv"), {"method": "fisher"})

The time runs from submitting the form to its outputs being ready, the report and figures among them. Files
are uploaded once, before the clock starts. The memory is the job's own, without the server's.
"""

import csv
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "galaxy_tools" / "server"))
import client
import running
from installation import HOME, installed

# Galaxy knows a job's memory only if it has a cgroup of its own, so the jobs' `python` is this one.
MEASURING_PYTHON = """#!{python} -SI
import os, sys
_, status, usage = os.wait4(os.posix_spawn({python!r}, [{python!r}, *sys.argv[1:]], os.environ), 0)
with open({peaks!r}, "a") as file:
    print(usage.ru_maxrss, file=file)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@contextmanager
def galaxy() -> Iterator[Callable[[str, Path, dict], tuple[float, float | None]]]:
    """Yield `run(command, sheet, options)`, which returns wall seconds and peak megabytes."""
    commands = installed("galaxy", HOME)
    with tempfile.TemporaryDirectory(dir=HOME) as folder:
        programs, peaks = Path(folder, "bin"), Path(folder, "peaks")
        programs.mkdir()
        (programs / "samesign").symlink_to(running.PROGRAMS / "samesign")
        (programs / "python").write_text(MEASURING_PYTHON.format(python=sys.executable, peaks=str(peaks)))
        (programs / "python").chmod(0o755)
        with running.galaxy(commands, Path(folder, "server"), programs=programs) as server:
            yield Timer(server, peaks)


class Timer:
    def __init__(self, server, peaks):
        self.server, self.peaks = server, peaks
        self.history = client.new_history(server, "Benchmark")
        self.upload = cache(self._upload)

    def __call__(self, command, sheet, options):
        form = self._form(command, Path(sheet), options)
        self.peaks.write_text("")
        start = time.perf_counter()
        (job,) = client.run_tool(self.server, self.history, command, form)["jobs"]
        seconds = time.perf_counter() - start
        if job["state"] != "ok":
            raise RuntimeError(f"{command} failed in Galaxy: {job['stderr']}")
        return seconds, max((int(peak) / 1024 for peak in self.peaks.read_text().split()), default=None)

    def _form(self, command, sheet, options):
        form = {"studies|source": "repeat"}
        with sheet.open(encoding="utf-8", newline="") as file:
            for number, row in enumerate(csv.DictReader(file, delimiter="\t")):
                study = {
                    "study": row["study"],
                    "input|data": self._value(sheet.parent / row["data"]),
                    "input|samples": self._value(sheet.parent / row["samples"]),
                    "input|groups|design": "two",
                    "input|groups|case": row["case"],
                    "input|groups|control": row["control"],
                }
                form |= {f"studies|each_{number}|{field}": value for field, value in study.items()}
        places = dict(fields(self.server.api(f"tools/samesign_{command}?io_details=true")["inputs"]))
        for name, value in options.items():
            several = isinstance(value, str) and "," in value
            form[places[name]] = value.split(",") if several else self._value(value)
        return form

    def _value(self, value):
        return self.upload(value.resolve(), value.stat().st_mtime_ns) if isinstance(value, Path) else value

    def _upload(self, path, _modified):
        return client.upload(self.server, self.history, {path.name: path})[0]


def fields(inputs, prefix=""):
    """Each field's name, and its place in the form: ("method", "how|method")."""
    for each in inputs:
        yield each["name"], prefix + each["name"]
        inner = each["inputs"] if each["type"] == "section" else []
        if each["type"] == "conditional":
            inner = [each["test_param"], *(field for case in each["cases"] for field in case["inputs"])]
        yield from fields(inner, f"{prefix}{each['name']}|")
