"""Every feature through every interface, at three sizes, beside the peers that are installed.

    python tests/benchmarks/everything.py [--sizes small usual] [--jobs concord] [--through cli] [--no-peers]

Each cell is a whole process, as wall seconds and (peak megabytes). The peers need Rscript on PATH, with
data.table, limma and edgeR; mashr runs under the Rscript that MASHR_RSCRIPT names, if that is set.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import NamedTuple

from harness import SAMESIGN, SHARED, print_table, timed_command
from study_files import SIZES, write_studies
from through_galaxy import galaxy

HERE = Path(__file__).parent
INTERFACES = {"python": "Python", "cli": "Command line", "window": "Window", "galaxy": "Galaxy"}
SETS = Path("sets.gmt")
IN_PYTHON = (
    "import json, sys, samesign; getattr(samesign, sys.argv[1])(sys.argv[2], **json.loads(sys.argv[3]))"
)
IN_PANDAS = "import sys, pandas; [pandas.read_csv(file, sep='\\t', index_col=0) for file in sys.argv[1:]]"
REPEAT_UNDER = 3.0  # seconds: a shorter run is the best of three


class Job(NamedTuple):
    command: str
    options: dict
    peer: str = ""  # an R package, and its entry in whole_job.R

    @property
    def is_variant(self):
        """The window and Galaxy add the same to any method, so they are timed with one."""
        return self.command != "evaluate" and ("method" in self.options or "model" in self.options)

    def __str__(self):
        return f"`{' '.join([self.command, *self.flags()])}`"

    def flags(self):
        return [
            str(word)
            for name, value in self.options.items()
            for word in (f"--{name}".replace("_", "-"), value)
        ]

    def beside(self, sheet):
        """With its files in the sheet's folder."""
        options = {name: sheet.parent / v if isinstance(v, Path) else v for name, v in self.options.items()}
        return self._replace(options=options)


JOBS = [
    Job("check", {}),
    Job("zscores", {}, "limma"),
    Job("concord", {}, "mashr"),
    Job("concord", {"gene_sets": SETS}),
    Job("concord", {"model": "multiset"}),
    Job("stability", {"replicates": 20}),
    Job("lrt", {"replicates": 20}),
    Job("combine", {}, "metafor"),
    Job("combine", {"method": "fisher"}, "metap"),
    Job("combine", {"method": "metama"}),
    Job("combine", {"method": "gsa-fisher", "gene_sets": SETS, "permutations": 200}, "GSA"),
    Job("combine", {"method": "xde", "iterations": 150}),
    Job("merge", {}),
    Job("merge", {"method": "combat"}, "sva"),
    Job("merge", {"method": "standardize"}),
    Job("merge", {"method": "gmm-ig"}),
    Job("merge", {"method": "xpn"}),
    Job("evaluate", {"method": "combat", "repeats": 1}),
]


def best(measure, *arguments):
    first = measure(*arguments)
    return min(first, measure(*arguments), measure(*arguments)) if first[0] < REPEAT_UNDER else first


def through(interface, job, sheet, on_galaxy):
    given = [job.command, sheet, json.dumps(job.options, default=str)]
    match interface:
        case "python":
            return timed_command([sys.executable, "-c", IN_PYTHON, *given])
        case "cli":
            shutil.rmtree(out := sheet.with_name("run"), ignore_errors=True)
            return timed_command([*SAMESIGN, job.command, sheet, *job.flags(), "--out", out])
        case "window":
            return timed_command([sys.executable, HERE / "through_window.py", *given])
        case "galaxy":
            return on_galaxy(job.command, sheet, job.options)


def rscript(peer):
    return os.environ.get("MASHR_RSCRIPT", "Rscript") if peer == "mashr" else "Rscript"


@cache
def installed(peer):
    asking = [rscript(peer), "-e", f"library({peer})"]
    return (
        bool(peer and shutil.which(asking[0])) and not subprocess.run(asking, capture_output=True).returncode
    )


def in_r(peer, sheet, limit):
    table = sheet.with_name("peer.tsv")
    steps = [timed_command(["Rscript", HERE / "whole_job.R", peer, sheet, table], limit)]
    if peer == "mashr":
        steps.append(timed_command([rscript(peer), SHARED / "tools/mashr.R", table, table], limit))
    return sum(seconds for seconds, _ in steps), max(megabytes for _, megabytes in steps)


def cell(seconds, megabytes):
    return f"{seconds:.1f} ({megabytes:,.0f})"


def row(job, sheet, options, on_galaxy):
    skipped = ("window", "galaxy") if job.is_variant and not options.every_method else ()
    chosen = [each for each in options.through if each not in skipped]
    ours = {each: best(through, each, job.beside(sheet), sheet, on_galaxy) for each in chosen}
    cells = [job, *(cell(*ours[each]) if each in ours else "" for each in options.through)]
    if not (ours and options.peers and installed(job.peer)):
        return [*cells, "", ""]
    seconds, megabytes = best(in_r, job.peer, sheet, options.limit)
    over, seconds = ("over ", options.limit) if math.isinf(seconds) else ("", seconds)
    ratios = " / ".join(f"{seconds / ours[each][0]:.1f}" for each in ("python", "cli") if each in ours)
    return [*cells, f"{job.peer}: {over}{cell(seconds, megabytes)}", over + ratios]


def reading_alone(sheet, options):
    """What no job can avoid: starting, and reading the matrices."""
    words = [sys.executable, "-c", IN_PANDAS, *sheet.parent.glob("study*.tsv")]
    said = f"pandas {cell(*best(timed_command, words))}"
    if options.peers and installed("data.table"):
        said += f", R's fread {cell(*best(in_r, 'fread', sheet, options.limit))}"
    return f"Only starting and reading the files: {said}."


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--jobs", nargs="+", default=[""], help="words that a job's command must contain")
    parser.add_argument("--through", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    parser.add_argument("--every-method", action="store_true", help="through the window and Galaxy too")
    parser.add_argument("--peers", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--limit", type=float, default=150, help="the seconds after which a peer is stopped")
    parser.add_argument("--seed", type=int, default=2027)
    options = parser.parse_args()
    jobs = [job for job in JOBS if any(word in str(job) for word in options.jobs)]
    header = [
        "Job",
        *(INTERFACES[each] for each in options.through),
        "Peer",
        "Times as fast: Python / command line",
    ]
    timed_command([sys.executable, "-m", "samesign.cli.warm_up"])
    serving = galaxy() if "galaxy" in options.through else nullcontext()
    with tempfile.TemporaryDirectory() as folder, serving as on_galaxy:
        for size in options.sizes:
            sheet = write_studies(Path(folder, size), SIZES[size], options.seed)
            print(f"{size.capitalize()}: {SIZES[size]}. {reading_alone(sheet, options)}\n")
            print_table(header, (row(job, sheet, options, on_galaxy) for job in jobs))


if __name__ == "__main__":
    main()
