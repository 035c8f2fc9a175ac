"""Where the frozen program starts."""

import sys

import shipped_kernels

from socialink_gui.cli import main

shipped_kernels.configure_numba()
sys.exit(main())
