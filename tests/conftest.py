import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of real studies and reference files."""
    folder = os.environ.get("GENEGUI_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GENEGUI_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()
