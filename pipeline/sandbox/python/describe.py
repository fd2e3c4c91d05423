"""Prints, as JSON, what Assay must know of the interpreter that runs this. It imports none of the libraries.

executable, binary  the path to run, and the file that it leads to
paths               the files and folders that make up the runtime
sites               the folders that hold its packages
watched             the paths that change when it is upgraded
zoneinfo            the folder of time zones, or null
plotly_js           the copy of plotly.js that comes with plotly
versions            of Python, and of the libraries that it has
"""

from __future__ import annotations

import json
import os
import sys
from importlib.machinery import PathFinder

OLDEST_PYTHON = (3, 10)
LIBRARIES = ("pandas", "pyarrow", "plotly", "numpy")
# Assay's own runtime has these too. A user's interpreter need not.
OPTIONAL_LIBRARIES = ("jinja2", "matplotlib", "seaborn", "scipy", "statsmodels")


def find_package(name: str) -> str | None:
    """The path of its __init__.py."""
    spec = PathFinder.find_spec(name)
    return spec.origin if spec else None


def site_of(package: str) -> str:
    return os.path.dirname(os.path.dirname(package))


def version_of(name: str, site: str) -> str:
    for entry in sorted(os.listdir(site)):
        stem, suffix = os.path.splitext(entry)
        if suffix in (".dist-info", ".egg-info") and stem.lower().startswith(name + "-"):
            return stem.split("-")[1]
    return "unknown"


def runtime_paths(sites: list[str], binary: str) -> list[str]:
    """Never a whole prefix, which may be a home or a project, and nothing that lies inside another."""
    paths = {binary, *sites}
    for prefix in {sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)}:
        is_conda = os.path.isdir(os.path.join(prefix, "conda-meta"))
        parts = ["lib", "lib64", "pyvenv.cfg", *(["share"] if is_conda else [])]
        paths.update(os.path.join(prefix, part) for part in parts)
    found = sorted(filter(os.path.exists, paths))
    return [path for path in found if not any(path.startswith(other + "/") for other in found)]


def find_zoneinfo() -> str | None:
    tzdata = find_package("tzdata")
    folders = [
        "/usr/share",
        os.path.join(sys.prefix, "share"),
        *([os.path.dirname(tzdata)] if tzdata else []),
    ]
    zones = (os.path.join(folder, "zoneinfo") for folder in folders)
    return next((zone for zone in zones if os.path.exists(os.path.join(zone, "UTC"))), None)


def main() -> None:
    python = sys.version.split()[0]
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"it is Python {python}, and {OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]} or later is needed")
    packages = {name: path for name in LIBRARIES + OPTIONAL_LIBRARIES if (path := find_package(name))}
    if missing := [name for name in LIBRARIES if name not in packages]:
        sys.exit("it lacks " + ", ".join(missing))
    sites = [path for path in sys.path if path.endswith("-packages")] + [*map(site_of, packages.values())]
    binary = os.path.realpath(sys.executable)
    description = {
        "executable": sys.executable,
        "binary": binary,
        "paths": runtime_paths(sites, binary),
        "sites": sorted(set(sites)),
        "watched": sorted({sys.executable, binary, *sites, *packages.values()}),
        "zoneinfo": find_zoneinfo(),
        "plotly_js": os.path.join(os.path.dirname(packages["plotly"]), "package_data", "plotly.min.js"),
        "versions": {"python": python}
        | {name: version_of(name, site_of(packages[name])) for name in packages},
    }
    print(json.dumps(description))


if __name__ == "__main__":
    main()
