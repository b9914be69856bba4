"""What turns a function of checked options into a public command."""

import functools
import inspect
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from samesign.figures.painters import using_painters
from samesign.options.base import Options
from samesign.runs.claim import journal_of
from samesign.runs.folder import reserved
from samesign.runs.result import Result
from samesign.runtime.journal import Journal
from samesign.runtime.notes import InputError, Note
from samesign.runtime.parallel import Runner, thread_count, using_portable, using_threads

Arguments = ParamSpec("Arguments")
Given = TypeVar("Given", bound=Options)
Made = TypeVar("Made", bound=Result)

_running: ContextVar[bool] = ContextVar("running", default=False)


def job(
    declared: Callable[Arguments, Given],
) -> Callable[[Callable[[Given], Made]], Callable[Arguments, Made]]:
    """The decorated function takes the options class's arguments, and saves its result if `out` is given."""

    def decorate(work: Callable[[Given], Made]) -> Callable[Arguments, Made]:
        @functools.wraps(work)
        def command(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Made:
            options = declared(*arguments, **keywords)
            if _running.get():  # called by `rerun` or `demo`, whose own options say where and how to run
                return work(options)
            return _run(work, options)

        listing = (f"{each.name}: {each.help}" for each in declared.declared())  # type: ignore[attr-defined]
        command.__doc__ = "\n".join([declared.__doc__ or "", "", *listing])
        command.__signature__ = inspect.signature(declared).replace(return_annotation=Result)  # type: ignore[attr-defined]
        return command

    return decorate


def _run(work: Callable[[Given], Made], options: Given) -> Made:
    bytes(30 << 20)  # once it has freed this much, glibc reuses arrays' memory: a twentieth of a large run
    with ExitStack() as stack:
        stack.callback(_running.reset, _running.set(True))
        journal = None
        if options.out is not None:
            folder = stack.enter_context(reserved(options.out, force=options.force))  # before the work
            journal = stack.enter_context(closing(Journal(journal_of(folder))))
            stack.enter_context(using_painters((options.threads or thread_count()) - 1))
        cluster = stack.enter_context(_connected(options.scheduler)) if options.scheduler else None
        with using_threads(options.threads), using_portable(cluster, journal):
            started = time.time()
            result = work(options)
            object.__setattr__(result, "started", started)
            if journal is not None:
                result.save(options.out, force=options.force)
                journal.remove()
        return result


def _connected(address: str) -> AbstractContextManager[Runner]:
    try:
        from samesign.runtime.cluster import connected
    except ImportError as error:
        cause = "--scheduler needs Dask, which is not installed."
        remedy = "Install samesign with its extra `dask`, or drop --scheduler."
        raise InputError(Note(cause, remedy, field="scheduler")) from error
    return connected(address)
