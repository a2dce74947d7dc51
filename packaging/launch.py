"""The frozen app's first code."""

import os
import sys
from pathlib import Path

from genegui.cli import main

if sys.platform == "win32":
    # numba stamps its cache with this file, so the window and the command line would discard each other's kernels.
    sys.executable = str(Path(sys.executable).with_name("GeneGUI.exe"))
elif sys.platform == "linux":
    # A PDF viewer that the app opens must not load the bundle's libraries. Worker processes find them afresh.
    os.environ["LD_LIBRARY_PATH"] = os.environ.pop("LD_LIBRARY_PATH_ORIG", "")
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

sys.exit(main())
