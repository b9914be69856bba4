"""A job on a shared server: a read-only installation, and a new home folder every time.

    python tests/benchmarks/read_only_job.py [ROUNDS]

It copies the package, compiles it with the administrator's step, and runs each command beside a warm run of
the owner's. Root ignores permissions, so under root the jobs run as `nobody`, who must be able to
run this Python. It fails if a job compiles anything.
"""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import SAMESIGN, print_table

import samesign

ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3
COMMANDS = (
    "zscores",
    "concord",
    "concord --model general,exchangeable,multiset,autoregressive",
    "lrt --replicates 20 --null complete-discordance",
    "stability --replicates 3",
    "combine --method xde --iterations 30",
    "merge",
    "evaluate --repeats 1 --method bpm,xpn,gmm-ig",
)


def run(words, install, home, *, guest=False):
    """The wall and CPU seconds. The environment is as bare as a job's."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "PYTHONPATH": str(install)}
    environment["MPL_IGNORE_SYSTEM_FONTS"] = "1"  # as the Galaxy tools set it
    user = pwd.getpwnam("nobody").pw_uid if guest and os.geteuid() == 0 else None
    start, before = time.perf_counter(), os.times()
    done = subprocess.run(words, env=environment, cwd=home, user=user, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4])


def new_home(root):
    home = Path(tempfile.mkdtemp(dir=root))
    home.chmod(0o777)
    return home


def main(root):
    root.chmod(0o755)
    install, owner = root / "install", new_home(root)
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(samesign.__file__).parent, install / "samesign", ignore=ignored)
    seconds, _ = run([sys.executable, "-m", "samesign.cli.warm_up"], install, owner)
    compiled = len(list(install.rglob("*.nbc")))
    print(f"The administrator's step compiled {compiled} kernels in {seconds:.0f} s.\n")
    run([*SAMESIGN, "demo", "--out", root / "demo"], install, owner)
    subprocess.run(["chmod", "-R", "a+rX,a-w", install, root / "demo"], check=True)

    rows, late = [], []
    for command in COMMANDS:
        name, *options = command.split()
        words = [*SAMESIGN, name, root / "demo/inputs/studies.tsv", *options, "--out", "run", "--force"]
        warm, fresh = [], []
        for _ in range(ROUNDS):
            warm.append(run(words, install, owner))
            fresh.append(run(words, install, home := new_home(root), guest=True))
            late += home.rglob("*.nbc")
        (warm_wall, warm_cpu), (wall, cpu) = (map(min, zip(*times, strict=True)) for times in (warm, fresh))
        figures = (warm_wall, wall, wall / warm_wall, cpu / warm_cpu)
        rows.append([f"`{command}`", *(f"{figure:.2f}" for figure in figures)])
    print_table(["Command", "Warm, s", "Read-only with a new home, s", "Ratio", "Ratio of CPU time"], rows)
    if late:
        sys.exit(f"The administrator's step missed a kernel. Jobs compiled: {sorted({p.name for p in late})}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
