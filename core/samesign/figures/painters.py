"""Figures drawn by other processes, since matplotlib is slow to load and draws on one core.

A painter starts with the job, so it loads while the analysis runs. It changes only the speed: what no painter
has drawn is drawn here. multiprocessing is not used because it would run the user's script again.
"""

import gc
import os
import pickle
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import numpy as np

from samesign.figures.data import Figure
from samesign.runtime.progress import report

Task = tuple[Figure, Sequence[Path]]

MOST_PAINTERS = 3
_START = "import sys; sys.path[:] = sys.argv[1:]; from samesign.figures.painters import serve; serve()"
_DONE = b"done\n"

_painters: ContextVar[Sequence[Any]] = ContextVar("painters", default=())


@contextmanager
def using_painters(spare_cores: int) -> Iterator[None]:
    """Start painters for the figures that this block draws. A bundled app has no Python to start."""
    count = 0 if getattr(sys, "frozen", False) or not sys.executable else min(spare_cores, MOST_PAINTERS)
    words = [sys.executable, "-c", _START, *sys.path]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with ExitStack() as stack:
        painters = []
        with suppress(OSError):
            for _ in range(count):
                painter = Popen(words, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)
                stack.callback(painter.communicate)
                stack.callback(painter.kill)
                painters.append(painter)
        stack.callback(_painters.reset, _painters.set(painters))
        yield


@contextmanager
def drawing(tasks: Sequence[Task]) -> Iterator[None]:
    """Let the painters draw while the block runs, then help them to finish."""
    waiting = deque(tasks)
    with ThreadPoolExecutor(MOST_PAINTERS) as pool:
        feeding = [pool.submit(_feed, painter, waiting) for painter in _painters.get()]
        try:
            yield
            _draw_here(waiting, len(tasks))
        except BaseException:
            waiting.clear()
            raise
    _draw_here(deque(failed for each in feeding if (failed := each.result())), len(tasks))


def serve() -> None:
    """A painter's life. It ends when its input closes, so it never outlives the job."""
    gc.set_threshold(200_000)
    from samesign.figures.draw import save_figure

    while True:
        save_figure(*pickle.load(sys.stdin.buffer))
        os.write(sys.stdout.fileno(), _DONE)


def _draw_here(waiting: deque[Task], total: int) -> None:
    if waiting:
        from samesign.figures.draw import save_figure
    for task in _taken(waiting):
        report("Drawing figures", total - len(waiting) - 1, total)
        save_figure(*task)


def _feed(painter: Any, waiting: deque[Task]) -> Task | None:
    """Return the task on which the painter failed, if any. Drawn here, it then shows the cause."""
    for task in _taken(waiting):
        with suppress(OSError):
            _WithoutPandas(painter.stdin).dump(task)
            painter.stdin.flush()
        if painter.stdout.readline() != _DONE:
            painter.kill()
            return task
    return None


def _taken(waiting: deque[Task]) -> Iterator[Task]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()


class _WithoutPandas(pickle.Pickler):
    """Sends tables as arrays, so that a painter need not load pandas."""

    def reducer_override(self, value: Any) -> Any:
        return (np.asarray, (value.to_numpy(),)) if hasattr(type(value), "to_numpy") else NotImplemented
