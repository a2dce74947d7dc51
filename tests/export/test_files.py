import errno
import os
import subprocess
import sys

import pytest

from genegui.errors import Cancelled, InputError
from genegui.export.files import replacing, write_file
from genegui.export.images import export_figure
from genegui.export.project import load_project, save_project
from genegui.export.recipe_file import save_recipe
from genegui.export.report import write_report
from genegui.export.tables import export_gene_list, write_predictions, write_summary
from genegui.figures.catalogue import balance_figure
from tests.figures import runs

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links or limits")
WRITERS = {
    "a.genegui": lambda run, path: save_project(runs.project_of(run), path),
    "recipe.json": lambda run, path: save_recipe(path, run.spec, run.result.recipe),
    "genes.xlsx": lambda run, path: export_gene_list(run.dataset, run.result, path),
    "genes.gmt": lambda run, path: export_gene_list(run.dataset, run.result, path),
    "predictions.csv": lambda run, path: write_predictions(run.dataset, run.result, path),
    "summary.json": lambda run, path: write_summary(run.dataset, run.result, path),
    "figure.png": lambda run, path: export_figure(balance_figure(run.dataset.class_counts), path),
    "report.pdf": write_report,
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("step", "code", "words"), [("fsync", errno.ENOSPC, "disk is full"), ("replace", errno.EACCES, "another program")]
)
def test_a_full_disk_or_a_lock_leaves_the_earlier_file(qapp, tmp_path, monkeypatch, name, step, code, words):
    def fail(*_):
        raise OSError(code, os.strerror(code))

    run, path = runs.swarm(), tmp_path / name
    path.write_bytes(b"earlier")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(InputError, match=f"{name}.*{words}"):
        WRITERS[name](run, path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [(name, b"earlier")]


@pytest.mark.parametrize(
    ("mishap", "expected"),
    [
        ("progress = lambda fraction, stage: fraction > 0.5 and os.kill(os.getpid(), 9)", ""),
        pytest.param(
            "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))",
            "could not be written",
            marks=posix,
        ),
    ],
)
def test_a_save_that_dies_half_way_leaves_the_earlier_project(tmp_path, mishap, expected):
    path = tmp_path / "a.genegui"
    save_project(runs.project_of(runs.plain()), path)
    before = path.read_bytes()
    script = (
        "import os, sys; from genegui.export.project import *; project = load_project(sys.argv[1]); "
        f"progress = lambda *_: None; {mishap}; save_project(project, sys.argv[1], progress)"
    )
    died = subprocess.run([sys.executable, "-B", "-c", script, path], capture_output=True, text=True)
    assert died.returncode
    assert expected in died.stderr if expected else len(list(tmp_path.glob(".genegui-*.part"))) == 1
    assert path.read_bytes() == before
    assert load_project(path).runs[0].result == runs.plain().result


def test_a_read_only_file_a_folder_and_a_missing_folder_are_refused(tmp_path):
    protected = tmp_path / "kept.csv"
    protected.write_bytes(b"earlier")
    protected.chmod(0o444)
    for path, words in [(protected, "read-only"), (tmp_path, "is a folder"), (tmp_path / "no" / "a", "does not exist")]:
        with pytest.raises(InputError, match=words):
            write_file(path, b"new")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_cancelling_leaves_no_draft(tmp_path):
    with pytest.raises(Cancelled), replacing(tmp_path / "a") as stream:
        stream.write(b"half")
        raise Cancelled
    assert not list(tmp_path.iterdir())


@posix
def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)
