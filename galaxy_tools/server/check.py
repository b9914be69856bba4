"""Lint the tools and workflows, and run all their tests on a real Galaxy. The status says if all passed."""

import argparse
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from end_to_end import CHECKS, LUNG
from installation import HOME, installed
from running import TOOLS, WORKFLOWS, Server, galaxy

SIDE_BY_SIDE = 3
MOST_SECONDS_A_STEP = 1200
STRICT = ["--fail_level", "warn", "--report_level", "warn"]
NEED_THE_INTERNET = "version_bumped,BioToolsValid"
START = time.monotonic()


def run(words: list[Any], folder: Path) -> None:
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PLANEMO_GLOBAL_WORKSPACE": str(folder)}
    done = subprocess.run(
        words, cwd=folder, env=environment, capture_output=True, text=True, timeout=MOST_SECONDS_A_STEP
    )
    assert done.returncode == 0, (done.stdout + done.stderr)[-8000:]


def lint(planemo: Path, folder: Path) -> None:
    run([planemo, "shed_lint", "--tools", "--skip", NEED_THE_INTERNET, *STRICT, TOOLS], folder)
    run([planemo, "workflow_lint", *STRICT, WORKFLOWS], folder)


def test_tools(commands: Path, server: Server, folder: Path) -> None:
    """In several processes, since the threads of --parallel-tests overwrite each other's list of uploads."""
    count = sum(len(ElementTree.parse(path).findall("tests/test")) for path in TOOLS.glob("samesign_*.xml"))
    size = math.ceil(count / SIDE_BY_SIDE)
    words = [commands / "galaxy-tool-test", "-u", server.url, "-k", server.key, "-a", server.admin_key]
    words += ["--test-data", TOOLS / "test-data", "--history-per-test-case", f"--page-size={size}"]

    def test_page(page: int) -> None:
        run([*words, f"--page-number={page}", "-j", report := folder / f"tools{page}.json"], folder)
        require_success(report, min(size, count - page * size))

    with ThreadPoolExecutor() as pool:
        list(pool.map(test_page, range(math.ceil(count / size))))


def test_workflow(planemo: Path, server: Server, path: Path, folder: Path) -> None:
    keys = [f"--galaxy_url={server.url}", f"--galaxy_admin_key={server.admin_key}"]
    keys += [f"--galaxy_user_key={server.key}"]
    reports = ["--test_output_json", f"{path.stem}.json", "--test_output", f"{path.stem}.html"]
    run([planemo, "test", "--engine", "external_galaxy", "--no_shed_install", *keys, *reports, path], folder)
    require_success(folder / f"{path.stem}.json", 1)


def require_success(report: Path, expected: int) -> None:
    """A tool that Galaxy could not load has no tests to fail, so count those that passed."""
    tests = json.loads(report.read_text())["tests"]
    passed = [test["id"] for test in tests if test["data"]["status"] == "success"]
    assert len(passed) == len(tests) == expected, f"Of {expected} tests, only {passed} passed. See {report}."


def passes(name: str, step: Callable[[], None]) -> bool:
    try:
        step()
    except Exception:
        print(f"FAILED {name}\n{traceback.format_exc()}", flush=True)
        return False
    print(f"passed {name} ({time.monotonic() - START:.0f} s from the start)", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, default=HOME, help=f"where all is kept; by default {HOME}")
    home = parser.parse_args().home.resolve()
    folder = home / "tests"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if not LUNG.is_dir():
        print(f"skipped the lung studies: {LUNG} is absent")
    with ThreadPoolExecutor(SIDE_BY_SIDE) as pool:
        warm_up = partial(run, [sys.executable, "-m", "samesign.cli.warm_up"], folder)
        compiled = pool.submit(passes, "compiling the kernels", warm_up)
        commands, planemo = installed("galaxy", home), installed("planemo", home) / "planemo"
        linted = pool.submit(passes, "the linters", partial(lint, planemo, folder))
        with galaxy(commands, folder / "server") as server:
            outcomes = [compiled.result(), linted.result()]
            steps = {"every tool test": partial(test_tools, commands, server, folder)}
            steps |= {check.__name__: partial(check, server) for check in CHECKS}
            for path in sorted(WORKFLOWS.glob("*.gxwf.yml")):
                steps[path.name] = partial(test_workflow, planemo, server, path, folder)
            outcomes += pool.map(passes, steps, steps.values())
    print(f"{sum(outcomes)} of {len(outcomes)} steps passed. Galaxy's logs are in {folder}.")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(main())
