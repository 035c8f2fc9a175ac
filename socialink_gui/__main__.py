import sys

from socialink_gui.cli import program

sys.exit(program())
