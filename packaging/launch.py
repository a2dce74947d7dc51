"""The frozen app's first code."""

import sys
from pathlib import Path

from genegui.cli import main

if sys.platform == "win32":
    # numba stamps its cache with this file, so the window and the command line would discard each other's kernels.
    sys.executable = str(Path(sys.executable).with_name("GeneGUI.exe"))

sys.exit(main())
