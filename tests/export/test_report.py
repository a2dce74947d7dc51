import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QFontDatabase, QPdfWriter

from genegui.analysis.result import Caution
from genegui.export import report_tables
from genegui.export.blocks import Listing
from genegui.export.methods_text import methods_text
from genegui.export.project import save_project
from genegui.export.recipe_file import load_recipe
from genegui.export.report import report_steps, write_report
from genegui.export.report_content import prepare_report
from genegui.figures import caveats
from genegui.methods import citations
from genegui.methods.declaration import Choice
from tests.figures import runs
from tests.figures.lettered import faults, record_text

pytestmark = pytest.mark.usefixtures("qapp")


def pages_of(run, folder, **options):
    write_report(run, folder / "report.pdf", **options)
    return [page.extract_text().replace("\n", " ") for page in PdfReader(folder / "report.pdf").pages]


def test_the_report_tells_the_whole_story(tmp_path):
    run = runs.plain()
    pages = pages_of(run, tmp_path, recipes_tried=7)
    first = ["Question", *runs.AWKWARD, run.result.verdict.headline, run.result.verdict.explanation, "7 recipes"]
    first += ["Figure 1. Confusion matrix", *(run.dataset.symbol(gene.index) for gene in run.result.panel)]
    assert [words for words in first if words not in pages[0]] == []
    rest = ["Class balance", caveats.DESCRIPTIVE, "score =", "equally common", citations.SMYTH[:40], runs.SOURCE.sha256]
    rest += ["Seed 42", "scikit-learn", 'genegui run "my study.csv" --recipe recipe.json --out']
    assert [words for words in rest if words not in " ".join(pages)] == []
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
        assert "research use only" in page
    assert not any(page.images for page in PdfReader(tmp_path / "report.pdf").pages)


def test_the_printed_recipe_can_be_copied_and_loaded(tmp_path):
    run = runs.swarm()
    write_report(run, tmp_path / "report.pdf", page="Letter")
    pages = PdfReader(tmp_path / "report.pdf").pages
    assert (pages[0].mediabox.width, pages[0].mediabox.height) == (612, 792)
    text = re.sub(
        r"GeneGUI \S+ For research.*?Page \d+ of \d+", "", "\n".join(p.extract_text() for p in pages), flags=re.S
    )
    (tmp_path / "recipe.json").write_text(text[text.index('{"format"') :], "utf-8")
    assert load_recipe(tmp_path / "recipe.json") == (run.spec, run.result.recipe)


@pytest.mark.parametrize(
    ("make", "on_page_one"),
    [
        (runs.compared, caveats.UNCORRECTED_SHORT),
        (runs.edited, caveats.EDITED),
        (runs.components, caveats.WHOLE_ARRAY),
    ],
)
def test_page_one_carries_the_caveat(tmp_path, make, on_page_one):
    assert on_page_one in pages_of(make(), tmp_path)[0]


def test_an_external_validation_leads_the_report(tmp_path):
    pages = pages_of(runs.plain(), tmp_path, application=runs.application())
    assert "External validation" in pages[0]
    assert "Confusion matrix of the new samples" in pages[1]


def crowded():
    run = runs.twelve()
    cautions = (Caution(kind="batch", text=f"{runs.LONG} " * 3),) * 4
    dataset = replace(run.dataset, study=replace(run.dataset.study, title=f"{runs.LONG} " * 9))
    return replace(run, dataset=dataset, result=replace(run.result, cautions=cautions))


@pytest.mark.parametrize("make", [crowded, runs.compared, runs.swarm])
def test_nothing_is_clipped_or_overlaps_and_page_one_stands_alone(tmp_path, monkeypatch, make):
    run, drawn, pages, turn = make(), record_text(monkeypatch), [], QPdfWriter.newPage

    def turning(writer):
        pages.append(drawn.copy())
        drawn.clear()
        return turn(writer)

    monkeypatch.setattr(QPdfWriter, "newPage", turning)
    write_report(run, tmp_path / "report.pdf", page="Letter")
    assert "Figure 1. Confusion matrix" in [text for text, _ in pages[0]]
    assert [fault for page in [*pages, drawn] for fault in faults(page, 816 - 50, 1056 - 30)] == []


