import pytest

from genegui.data.loading import read_study
from genegui.data.spec import Layout


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Reads texts as the files table0.csv, table1.csv and so on."""

    def read(*texts, named_columns=(), known_genes=(), **layout):
        paths = [write(f"table{k}.csv", text) for k, text in enumerate(texts)]
        return read_study(paths, Layout(**layout), named_columns=named_columns, known_genes=known_genes)

    return read
