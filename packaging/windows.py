"""The Windows installer, built on Windows or under Wine."""

import os
from contextlib import nullcontext
from pathlib import Path

from steps import DIST, HERE, RUNTIME, VERSION, mebibytes, native_toolchain, need, run
from wine import wine_toolchain


def build_windows() -> Path:
    need("makensis")
    with nullcontext(native_toolchain()) if os.name == "nt" else wine_toolchain() as tools:
        program = tools.freeze() / "socialink"
        tools.check_and_warm(program / "socialink.exe", program / RUNTIME)
    out = DIST / f"socialink-{VERSION}-windows-setup.exe"
    values = {
        "VERSION": VERSION,
        "PROGRAM": program,
        "RUNTIME": RUNTIME,
        "ICON": program.with_name("socialink.ico"),
        "SIZE_KIB": round(mebibytes(program) * 1024),
        "OUT": out,
        # The Windows download of NSIS makes only 32-bit installers; Wine is often set up for 64 bits alone.
        "TARGET": "x86-unicode" if os.name == "nt" else "amd64-unicode",
    }
    run(
        "makensis",
        "-V2",
        *(f"-D{name}={value}" for name, value in values.items()),
        HERE / "files/installer.nsi",
    )
    return out
