"""A Windows Python under Wine, so that Linux can build and check the Windows program."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from steps import BUILD, HERE, REQUIREMENTS, Toolchain, native_toolchain, need, run

PYTHON_VERSION = "3.12.14"
_FOLDER = BUILD / "wine"
_PYTHON, _PREFIX = _FOLDER / "python", _FOLDER / "prefix"
_VARIABLES = {
    "WINEPREFIX": str(_PREFIX),
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b;winedbg.exe,winemenubuilder.exe=d",
    "WINEPATH": f"Z:{_PYTHON};Z:{_PYTHON / 'Library/bin'}".replace("/", "\\"),
    "DISPLAY": "",
}


def _install_python() -> None:
    if not (_PYTHON / "python.exe").exists():
        need("micromamba")
        source = ["--platform=win-64", "--override-channels", "--channel=conda-forge", "--always-copy"]
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", _PYTHON]
        run(*create, *source, f"python={PYTHON_VERSION}", variables={"CONDA_OVERRIDE_WIN": "10"})
        # Linux keeps `lib` apart from `Lib`, and `_wmi` needs a call that Wine 8 lacks.
        shutil.rmtree(_PYTHON / "lib", ignore_errors=True)
        (_PYTHON / "DLLs/_wmi.pyd").unlink()
    host = native_toolchain().python
    wanted = ["--python-platform=x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION]
    where = ["--python", host, "--target", _PYTHON / "Lib/site-packages", "--link-mode=copy"]
    run(host, "-m", "uv", "pip", "sync", "--quiet", "--only-binary=:all:", *wanted, *where, REQUIREMENTS)


def _make_prefix() -> None:
    if not _PREFIX.exists():
        run("wine", "wineboot", "--init", variables=_VARIABLES)
        run("wine", "winecfg", "-v", "win10", variables=_VARIABLES)
        run("wineserver", "--wait", variables=_VARIABLES)
    # Wine 8 lacks C functions that NumPy calls, and the source of random bytes that Rust libraries use.
    # Windows 10 has both, so they go into the prefix and are not shipped.
    system = _PREFIX / "drive_c/windows/system32"
    shutil.copyfile(_PYTHON / "ucrtbase.dll", system / "ucrtbase.dll")
    if not (random_bytes := system / "bcryptprimitives.dll").exists():
        run(
            "ld",
            "-m",
            "i386pep",
            "--shared",
            "-e",
            0,
            "-o",
            random_bytes,
            HERE / "files/bcryptprimitives.def",
        )


@contextmanager
def wine_toolchain() -> Iterator[Toolchain]:
    need("wine", "wineserver", "ld")
    _install_python()
    _make_prefix()
    try:
        yield Toolchain(_FOLDER, _PYTHON / "python.exe", ("wine",), _VARIABLES)
    finally:
        run("wineserver", "--wait", variables=_VARIABLES)
