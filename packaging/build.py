#!/usr/bin/env python3
"""Build installers into dist/. Each is frozen from pinned libraries and must pass its own self-check."""

import argparse
import sys

from linux import build_linux
from macos import build_macos
from steps import DIST, LARGEST_MIB
from windows import build_windows

# The systems that can build each target.
HOSTS = {"deb": ["linux"], "tar": ["linux"], "windows": ["win32", "linux"], "macos": ["darwin"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="+", choices=list(HOSTS), help="deb and tar together freeze only once"
    )
    targets = parser.parse_args().targets
    if foreign := [target for target in targets if sys.platform not in HOSTS[target]]:
        parser.error(f"{foreign[0]} cannot be built on this system")
    DIST.mkdir(exist_ok=True)
    made = build_linux(targets) if {"deb", "tar"} & set(targets) else []
    made += [
        build() for name, build in (("windows", build_windows), ("macos", build_macos)) if name in targets
    ]
    sizes = {path: path.stat().st_size / 2**20 for path in made}
    for path, size in sizes.items():
        print(f"{path}: {size:.0f} MiB")
    if max(sizes.values()) > LARGEST_MIB:
        sys.exit(f"An installer is over the limit of {LARGEST_MIB} MiB.")


if __name__ == "__main__":
    main()
