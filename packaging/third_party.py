"""The licence notices of exactly what a build ships. A GPL library stops the build."""

import json
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from steps import HERE

from socialink_gui.notices import Notice, as_text, is_gpl, library_notice, own_notices

_FURTHER = {
    "special-terms.txt": "Parts with special terms",
    "LGPL-3.0.txt": "The text of the LGPL, version 3",
    "GPL-3.0.txt": "The text of the GPL, version 3, to which those terms refer",
}


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _conda_notices(libraries: set[Path]) -> Iterable[Notice]:
    for record in sorted(Path(sys.base_prefix, "conda-meta").glob("*.json")):
        package = json.loads(_read(record))
        if libraries & {Path(sys.base_prefix, name) for name in package["files"]}:
            texts = Path(package["extracted_package_dir"], "info/licenses").rglob("*")
            text = "\n\n".join(
                _read(path) for path in texts if path.is_file() and path.suffix.lower() in ("", ".txt", ".md")
            )
            yield Notice(f"{package['name']} {package['version']}", package["license"], text)


def _debian_notices(libraries: set[Path]) -> Iterable[Notice]:
    for name in sorted(path.name for path in libraries if not path.name.startswith("libpython")):
        owners = subprocess.run(
            ["dpkg-query", "--search", f"*/{name}"], capture_output=True, text=True
        ).stdout
        if owners and name.startswith("lib"):
            yield Notice(
                name, "see its notice", _read(Path("/usr/share/doc", owners.partition(":")[0], "copyright"))
            )


def _python_notices(libraries: set[Path]) -> Iterable[Notice]:
    """Python, and the libraries that came with it or from the system."""
    places = (Path(sys.base_prefix), Path(metadata.__file__).parents[2])
    texts = [_read(path) for place in places for path in place.glob("LICENSE*.txt")]
    yield Notice(f"Python {sys.version.split()[0]}", "PSF-2.0", "\n\n".join(texts))
    yield from _conda_notices(libraries)
    if sys.platform == "linux":
        yield from _debian_notices(libraries)


def shipped_notices(sources: Iterable[str]) -> str:
    """`sources` are the paths that the shipped modules and files came from."""
    shipped = set(map(Path, sources))
    notices = []
    for library in sorted(metadata.distributions(), key=lambda library: library.name.lower()):
        # PyInstaller's start-up code has its own entry.
        if not library.name.lower().startswith("pyinstaller") and any(
            Path(str(file.locate())) in shipped for file in library.files or ()
        ):
            notices.append(library_notice(library))
    notices += _python_notices({path for path in shipped if "site-packages" not in path.parts})
    parts = [part for notice in notices for part in ((notice.name, notice.licence), *notice.parts)]
    if refused := [name for name, licence in parts if is_gpl(licence)]:
        sys.exit(f"The program may hold no GPL library, and would hold {', '.join(refused)}.")
    further = [Notice(title, "", _read(HERE / "licences" / name)) for name, title in _FURTHER.items()]
    return as_text([*notices, *own_notices(), *further])
