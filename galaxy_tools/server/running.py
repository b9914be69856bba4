"""A real Galaxy on loopback, whose jobs use the samesign of the Python that runs this."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
TOOLS, WORKFLOWS = ROOT / "tools", ROOT / "workflows"
PROGRAMS = Path(sys.executable).parent
USER = "you@example.org"
MOST_SECONDS_TO_START = 600

_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Server:
    url: str
    admin_key: str
    key: str  # of USER, who is no administrator
    inbox: Path  # USER's folder of files to upload

    def fetch(self, path: str, posted: Any = None) -> bytes:
        headers = {"x-api-key": self.key, "Content-Type": "application/json"}
        body = None if posted is None else json.dumps(posted).encode()
        with _direct.open(
            urllib.request.Request(f"{self.url}/api/{path}", body, headers), timeout=120
        ) as reply:
            return reply.read()

    def api(self, path: str, posted: Any = None) -> Any:
        return json.loads(self.fetch(path, posted))


@contextmanager
def galaxy(commands: Path, state: Path, port: int = 0, programs: Path = PROGRAMS) -> Iterator[Server]:
    """Run Galaxy, with its database, files and logs in `state`.

    Port 0 is any free one. Jobs find `python` and `samesign` in `programs`.
    """
    try:
        with socket.create_server(("127.0.0.1", port)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
    except (OSError, OverflowError):
        sys.exit(f"Port {port} is taken or not allowed. Choose another with --port.")
    admin_key = secrets.token_hex(16)
    admin = Server(f"http://{address}", admin_key, admin_key, state / "inbox" / USER)
    config = _configure(state, admin, programs)
    web = [commands / "galaxy-web", "-c", config, "-b", address]
    worker = [commands / "celery", "--app", "galaxy.celery", "worker", "--pool", "threads"]
    worker += ["--concurrency", "3", "--queues", "celery,galaxy.internal,galaxy.external"]
    worker += ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel", "INFO"]
    environment = os.environ | {
        "PATH": f"{commands}{os.pathsep}{os.environ['PATH']}",
        "GALAXY_CONFIG_FILE": str(config),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    with ExitStack() as stack:
        web_log, worker_log = state / "galaxy.log", state / "celery.log"
        process = stack.enter_context(_process(web, web_log, environment))
        _wait_until(lambda: admin.api("version"), process, web_log)
        process = stack.enter_context(_process(worker, worker_log, environment))
        _wait_until(lambda: " ready." in worker_log.read_text(), process, worker_log)
        yield replace(admin, key=_user_key(admin))


def _configure(state: Path, admin: Server, programs: Path) -> Path:
    for folder in (state / "config", admin.inbox):
        folder.mkdir(parents=True, exist_ok=True)
    state.chmod(0o700)  # the configuration holds the administrator's key
    (state / "tools.xml").write_text(
        '<toolbox><section id="samesign" name="samesign">'
        + "".join(f'<tool file="{path.name}"/>' for path in sorted(TOOLS.glob("samesign_*.xml")))
        + "</section></toolbox>"
    )
    (state / "sheds.xml").write_text("<tool_sheds/>")
    (state / "config/sanitize_allowlist.txt").write_text("samesign_\n")
    # Galaxy clears a job's environment, and another choice of BLAS routines would change the last digits.
    variables = {
        name: value for name, value in os.environ.items() if name.startswith(("OPENBLAS_", "NUMBA_"))
    }
    variables["PATH"] = f"{programs}:$PATH"
    jobs = {
        "runner": "local",
        "local_slots": 2,
        "env": [{"name": name, "value": value} for name, value in variables.items()],
    }
    offline = ["conda_auto_init", "conda_auto_install", "enable_mulled_containers", "involucro_auto_init"]
    unused = ["dynamic_proxy_manage", "tool_training_recommendations", "enable_old_display_applications"]
    settings = dict.fromkeys(offline + unused, False) | {
        "data_dir": str(state / "data"),
        "managed_config_dir": str(state / "config"),
        "tool_path": str(TOOLS),
        "tool_config_file": str(state / "tools.xml"),
        "tool_sheds_config_file": str(state / "sheds.xml"),
        "database_connection": f"sqlite:///{state}/galaxy.sqlite?isolation_level=IMMEDIATE&timeout=60",
        "galaxy_infrastructure_url": admin.url,
        "bootstrap_admin_api_key": admin.admin_key,
        "single_user": USER,
        "ftp_upload_dir": str(admin.inbox.parent),  # only a folder: no FTP server runs
        "job_handler_monitor_sleep": 0.2,  # a job waits for this before it starts
        "dependency_resolvers": [],
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "expose_dataset_path": True,  # shows each job's command line
        "log_level": "INFO",
        "job_config": {
            "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 3}},
            "execution": {"default": "local", "environments": {"local": jobs}},
        },
    }
    (state / "galaxy.yml").write_text(json.dumps({"galaxy": settings}, indent=2))  # JSON is YAML
    return state / "galaxy.yml"


@contextmanager
def _process(words: list[Any], log: Path, environment: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("wb") as file:
        process = subprocess.Popen(
            words, stdout=file, stderr=file, env=environment, cwd=log.parent, start_new_session=True
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _wait_until(ready: Callable[[], Any], process: subprocess.Popen[bytes], log: Path) -> None:
    deadline = time.monotonic() + MOST_SECONDS_TO_START
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if ready():
                return
        time.sleep(0.5)
    sys.exit(f"{log.read_text()[-3000:]}\nGalaxy did not start. Its log is {log}.")


def _user_key(admin: Server) -> str:
    account = {"username": "you", "email": USER, "password": secrets.token_hex(16)}
    users = admin.api("users") or [admin.api("users", account)]
    return admin.api(f"users/{users[0]['id']}/api_key", {})
