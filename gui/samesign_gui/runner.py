"""Long work, one job at a time, off the window's thread."""

import gc
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from samesign.runtime.progress import Cancelled, watching

NEWS_INTERVAL = 0.05  # seconds


@dataclass(eq=False)
class _Task:
    title: str
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Exception], object]
    in_background: bool = False
    cancelled: bool = False


class Runner(QObject):
    progressed = Signal(str, int, int)  # the stage, steps done, steps in all (0 if unknown)
    busy_changed = Signal(bool)
    failed = Signal(object)
    _news = Signal(object, str, int, int)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "samesign")
        self._tasks: list[_Task] = []
        self._news.connect(self._pass_on)
        self._ended.connect(self._finish)
        self._collector = QTimer(self, interval=1000)
        self._collector.timeout.connect(lambda: gc.collect(1))

    @property
    def busy(self) -> bool:
        """Whether the user is waiting for something."""
        return any(not (task.cancelled or task.in_background) for task in self._tasks)

    @property
    def idle(self) -> bool:
        return all(task.cancelled for task in self._tasks)

    def start(
        self,
        title: str,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Queue `work`. `done` or `failed` is then called on the window's thread, unless it is cancelled."""
        if not self.busy:
            self.progressed.emit(title, 0, 0)
        self._submit(_Task(title, work, done, failed or self.failed.emit))
        self.busy_changed.emit(True)

    def start_in_background(
        self, work: Callable[[], Any], done: Callable[[Any], object], failed: Callable[[Exception], object]
    ) -> None:
        """Work that shows no progress, and is dropped as soon as anything else is started."""
        self._submit(_Task("", work, done, failed, in_background=True))

    def cancel(self) -> None:
        """The window is free at once. The job stops at its next checkpoint, and its outcome is dropped."""
        for task in self._tasks:
            task.cancelled = True
        self.busy_changed.emit(False)

    def close(self) -> None:
        self.blockSignals(True)  # so that nothing starts more work
        self.cancel()
        self._thread.shutdown()
        self._collector.stop()
        gc.enable()

    def _submit(self, task: _Task) -> None:
        for other in self._tasks:
            other.cancelled |= other.in_background
        self._tasks.append(task)
        gc.disable()  # a collection on the job's thread could destroy widgets there
        self._collector.start()
        self._thread.submit(self._run, task)

    def _run(self, task: _Task) -> None:
        told, when = "", 0.0

        def watcher(stage: str, done: int, total: int) -> None:
            nonlocal told, when
            if task.cancelled:
                raise Cancelled
            if stage and (stage != told or time.monotonic() > when + NEWS_INTERVAL):
                told, when = stage, time.monotonic()
                self._news.emit(task, stage, done, total)

        try:
            with watching(watcher):
                watcher(task.title, 0, 0)
                outcome = task.work()
        except Exception as error:
            self._ended.emit(task, task.failed, error)
        else:
            self._ended.emit(task, task.done, outcome)

    def _pass_on(self, task: _Task, stage: str, done: int, total: int) -> None:
        if not (task.cancelled or task.in_background):
            self.progressed.emit(stage, done, total)

    def _finish(self, task: _Task, then: Callable[[Any], object], outcome: Any) -> None:
        self._tasks.remove(task)
        if not self._tasks:
            self._collector.stop()
            gc.enable()
        try:
            if not task.cancelled:
                then(outcome)
        finally:
            if not task.in_background:
                self.busy_changed.emit(self.busy)
