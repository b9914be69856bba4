"""What a user does in Galaxy, through its API."""

import shutil
import time
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from running import Server

MOST_SECONDS_A_JOB = 600
Reference = dict[str, str]  # how a request names a dataset or a collection


def new_history(server: Server, name: str) -> str:
    return server.api("histories", {"name": name})["id"]


def import_workflow(server: Server, path: Path) -> None:
    server.api("workflows", {"workflow": {"yaml_content": path.read_text()}})


def upload(server: Server, history: str, files: Mapping[str, Path], collection: str = "") -> list[Reference]:
    """Upload files under the given names: as datasets, or as one list if it has a name."""
    as_the_browser_does = {"ext": "auto", "auto_decompress": True, "to_posix_lines": True}
    elements = []
    for name, path in files.items():
        copy = shutil.copyfile(path, server.inbox / f"{uuid.uuid4()}-{path.name}")
        elements.append({"src": "ftp_import", "ftp_path": copy.name, "name": name, **as_the_browser_does})
    target = {"destination": {"type": "hdca" if collection else "hdas"}, "elements": elements}
    if collection:
        target |= {"collection_type": "list", "name": collection}
    made = server.api("tools/fetch", {"history_id": history, "targets": [target]})
    finished(server, made)
    source, kind = ("hdca", "output_collections") if collection else ("hda", "outputs")
    return [{"src": source, "id": each["id"]} for each in made[kind]]


def run_tool(server: Server, history: str, command: str, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Galaxy's reply, with `jobs` as they ended."""
    made = server.api("tools", {"tool_id": f"samesign_{command}", "history_id": history, "inputs": inputs})
    return made | {"jobs": finished(server, made)}


def finished(server: Server, made: Mapping[str, Any]) -> list[dict[str, Any]]:
    deadline = time.monotonic() + MOST_SECONDS_A_JOB
    while time.monotonic() < deadline:
        if all(server.api(f"jobs/{job['id']}")["state"] in ("ok", "error", "paused") for job in made["jobs"]):
            return [server.api(f"jobs/{job['id']}?full=true") for job in made["jobs"]]
        time.sleep(0.1)
    raise TimeoutError(f"A job of {made['jobs'][0]['tool_id']} did not finish.")
