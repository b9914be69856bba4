"""What the benchmarks share: the yardsticks beside the checkout, timers, and Markdown tables."""

import importlib.util
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import chain
from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"
SAMESIGN = [sys.executable, "-m", "samesign"]


def shared_tool(name):
    """Import a script of ../shared/tools where it is."""
    spec = importlib.util.spec_from_file_location(name, SHARED / "tools" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def timed(function, *arguments, repeats=1, clock=time.perf_counter, **keywords):
    """Return the shortest time of a call in seconds, and its result."""
    seconds = []
    for _ in range(repeats):
        start = clock()
        result = function(*arguments, **keywords)
        seconds.append(clock() - start)
    return min(seconds), result


def timed_command(words, limit=math.inf, **environment):
    """Return a process's wall seconds, and the sum of its and its children's peak megabytes. Needs Linux.

    A process that takes more than `limit` seconds is stopped, and its time is infinite.
    """
    words, peaks = list(map(str, words)), {}
    with tempfile.TemporaryFile() as errors, ThreadPoolExecutor(1) as pool:
        start = time.perf_counter()
        process = subprocess.Popen(
            words, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=errors
        )
        ending = pool.submit(lambda: (process.wait(), time.perf_counter() - start))
        while not wait([ending], 0.02).done:
            _note_peaks(process.pid, peaks)
            if time.perf_counter() - start > limit:
                process.kill()
                return math.inf, sum(peaks.values())
        status, seconds = ending.result()
        if status:
            errors.seek(0)
            raise subprocess.SubprocessError(f"{' '.join(words)} failed:\n{errors.read().decode()}")
    return seconds, sum(peaks.values())


def _note_peaks(process, peaks):
    with suppress(OSError, TypeError):  # it has just ended
        status = Path(f"/proc/{process}/status").read_text()
        peaks[process] = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            for child in listing.read_text().split():
                _note_peaks(child, peaks)


def print_table(header, rows):
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print(flush=True)
