"""The Debian package and the portable archive."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from steps import DIST, HERE, ROOT, RUNTIME, SUMMARY, VERSION, emptied, mebibytes, native_toolchain, need, run


def _output(*command: object) -> str:
    variables = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, text=True, env=variables).stdout


def system_packages(program: Path) -> list[str]:
    """The packages of every library that the program links to and does not bring."""
    libraries = [path for path in program.rglob("*.so*") if path.is_file()]
    headers = _output("readelf", "--dynamic", program / "socialink", *libraries)
    packages = {"tzdata"}  # Arrow reads the system's time zones.
    for name in set(re.findall(r"\(NEEDED\).*\[(.+)\]", headers)) - {path.name for path in libraries}:
        owner = re.match(r"[^:\s]+", _output("dpkg-query", "--search", f"*-linux-gnu/{name}"))
        if owner is None:
            sys.exit(f"The program needs {name}. Install its package, and build again.")
        # Later releases add this ending to some names, and still provide the old ones.
        packages.add(owner[0].removesuffix("t64"))
    return [f"libc6 (>= {platform.libc_ver()[1]})", *sorted(packages - {"libc6"})]


def stage_deb(program: Path, root: Path, architecture: str) -> None:
    """Lay out the package's files under `root`."""
    shutil.copytree(program, root / "opt/socialink", symlinks=True, copy_function=os.link)
    for source, place in (
        (HERE / "files/socialink.desktop", "applications/socialink.desktop"),
        (HERE / "files/socialink.xml", "mime/packages/socialink.xml"),
        (ROOT / "resources/socialink_resources/icon.svg", "icons/hicolor/scalable/apps/socialink.svg"),
        (program / "THIRD-PARTY-NOTICES.txt", "doc/socialink/copyright"),
    ):
        (target := root / "usr/share" / place).parent.mkdir(parents=True)
        shutil.copyfile(source, target)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/socialink").symlink_to("/opt/socialink/socialink")
    fields = {
        "Package": "socialink",
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": "The Socialink project",
        "Section": "education",
        "Priority": "optional",
        "Installed-Size": round(mebibytes(root) * 1024),
        "Depends": ", ".join(system_packages(program)),
        "Description": f"{SUMMARY}\n Reads card, Wi-Fi and schoolyard sensor logs, offline.",
    }
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
    run("chmod", "-R", "u=rwX,go=rX", root)


def _deb(program: Path) -> Path:
    architecture = _output("dpkg", "--print-architecture").strip()
    root, out = emptied(program.with_name("deb")), DIST / f"socialink_{VERSION}_{architecture}.deb"
    stage_deb(program, root, architecture)
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, out)
    return out


def _tar(program: Path) -> Path:
    out = DIST / f"socialink-{VERSION}-linux-{platform.machine()}.tar.xz"
    plain = ["--owner=0", "--group=0", "--mode=u=rwX,go=rX", "--sort=name"]
    run("tar", *plain, "--use-compress-program=xz -T0", "-cf", out, "-C", program.parent, program.name)
    return out


def build_linux(targets: Collection[str]) -> list[Path]:
    need("readelf", "strip", "xz", "dpkg-query")
    tools = native_toolchain()
    program = tools.freeze() / "socialink"
    # Not every library: stripping breaks those whose names were rewritten for a wheel.
    for pattern in ("libpython*", "python3*/lib-dynload/*.so", "llvmlite/binding/*.so", "typst/*.so"):
        if found := list((program / RUNTIME).glob(pattern)):
            run("strip", "--strip-unneeded", *found)
    tools.check_and_warm(program / "socialink", program / RUNTIME)
    return [pack(program) for name, pack in (("deb", _deb), ("tar", _tar)) if name in targets]
