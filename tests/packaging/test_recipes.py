"""The files that must repeat the version or the requirements agree with pyproject.toml."""

import re
import tomllib
from pathlib import Path

from samesign import __version__

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
RECIPE = (ROOT / "packaging/conda/meta.yaml").read_text()
ON_CONDA = {"matplotlib": "matplotlib-base", "PySide6-Essentials": "pyside6"}


def listed(section):
    return set(re.search(rf"  {section}:\n((?:    - .*\n)+)", RECIPE)[1].replace("    - ", "").splitlines())


def for_conda(requirements):
    pairs = (each.split(">=") for each in requirements)
    return {f"{ON_CONDA.get(name, name)} >={bound}" for name, bound in pairs}


def test_the_recipe_has_the_projects_requirements_and_commands():
    extras = PROJECT["optional-dependencies"]
    assert listed("run") == for_conda([*PROJECT["dependencies"], "python" + PROJECT["requires-python"]])
    assert listed("run_constrained") == for_conda(extras["gui"] + extras["dask"])
    scripts = PROJECT["scripts"] | PROJECT["gui-scripts"]
    assert listed("entry_points") == {f"{name} = {target}" for name, target in scripts.items()}


def test_the_recipe_and_the_citation_are_of_this_version():
    assert f'set version = "{__version__}"' in RECIPE
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text()


def test_the_container_is_sent_all_that_it_copies():
    dockerfile = (ROOT / "packaging/container/Dockerfile").read_text()
    copied = {name for line in re.findall(r"^COPY (.*) \S+$", dockerfile, re.M) for name in line.split()}
    sent = re.findall(r"^!(.*)", (ROOT / "packaging/container/Dockerfile.dockerignore").read_text(), re.M)
    assert copied == set(sent) and all((ROOT / name).exists() for name in copied)
