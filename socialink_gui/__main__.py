import sys

from socialink_gui.cli import main

sys.exit(main())
