"""Three real jobs, from the first screen to their exports, by keyboard alone."""

import pandas as pd
import pytest
import xlsxwriter
from pypdf import PdfReader

from genegui.ui.panes.classes import ClassesPane
from genegui.ui.panes.load import LoadPane
from genegui.ui.panes.method import MethodPane
from genegui.ui.panes.review import ReviewPane
from tests.ui.acting import cells, clipboard, pdf_text
from tests.ui.keyboard import KeyboardDriver


@pytest.fixture
def app(launch):
    return launch(KeyboardDriver)


def test_a_geo_study_gives_a_qpcr_panel_that_classifies_patients_set_aside(app, launch, shared, tmp_path):
    files = shared / "formats" / "GSE14520-GPL571_series_matrix.txt.gz", shared / "formats" / "GPL96.txt.gz"
    app.press(app.pane(LoadPane).start.choose, *files)
    app.next()
    classes = app.pane(ClassesPane)
    for row, name in enumerate(cells(classes.choices.table, "Class")):
        if "healthy" in name:
            app.toggle(classes.choices.table, row)
    assert not classes.merge.isVisible()
    assert classes.choices.grouping.text().startswith("22 patients, 19 with more than one")
    app.press(classes.choices.see_groups)
    patients = cells(classes.samples.table, "Patient")
    pairs = [row for row in range(1, len(patients)) if patients[row] == patients[row - 1]]
    app.select(classes.samples.table, pairs[:3])
    app.press(classes.samples.leave_out_patients)
    app.next()
    app.type_in(app.pane(MethodPane).form.genes.control, "8")
    app.press(app.pane(MethodPane).form.panel_only)
    app.next()
    review = app.pane(ReviewPane)
    genes = cells(review.genes.table, "Gene")
    assert 1 <= len(genes) <= 8 and genes != cells(review.genes.table, "ID")
    app.press(review.genes.export, tmp_path / "genes.xlsx")
    app.press(app.window.next, tmp_path / "report.pdf")
    app.press(review.save, tmp_path / "liver.genegui")
    assert list(pd.read_excel(tmp_path / "genes.xlsx", engine="openpyxl")["symbol"]) == genes
    assert "Reliable" in pdf_text(tmp_path / "report.pdf")
    app.close()
    assert not app.prompts.questions

    app = launch(KeyboardDriver)
    app.press(app.pane(LoadPane).start.recent.itemAt(0).widget())
    tab = app.pane(ReviewPane).new_samples
    app.turn_to(tab)
    app.press(tab.left_out)
    known = cells(tab.calls, "Known class")
    assert len(known) == 6 and sum(call.endswith("✓") for call in known) >= 5


def test_imbalanced_subtypes_are_compared_adopted_and_written_up(app, shared, tmp_path):
    app.press(app.pane(LoadPane).start.choose, shared / "datasets" / "all_chiaretti.csv.gz")
    app.next()
    classes = app.pane(ClassesPane)
    assert classes.choices.aside.text().startswith("2 classes set aside")
    app.next()
    method = app.pane(MethodPane)
    app.press(method.cards["compare"])
    app.press(method.form.validation.toggle)
    app.type_in(method.form.numbers["repeats"].control, "1")
    app.next()
    review = app.pane(ReviewPane)
    assert "Oversampling" in review.compare.summary.text()
    app.select(review.compare.table, [cells(review.compare.table, "Classifier").index("Logistic regression")])
    app.press(review.compare.adopt)
    assert review.genes.isVisible() and "corrected" in review.verdict.detail.text()
    app.turn_to(review.accuracy)
    mistaken = dict(zip(*(cells(review.accuracy.classes, title) for title in ("Class", "Mistaken for")), strict=True))
    assert mistaken["BCR/ABL"].startswith("NEG")
    app.turn_to(review.figures)
    app.press(review.figures.plot.save, tmp_path / "confusion.pdf")
    assert "BCR/ABL" in pdf_text(tmp_path / "confusion.pdf")
    assert not PdfReader(tmp_path / "confusion.pdf").pages[0].images
    app.turn_to(review.methods)
    app.press(review.methods.copy)
    assert "126 samples" in clipboard().text() and "logistic regression" in clipboard().text()


def test_counts_in_a_workbook_are_mended_and_two_runs_compared(app, shared, tmp_path):
    table = pd.read_csv(shared / "datasets" / "tcga_brca_counts.csv.gz", index_col=0, low_memory=False)
    sheet, counts = table[["class"]].sample(frac=1, random_state=0), table.drop(columns="class").T
    right = sheet.iloc[5, 0]
    sheet.iloc[5, 0] = right[0] + right[2] + right[1] + right[3:]
    sheet.to_csv(tmp_path / "samples.csv")
    with xlsxwriter.Workbook(tmp_path / "counts.xlsx", {"constant_memory": True}) as book:
        page = book.add_worksheet()
        page.write(0, 0, "Raw counts from the genomics core")
        page.write_row(1, 0, ["gene", *counts.columns])
        for number, row in enumerate(counts[::5].itertuples(), 2):  # Writing all 30,000 takes long.
            page.write_row(number, 0, row)

    app.press(app.pane(LoadPane).start.choose, tmp_path / "samples.csv", tmp_path / "counts.xlsx")
    assert app.pane(LoadPane).reading.summary.text().startswith("60 samples × 6,000 genes, read counts")
    app.next()
    app.press(app.pane(ClassesPane).merge.buttons["Merge them"])
    assert cells(app.pane(ClassesPane).choices.table, "Samples used") == ["30", "30"]
    app.next(2)
    app.press(app.window.back)
    app.press(app.pane(MethodPane).cards["chisig"])
    app.next()
    review = app.pane(ReviewPane)
    app.turn_to(review.runs)
    assert [name.split(",")[0] for name in cells(review.runs.table, "Recipe")] == ["Recommended", "ChiSIG + SMOTE"]
    assert cells(review.runs.table, "Verdict") == ["Reliable", "Reliable"]
    assert review.runs.panels.text(0, "Panel of run 1") and review.runs.panels.text(0, "Panel of run 2")
