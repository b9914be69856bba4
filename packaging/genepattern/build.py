"""Build a GenePattern module archive for each analysis command."""

import argparse
import zipfile
from pathlib import Path

from documentation import documentation
from manifest import Site, manifest, module_name, paramgroups
from module.parameters import ANALYSES

from samesign.version import __version__

HERE = Path(__file__).parent
DOCKERFILE = HERE.parent / "container" / "Dockerfile"


def build(command: str, site: Site, folder: Path) -> Path:
    """The archive is flat, since a server skips subfolders, and is the same whenever it is built."""
    contents = {
        "manifest": manifest(command, site),
        "paramgroups.json": paramgroups(command),
        "doc.html": documentation(command),
    }
    for source in [*sorted((HERE / "module").glob("*.py")), DOCKERFILE]:
        contents[source.name] = source.read_text("utf-8")
    path = folder / f"{module_name(command)}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--out", type=Path, default="dist/genepattern", help="the folder for the archives")
    parser.add_argument("--image", default=f"localhost/samesign:{__version__}", help="the container image")
    parser.add_argument("--authority", default="localhost", help="your domain, for the modules' LSIDs")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    for command in ANALYSES:
        print(build(command, Site(given.image, given.authority), given.out))


if __name__ == "__main__":
    main()
