"""Damaged and oversized input gives a dataset or a refusal, never a crash."""

import gzip
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
import xlsxwriter

from genegui.data import loading, specimens
from genegui.data.design import build_dataset
from genegui.data.loading import preview_rows, read_study
from genegui.data.readers import limits
from genegui.data.spec import Layout, StudySpec
from genegui.errors import InputError
from tests.data.helpers import table

SCRAPS = [
    *(bytes([byte]) for byte in b"\n\r\t,;\"' #!^@{}=%-.0\0\xff\\"),
    *(text.encode() for text in ("NA", "1e999", "class", "9" * 30, "\n\n", "²", "TCGA-", "\t\t\t", "Total", "a,b")),
]


def mutate(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        lines, at = content.split(b"\n"), rng.randrange(len(content) + 1)
        line = rng.randrange(len(lines))
        content = rng.choice(
            [
                content[:at],
                content[at:],
                content[:at] + content[at + rng.randrange(1, 30) :],
                content[:at] + rng.choice(SCRAPS) + content[at:],
                content[:at] + rng.choice(SCRAPS) + content[at + 1 :],
                content.replace(rng.choice(SCRAPS), rng.choice(SCRAPS)),
                b"\n".join(lines[:line] + lines[line + rng.choice([1, 1, 9]) :]),
                b"\n".join([*lines[:line], rng.choice([*lines, *SCRAPS]), *lines[line:]]),
            ]
        )
    return content


def survives(paths, layout=Layout()):
    """Whether the files gave a dataset, as opposed to a refusal."""
    preview_rows(paths[0], layout)
    try:
        study = read_study(paths, layout)
        assert study.values.shape == (len(set(study.samples)), len(set(study.genes)))
        assert len(study.symbols) == len(study.descriptions) == len(study.genes)
        assert all(len(column) == len(study.samples) for column in study.columns.values())
        assert not np.isinf(study.values).any()
        build_dataset(study, StudySpec())
    except InputError:
        return False
    return True


def fuzz(sets, seed):
    rng = random.Random(seed)
    paths = rng.choice(sets)
    path = rng.choice(paths)
    original = path.read_bytes()
    unpack = path.suffix == ".gz" and rng.random() < 0.8
    if path.suffix == ".xlsx" and rng.random() < 0.8:
        with zipfile.ZipFile(path) as book:
            members = {name: book.read(name) for name in book.namelist()}
        name = rng.choice([name for name in members if name.startswith("xl/")])
        members[name] = mutate(members[name], rng)
        with zipfile.ZipFile(path, "w") as book:
            for name, content in members.items():
                book.writestr(name, content)
    else:
        path.write_bytes(mutate(gzip.decompress(original) if unpack else original, rng))
    layouts = [Layout(orientation="samples-in-rows"), Layout(header_row=2), Layout(id_column="GSM102")]
    try:
        extra = rng.choice(sets) if rng.random() < 0.1 else []
        return survives([*paths, *extra], rng.choice(layouts) if rng.random() < 0.2 else Layout())
    finally:
        path.write_bytes(original)


def test_fuzzed_files(tmp_path):
    sets = specimens.write_specimens(tmp_path)
    assert {fuzz(sets, seed) for seed in range(400)} == {True, False}


CELLS = [
    *(
        "",
        "",
        "1",
        "2",
        "0",
        "1.5",
        "1,5",
        "1.234",
        "NA",
        "-",
        "inf",
        "1e308",
        "-1e308",
        "²",
        "٣",
        "a",
        "b",
        "S1",
        "S2",
    ),
    *("class", "gene", "sample", "patient", "symbol", "split", "test", "Total", "#x", '"', "x y", "TCGA-AB-0001"),
]


def fuzz_tiny_tables(folder, seed):
    rng = random.Random(seed)
    paths = [folder / f"{k}.csv" for k in range(rng.choice([1, 1, 2, 3]))]
    for path in paths:
        width, cells = rng.randint(1, 5), rng.sample(CELLS, rng.randint(2, 9)) + ["3", "4.5"] * rng.choice([0, 9])
        rows = [rng.choices(cells, k=width + rng.choice([0] * 20 + [-1, 1])) for _ in range(rng.randint(0, 8))]
        start = rng.choice([""] * 12 + ["#1.2\n2\t2\n", "#1.3\n1 1 3 1\n", "!Sample_title\ta\nID_REF\t"])
        path.write_text(start + table([rng.choices(CELLS, k=width), *rows], rng.choice(",\t; ")), encoding="utf-8")
    orientation = rng.choice([None, None, "samples-in-rows", "samples-in-columns"])
    return survives(paths, Layout(orientation=orientation, header_row=rng.choice([None, None, None, 1, 3])))


def test_fuzzed_tiny_tables(tmp_path):
    assert False in {fuzz_tiny_tables(tmp_path, seed) for seed in range(500)}


@pytest.mark.parametrize("text", ["", "\n\n", "gene,A,B\n²,1.5,2\n1,3,4\n2,5,6\n"])
def test_input_that_once_crashed(write, text):
    assert not survives([write("odd.csv", text)])


def test_limits_are_well_above_a_large_study():
    limits.check_size("study", 5_000, 60_000)
    with pytest.raises(InputError, match="20,000 samples"):
        limits.check_size("study", 20_001, 1)


def test_a_table_past_the_limit_is_refused_before_much_is_read(write, monkeypatch):
    monkeypatch.setattr(limits, "MAX_VALUES", 1_000_000)
    fractions = []
    path = write("long.csv", "gene" + ",S" * 100 + "\n" + ("g" + ",1" * 100 + "\n") * 40_000)
    with pytest.raises(InputError, match="too large"):
        read_study([path], progress=lambda fraction, _: fractions.append(fraction))
    assert max(fractions) < 0.2


def test_running_out_of_memory_is_a_refusal(read, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(loading, "gather", exhausted)
    with pytest.raises(InputError, match="not enough memory to read “table0"):
        read("gene,A\ng,1\n")


CAPPED = """
import resource, sys
from pathlib import Path
from genegui.data.loading import read_study
from genegui.errors import InputError
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400_000_000,) * 2)
for name in sys.argv[1:]:
    try:
        read_study([Path(name)])
    except InputError as error:
        print(ascii(str(error)))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_oversized_input_is_refused_under_a_memory_cap(write, tmp_path):
    rng = np.random.default_rng(0)
    header = gzip.compress(table([["gene", *(f"S{k}" for k in range(2000))]]).encode())
    sparse = gzip.compress(
        table([f"g{k}", *row] for k, row in enumerate((rng.random((200, 2000)) < 0.01) * 1)).encode()
    )
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros.csv", b"0," * 10_000_000)
    for name, corner in (("far.xlsx", (1_000_000, 16_000)), ("roomy.xlsx", (900_000, 20))):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write(0, 0, "gene")
            sheet.write(*corner, 1)
    cases = {
        write("line.gz", gzip.compress(b"0," * 5_000_000) * 500): "swells",
        write("blank.gz", gzip.compress(b"gene,A\ng,1\n") + gzip.compress(b"\n" * 10_000_000) * 500): "swells",
        write("fits_no_memory.gz", header + sparse * 500): "not enough memory",
        write("wide.csv", "a," * 3_000_000 + "\n" + "1," * 3_000_000): "too large",
        write("claims.gct", "#1.2\n999999999\t5\n"): "too large",
        tmp_path / "bomb.zip": "swells",
        tmp_path / "far.xlsx": "too large",
        tmp_path / "roomy.xlsx": "not enough memory",
    }
    done = subprocess.run([sys.executable, "-c", CAPPED, *cases], capture_output=True, text=True, check=True)
    for (path, reason), message in zip(cases.items(), done.stdout.splitlines(), strict=True):
        assert path.name in message
        assert reason in message
