"""Where the frozen program starts."""

import os
import sys
from types import ModuleType

import shipped_kernels

from socialink_gui.cli import program

if sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM") != "offscreen":
    # Only Qt's X11 plugin ships. Wayland desktops show it through XWayland.
    os.environ["QT_QPA_PLATFORM"] = "xcb"
if sys.platform == "win32":
    # Libraries import asyncio and never run it. Its real `_overlapped` opens a TCP socket as it loads.
    sys.modules["_overlapped"] = ModuleType("_overlapped")
shipped_kernels.configure_numba()
sys.exit(program())
