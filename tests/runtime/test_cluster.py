"""A real scheduler and two worker processes, on loopback. Run them with `pytest -m cluster`."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

import samesign
from runtime import cluster_work as work
from runtime.replicated import RUNS, assert_same_numbers, write_inputs
from samesign import Cancelled, InputError, watching
from samesign.runtime.parallel import map_items, using_portable

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
cluster_test = pytest.mark.cluster


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", folder / "scheduler.json")

    def start(self, *arguments):
        paths = os.pathsep.join([str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH", "")])
        with (self.folder / f"{len(self.processes)}.log").open("w") as log:
            command = [sys.executable, "-m", "dask", *arguments, *LOCAL]
            environment = os.environ | {"PYTHONPATH": paths}
            self.processes.append(subprocess.Popen(command, stderr=log, cwd=self.folder, env=environment))
        return self.processes[-1]

    def add_worker(self):
        where = ["--scheduler-file", self.folder / "scheduler.json", "--local-directory", self.folder]
        return self.start("worker", "--nthreads", "1", "--no-nanny", *where)

    def wait(self, workers):
        from distributed import Client

        self.client = Client(scheduler_file=str(self.folder / "scheduler.json"), set_as_default=False)
        if workers:
            self.client.wait_for_workers(workers, timeout=120)
        self.address = self.client.scheduler.address

    @contextmanager
    def in_use(self):
        from samesign.runtime.cluster import connected

        with connected(self.address) as runner, using_portable(runner):
            yield

    def close(self):
        if hasattr(self, "client"):
            self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@contextmanager
def started(folder):
    with closing(Cluster(folder)) as cluster:
        cluster.workers = [cluster.add_worker(), cluster.add_worker()]
        cluster.wait(2)
        yield cluster


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture
def doomed(tmp_path):
    with started(tmp_path) as running:
        yield running


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return write_inputs(tmp_path_factory.mktemp("inputs"))


def tasks_run(cluster):
    return sum(cluster.client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@cluster_test
@pytest.mark.parametrize("command", [*RUNS, "concord"])
def test_the_numbers_are_those_of_one_thread(cluster, inputs, command):
    job, options = getattr(samesign, command), inputs.get(command, {"sheet": inputs["lrt"]["sheet"]})
    expected, before = job(**options, threads=1), tasks_run(cluster)
    assert_same_numbers(job(**options, scheduler=cluster.address), expected)
    per_study = 4  # three studies and their shared data, which is all that concord sends
    assert tasks_run(cluster) - before >= (per_study if command == "concord" else per_study + 6)


@cluster_test
def test_the_command_line_is_quiet_and_stores_no_address(cluster, inputs, tmp_path):
    words = ["zscores", inputs["lrt"]["sheet"], "--scheduler", cluster.address, "--out", tmp_path / "run"]
    done = subprocess.run([sys.executable, "-m", "samesign", *words], capture_output=True, text=True)
    assert done.returncode == 0 and "distributed" not in done.stderr
    assert cluster.address not in (tmp_path / "run" / "run.json").read_text()


@cluster_test
def test_only_an_outermost_portable_map_leaves_this_process(cluster):
    with cluster.in_use():
        assert map_items(lambda *_: os.getpid(), None, range(4)) == [os.getpid()] * 4
        assert map_items(work.processes_within, None, range(2)) == [{os.getpid()}] * 2
        away = map_items(work.processes_within, None, range(4), portable=True)
    assert all(each in [{worker.pid} for worker in cluster.workers] for each in away)


@cluster_test
def test_shared_data_reaches_each_worker_once_and_is_then_let_go(cluster):
    def received():
        logs = cluster.client.run(lambda dask_worker: list(dask_worker.transfer_incoming_log))
        return sum(entry["total"] > values.nbytes / 2 for log in logs.values() for entry in log)

    values, seen = np.random.default_rng(0).random(2_000_000), []
    before = received()
    with cluster.in_use(), watching(lambda *news: seen.append(news)):
        found = map_items(work.slow_sum, values, range(60), stage="Summing", portable=True)
        until(lambda: not any(cluster.client.has_what().values()))
    processes, copies, writable, sums = zip(*found, strict=True)
    assert list(sums) == [values.sum() + item for item in range(60)] and all(writable)
    assert len(set(processes)) == len(set(zip(processes, copies, strict=True))) == 2
    assert received() - before == 1  # the first worker has it from the scheduler, and passes it on
    assert sorted({done for _, done, _ in seen}) == list(range(61))


@cluster_test
def test_a_result_may_take_longer_than_a_heartbeat_to_arrive(cluster, monkeypatch):
    monkeypatch.setattr("samesign.runtime.parallel.HEARTBEAT", 0.001)
    with cluster.in_use():
        assert map_items(np.full, 3_000_000, [7.0], portable=True)[0].sum() == 21e6


@cluster_test
def test_the_first_input_error_comes_back_whole(cluster):
    with cluster.in_use(), pytest.raises(InputError) as caught:
        map_items(work.refuse, None, range(5), portable=True)
    assert caught.value.notes == work.MANY_NOTES


@cluster_test
def test_cancelling_frees_the_workers(cluster, tmp_path):
    def cancel_once_started(*_):
        if (tmp_path / "started").exists():
            raise Cancelled

    with cluster.in_use(), watching(cancel_once_started), pytest.raises(Cancelled):
        map_items(work.spin, tmp_path / "started", range(6), portable=True)
    until(lambda: not any(cluster.client.run(lambda dask_worker: dask_worker.state.executing_count).values()))


@cluster_test
def test_a_worker_with_other_code_is_refused(cluster, monkeypatch):
    monkeypatch.setattr("samesign.runtime.cluster.code_stamp", lambda: b"another version")
    with cluster.in_use(), pytest.raises(InputError, match="another version of samesign"):
        map_items(work.process, None, range(2), portable=True)


@cluster_test
def test_killed_workers_cost_only_time(doomed, inputs):
    """One dies in mid-run; later the other, which has the last copy of the data, and a new one joins."""
    alive = dict(zip((3, 20), doomed.workers, strict=True))

    def kill(stage, done, _total):
        if stage == "Resampling" and done in alive:
            alive.pop(done).kill()
            if not alive:
                doomed.add_worker()

    options = inputs["stability"] | {"replicates": 80}
    expected = samesign.stability(**options, threads=1)
    with watching(kill):
        assert_same_numbers(samesign.stability(**options, scheduler=doomed.address), expected)
    assert not alive and tasks_run(doomed) > 0


@cluster_test
def test_a_lost_scheduler_is_an_error_in_plain_words(doomed, monkeypatch):
    monkeypatch.setattr("samesign.runtime.cluster.TIMEOUT", 2.0)
    doomed.client.close()
    kill = watching(lambda _stage, done, _total: done == 2 and doomed.scheduler.kill())
    with pytest.raises(InputError, match="stopped answering"), doomed.in_use(), kill:
        map_items(work.slow_sum, np.ones(3), range(100), portable=True)


@cluster_test
def test_so_is_one_lost_between_two_maps(tmp_path, monkeypatch):
    from samesign.runtime.cluster import connected

    monkeypatch.setattr("samesign.runtime.cluster.TIMEOUT", 2.0)
    with closing(Cluster(tmp_path)) as cluster:
        until((tmp_path / "scheduler.json").exists)
        with connected(str(tmp_path / "scheduler.json")) as runner, using_portable(runner):
            cluster.scheduler.kill()
            until(lambda: runner.args[0].status == "closed")
            with pytest.raises(InputError, match="stopped answering"):
                map_items(work.process, None, range(2), portable=True)


@cluster_test
def test_a_cluster_that_starts_workers_on_demand_is_given_the_demand(tmp_path):
    def start_a_worker_if_wanted(stage, *_):
        assert time.monotonic() < deadline
        if stage == "Waiting for a worker" and len(cluster.processes) == 1 and wanted():
            cluster.add_worker()

    def wanted():
        return cluster.client.sync(cluster.client.scheduler.adaptive_target)

    with closing(Cluster(tmp_path)) as cluster:
        cluster.wait(0)
        deadline = time.monotonic() + 60
        with cluster.in_use(), watching(start_a_worker_if_wanted):
            assert map_items(np.full, 2, [7.0], portable=True)[0].sum() == 14


@cluster_test
def test_a_plain_address_where_encryption_is_required(cluster):
    import dask.config

    required = dask.config.set({"distributed.comm.require-encryption": True})
    with required, pytest.raises(InputError, match="certificates"):
        samesign.lrt("absent.tsv", scheduler=cluster.address)


@cluster_test
@pytest.mark.parametrize(("listens", "form"), [(False, "tcp://{}"), (True, "tcp://{}"), (False, "what://{}")])
def test_an_address_without_a_scheduler_is_refused_before_any_work(listens, form, tmp_path, monkeypatch):
    monkeypatch.setattr("samesign.runtime.cluster.TIMEOUT", 0.5)
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        if listens:
            own.listen()
        address = form.format(f"127.0.0.1:{own.getsockname()[1]}")
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            samesign.lrt("absent.tsv", scheduler=address, out=tmp_path / "new" / "run")
    assert list(tmp_path.iterdir()) == []


def test_without_the_extra_the_remedy_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "samesign.runtime.cluster", raising=False)
    with pytest.raises(InputError, match="its extra `dask`"):
        samesign.lrt("absent.tsv", scheduler="never used")


def test_a_run_record_cannot_name_a_scheduler(inputs, tmp_path, monkeypatch):
    """Whoever answers there could run code here, and run folders are passed around."""
    monkeypatch.setattr("samesign.jobs.job._connected", lambda address: pytest.fail("It connected."))
    first = samesign.zscores(inputs["lrt"]["sheet"], out=tmp_path / "run")
    record = json.loads((tmp_path / "run" / "run.json").read_text())
    record["options"] |= {"scheduler": "never used", "out": str(tmp_path / "elsewhere")}
    (tmp_path / "run" / "run.json").write_text(json.dumps(record))
    assert samesign.rerun(tmp_path / "run").answer == first.answer
    assert not (tmp_path / "elsewhere").exists()


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
