"""A stand-in for a GenePattern server: it installs an archive and fills in its command line."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

SUBSTITUTION = re.compile(r"<([\w.]+)>")


def read_properties(text):
    def unescaped(match):
        return chr(int(match[1][1:], 16)) if len(match[1]) == 5 else match[1]

    pairs = [line.split("=", 1) for line in text.splitlines()]
    assert len(dict(pairs)) == len(pairs)
    return {key: re.sub(r"\\(u[0-9a-f]{4}|.)", unescaped, value) for key, value in pairs}


class Module:
    def __init__(self, archive, libdir):
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(libdir, [name for name in opened.namelist() if "/" not in name])
        self.libdir = libdir
        self.manifest = read_properties((libdir / "manifest").read_text("ascii"))
        self.parameters = {}
        while (prefix := f"p{len(self.parameters) + 1}_") + "name" in self.manifest:
            entries = {k.removeprefix(prefix): v for k, v in self.manifest.items() if k.startswith(prefix)}
            self.parameters[entries["name"]] = entries
        self._validate()

    def _validate(self):
        """As at installation. A server need have no setting of its own, such as job.cpuCount, to fill in."""
        assert re.fullmatch(r"[A-Za-z][\w.]*", self.manifest["name"])
        assert all(part.isdecimal() for part in self.manifest["LSID"].split(":")[5].split("."))
        assert set(SUBSTITUTION.findall(self.manifest["commandLine"])) == {"libdir", *self.parameters}
        for name, entries in self.parameters.items():
            assert not entries["value"] or entries["default_value"] in self.choices(name)

    def choices(self, parameter):
        return [choice.partition("=")[0] for choice in self.parameters[parameter]["value"].split(";")]

    def run(self, folder, **values):
        """Run a job in an empty folder. `data_files=` sets the parameter data.files."""
        folder.mkdir()
        values = {name.replace("_", "."): value for name, value in values.items()}
        assert set(values) <= set(self.parameters)
        known = {"libdir": f"{self.libdir}/"}
        for name, entries in self.parameters.items():
            value = values.get(name, entries["default_value"])
            assert not entries["value"] or value in self.choices(name)
            if value and entries["numValues"].endswith("+"):
                listing = folder / f"{name}.list.txt"
                listing.write_text("".join(f"{Path(path).absolute()}\n" for path in value))
                value = listing
            known[name] = f"{entries['prefix_when_specified']}{value}" if value != "" else ""
        program, *words = (
            SUBSTITUTION.sub(lambda match: known[match[1]], word)
            for word in self.manifest["commandLine"].split()
        )
        assert program == "python"
        command = [sys.executable, *filter(None, words)]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