@pytest.mark.parametrize(
    ("name", "typed"),
    [("a.csv", "a.csv"), ("-a.csv", "./-a.csv"), ("β (1).csv", '"β (1).csv"'), ("$a.csv", "'$a.csv'")],
)
def test_the_command_quotes_file_names(name, typed):
    run = runs.swarm()
    study = replace(run.dataset.study, sources=(replace(runs.SOURCE, name=name),))
    blocks = prepare_report(replace(run, dataset=replace(run.dataset, study=study))).blocks
    assert ["genegui", "run", typed] in [block.pieces[:3] for block in blocks if isinstance(block, Listing)]


def test_the_steps_advance_and_can_be_dropped():
    document = prepare_report(runs.swarm())
    fractions = list(report_steps(document))
    assert fractions == sorted(fractions)
    assert len(fractions) > 20
    steps = report_steps(document)
    while next(steps) < 0.5:
        pass
    steps.close()
    assert list(report_steps(document)) == fractions


def test_greek_needs_no_display_and_no_system_font(tmp_path):
    run = runs.analysed(runs.study(classes=("Καρκίνος", "Ωμέγα")), runs.recipe(genes=3))
    save_project(runs.project_of(run), tmp_path / "a.genegui")
    (tmp_path / "fonts.conf").write_text("<fontconfig/>")
    environment = {
        **os.environ,
        "FONTCONFIG_FILE": str(tmp_path / "fonts.conf"),
        "QT_QPA_PLATFORM": "xcb",
        "DISPLAY": "",
    }
    script = (
        "from genegui.export.project import load_project; from genegui.export.report import write_report; "
        "write_report(load_project('a.genegui').runs[0], 'report.pdf')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert "Καρκίνος" in PdfReader(tmp_path / "report.pdf").pages[0].extract_text()


def test_chinese_copies_as_it_was_written(tmp_path):
    if not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("needs a system font with Chinese")
    run = runs.analysed(runs.study(classes=("小鼠", "肝细胞癌")), runs.recipe(genes=3))
    assert "tell “小鼠” and “肝细胞癌” apart" in pages_of(run, tmp_path)[0]


def test_the_methods_follow_the_order_of_the_steps_and_cite_each_in_turn():
    run = runs.analysed(runs.study(scale="raw"), runs.recipe("chisig", classifier=Choice("svm", {"kernel": "rbf"})))
    paragraph, references = methods_text(run.dataset, run.result).split("\n\n")
    assert paragraph.index("SMOTE") < paragraph.index("ChiSIG") < paragraph.index("support vector machine")
    assert "(kernel rbf, cost C 1, width set from the data)" in paragraph
    assert "No permutation test was run" in paragraph
    cited = [int(number) for group in re.findall(r"\[([\d, ]+)\]", paragraph) for number in group.split(",")]
    assert list(dict.fromkeys(cited)) == list(range(1, len(references.splitlines()) + 1))
    assert references.startswith(f"[1] {citations.CHAWLA}")


def test_the_methods_own_up_to_every_recipe_tried():
    run = runs.compared()
    text = methods_text(run.dataset, run.result, 9)
    assert all(
        words in text for words in ("chosen from 4", "9 recipes were tried", "only for the 4", citations.TSAMARDINOS)
    )


def test_a_table_has_no_empty_column():
    called = runs.application()
    unlabelled = replace(called, y=called.y * 0 - 1, flags=("",) * len(called.samples))
    (table,) = report_tables.calls(runs.plain().dataset, unlabelled)
    assert [column.heading for column in table.columns] == ["Sample", "Called", "Score"]
    assert [row[0] for row in table.rows] == list(called.samples)
