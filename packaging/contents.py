"""What goes into the frozen program, and what stays out."""

import re
from pathlib import Path, PurePath

from steps import ROOT

SOURCES = {"socialink": ROOT / "core", "socialink_gui": ROOT, "socialink_resources": ROOT / "resources"}

# pyqtgraph and zoneinfo import these by name.
HIDDEN_MODULES = ["PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets", "tzdata"]

EXCLUDED_MODULES = [
    # These two link to GPL libraries.
    *("readline", "dbm"),
    "_overlapped",  # See entry.py.
    *("tkinter", "sqlite3", "curses", "lib2to3", "pydoc_data", "xmlrpc"),
    *("setuptools", "pkg_resources", "_distutils_hack", "pip", "cffi", "pycparser"),
    *("PySide6.QtNetwork", "PySide6.QtTest", "PySide6.QtUiTools", "pyqtgraph.examples", "pyqtgraph.opengl"),
    *(f"pyarrow.{prefix}{name}" for prefix in ("", "_") for name in ("flight", "substrait", "orc", "cuda")),
    *(f"pyarrow._{name}" for name in ("s3fs", "gcsfs", "azurefs", "hdfs", "pyarrow_cpp_tests")),
    *("numba.np.ufunc.tbbpool", "numba.np.ufunc.omppool"),
]

# Plugins are chosen by name: some of the others are GPL, and some open network sockets.
_QT_PLUGINS = re.compile(
    r"platforms/(lib)?q(xcb|windows|cocoa|offscreen)\."
    r"|imageformats/(lib)?q(gif|ico|jpeg|svg|tiff|webp)\.|iconengines/"
    r"|platforminputcontexts/lib(compose|ibus)|platformthemes/libqxdgdesktopportal"
)
_UNUSED = re.compile(
    r"\.(h|hpp|cc|c|cpp|pxd|pxi|pyx|pyi|tp|lib|a)$|/tests?/|/translations/|^sklearn/datasets/|^pyarrow/(include|src)/"
    r"|arrow_(python_)?(flight|s3|gcs|azure)|libarrow_python\.so(\.\d+\.0\.0)?$"
    r"|Qt6?(Network|Qml|Quick|Pdf|VirtualKeyboard|EglF|Wayland|WlShell)|opengl32sw"
    # Windows 10 and later have these.
    r"|^(api-ms-win|ucrtbase)"
)
# Linux libraries that are often absent, or whose version differs between systems. The rest are declared.
_BROUGHT_ALONG = re.compile(
    r"lib(python|ffi|bz2|lzma|crypto|ssl|xcb-(cursor|icccm|image|keysyms|render-util|util))[.\d]"
)


def own_modules() -> list[str]:
    """All of them, because pages, commands and samples are imported by name."""
    return sorted(
        ".".join(path.relative_to(folder).with_suffix("").parts).removesuffix(".__init__")
        for package, folder in SOURCES.items()
        for path in (folder / package).rglob("*.py")
        if path.stem != "__main__"
    )


def resource_files() -> list[tuple[str, str]]:
    folder = SOURCES["socialink_resources"]
    return [
        (str(path), str(path.parent.relative_to(folder)))
        for path in sorted((folder / "socialink_resources").rglob("*"))
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ]


def is_shipped(place: str, source: str) -> bool:
    """Whether to keep a file that PyInstaller found at `source` and would put at `place`."""
    place, origin = PurePath(place).as_posix(), Path(source)
    if place.startswith("socialink_resources/"):
        return True
    if place.startswith("PySide6/") and "/plugins/" in place:
        return bool(_QT_PLUGINS.search(place))
    if ".so" in origin.suffixes and origin.is_absolute() and "/" not in place and place.startswith("lib"):
        return bool(_BROUGHT_ALONG.match(place)) or (
            "site-packages" in origin.parts and not _UNUSED.search(place)
        )
    return not _UNUSED.search(place)
