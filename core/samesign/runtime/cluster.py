"""A portable map on a Dask cluster. Only `--scheduler` imports this module, which needs the extra `dask`.

Everything crosses as pickles made here. Dask's own encoding would make arrays read-only, which compiles each
kernel again, and would cut long errors short.
"""

import pickle
import secrets
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from math import ceil
from typing import Any

import dask.config
from distributed import Client, KilledWorker, get_worker
from threadpoolctl import threadpool_limits

from samesign.runtime.notes import InputError, Note
from samesign.runtime.parallel import HEARTBEAT, Runner, awaited, run_alone
from samesign.runtime.progress import Cancelled, report
from samesign.runtime.stamp import code_stamp

TIMEOUT = 10.0  # seconds for the scheduler to answer
TASKS, TASKS_A_THREAD = 100, 4  # a map is cut into the larger number; a task costs a few milliseconds
SAME_INSTALL = "Start the scheduler and the workers afresh, from the same environment as this command."


class _Client(Client):
    def start(self, **settings: Any) -> None:
        """Dask's own timeout leaves out the handshake, so a port that accepts and says nothing would hang."""
        try:
            super().start(callback_timeout=TIMEOUT, **settings)
        except BaseException:
            self._loop_runner.stop()
            raise

    def __del__(self) -> None:
        """Dask closes a client here, under a lock that deadlocks if another client is just then starting."""


@contextmanager
def connected(address: str) -> Iterator[Runner]:
    """Yield what runs a map on the cluster whose scheduler is at `address`, or wrote that JSON file."""
    where: Any = {"scheduler_file" if address.endswith(".json") else "address": address}
    try:
        client = _Client(**where, timeout=TIMEOUT, set_as_default=False, name="samesign")
    except ImportError as error:  # Dask's way of saying that the versions do not go together
        raise _refusal("The scheduler refuses this version of Dask.", SAME_INSTALL) from error
    except (OSError, ValueError, TypeError, AssertionError, RuntimeError) as error:
        remedy = "Give the address that `dask scheduler` printed, as tcp://HOST:PORT, or drop --scheduler."
        if address.startswith("tls:") or dask.config.get("distributed.comm.require-encryption"):
            remedy = "Give its tls:// address, and this command the certificates that the cluster has."
        raise _refusal(f"No Dask scheduler answers at {address!r}.", remedy) from error
    try:
        # The shared data is part of the graph on purpose: the scheduler can then replace a lost copy.
        with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
            yield partial(_on_cluster, client)
    finally:
        with suppress(OSError):
            client.close()


def _on_cluster(
    client: Client,
    function: Callable[[Any, Any], Any],
    shared: Any,
    todo: list[Any],
    tell: Callable[[], None],
) -> Generator[Any, None, None]:
    with _explained(client):
        name = f"samesign_{function.__name__.strip('_')}-{secrets.token_hex(8)}"
        # Sent before waiting for workers, since an adaptive cluster starts none until it has a task.
        parcel: Any = client.submit(_Parcel, code_stamp(), _packed((function, shared)), key=f"shared_{name}")
        futures: list[Any] = []
        fetcher = ThreadPoolExecutor(1)  # a timeout on Dask's `result` would also cut off a slow transfer
        try:
            size = ceil(len(todo) / max(TASKS, TASKS_A_THREAD * _await_threads(client)))
            batches = [_packed(todo[at : at + size]) for at in range(0, len(todo), size)]
            keys = [(name, number) for number in range(len(batches))]
            futures = client.map(_run_batch, [parcel] * len(batches), batches, key=keys)
            for future in futures:
                outcome = pickle.loads(awaited(fetcher.submit(future.result), tell))
                if isinstance(outcome, InputError):
                    raise outcome
                yield from outcome
        finally:
            for held in (*futures, parcel):  # Dask cancels the work that nobody waits for
                held.release()
            fetcher.shutdown(wait=False)


def _await_threads(client: Client) -> int:
    """The cluster's threads, once it has any. Its workers may still be in a batch system's queue."""
    while not (threads := sum(client.nthreads().values())):
        report("Waiting for a worker", 0, 1)
        with suppress(TimeoutError):
            client.wait_for_workers(1, timeout=HEARTBEAT)
    return threads


@contextmanager
def _explained(client: Client) -> Iterator[None]:
    """Say in plain words what went wrong with the cluster."""
    try:
        yield
    except KilledWorker as error:
        cause = "Several workers in turn died on the same piece of work."
        raise _refusal(cause, "Give each worker more memory, and run the same command again.") from error
    except (Cancelled, InputError):
        raise
    except Exception as error:
        # A client that lost its scheduler between two maps has closed itself, and fails in several ways.
        if isinstance(error, CancelledError | OSError) or client.status != "running":
            remedy = "Start it again, or drop --scheduler, and run the same command to resume."
            raise _refusal("The Dask scheduler stopped answering.", remedy) from error
        if isinstance(error, ImportError) or "deserializ" in str(error):
            raise _refusal("The cluster cannot load samesign.", SAME_INSTALL) from error
        raise


def _refusal(cause: str, remedy: str) -> InputError:
    return InputError(Note(cause, remedy, field="scheduler"))


def _packed(content: Any) -> bytes:
    return pickle.dumps(content, protocol=5)


class _Parcel:
    """A map's function and shared data. Dask copies it once to each worker, which opens it once."""

    def __init__(self, stamp: bytes, packed: bytes) -> None:
        self._stamp, self._packed = stamp, packed

    def __reduce__(self) -> tuple[type, tuple[bytes, bytes]]:
        return _Parcel, (self._stamp, self._packed)

    def __sizeof__(self) -> int:
        return 2 * len(self._packed)

    @cached_property
    def opened(self) -> tuple[Callable[[Any, Any], Any], Any]:
        import scipy.linalg  # noqa: F401  (see using_threads)

        if self._stamp != code_stamp():
            raise _refusal(
                "A worker has another version of samesign, or of a library that it uses.", SAME_INSTALL
            )
        content = pickle.loads(self._packed)
        threadpool_limits(1)  # never lifted, since the worker's other threads may be in mid-task
        return content


def _run_batch(parcel: _Parcel, batch: bytes) -> bytes:
    """On a worker: the results of some items, or the first InputError."""
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def obey_cancel(*_: object) -> None:
        if task.state == "cancelled":
            raise Cancelled

    try:
        function, shared = parcel.opened
        return _packed([run_alone(function, shared, item, obey_cancel) for item in pickle.loads(batch)])
    except InputError as error:
        return _packed(error)
